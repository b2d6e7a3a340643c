"""`cluckwork token`."""

from typing import Annotated
from uuid import UUID

import typer

from cluckwork.cli.books import FarmOption, checked, on_farm
from cluckwork.cli.terminal import show_table
from cluckwork.core.access import FARM_READ, SCOPES
from cluckwork.identity import tokens

group = typer.Typer()


@group.command()
def create(
    farm: FarmOption,
    user: Annotated[str, typer.Option(metavar="EMAIL", help="Whom the token acts as.")],
    scope: Annotated[
        list[str] | None,
        typer.Option(
            help=f"One of {', '.join(SCOPES)}. Repeat it for more.", show_default=FARM_READ.name
        ),
    ] = None,
    label: Annotated[str | None, typer.Option(help="What the token is for.")] = None,
    expires_in_days: Annotated[
        int | None, typer.Option(help="How long the token works.", show_default="until revoked")
    ] = None,
) -> None:
    """Print a new token, alone on standard output. It cannot be shown again."""
    new = checked(
        tokens.NewToken,
        user=user,
        scopes=scope or [FARM_READ.name],
        label=label,
        expires_in_days=expires_in_days,
    )
    print(on_farm(farm, tokens.create, new).secret)


@group.command("list")
def list_tokens(farm: FarmOption) -> None:
    """List a farm's personal tokens, without their secrets."""
    show_table(
        ("id", "user", "scopes", "label", "created", "expires", "status"),
        (
            (
                token.id,
                token.email,
                ",".join(token.scopes),
                token.label or "-",
                token.created_at.date(),
                token.expires_at.date() if token.expires_at else "never",
                "expired" if token.expired else "active",
            )
            for token in on_farm(farm, tokens.list_personal)
        ),
    )


@group.command()
def revoke(
    id: Annotated[UUID, typer.Argument(help="The id from `cluckwork token list`.")],
    farm: FarmOption,
) -> None:
    """Refuse a token from its next call on."""
    on_farm(farm, tokens.revoke, id)
    print(f"Revoked {id}.")
