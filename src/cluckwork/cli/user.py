"""`cluckwork user`."""

from typing import Annotated

import typer

from cluckwork.cli.books import FarmOption, checked, on_farm
from cluckwork.cli.terminal import PasswordStdin, read_password, show_password, show_table
from cluckwork.core.access import RoleName
from cluckwork.core.inputs import Input, Ref
from cluckwork.identity import second_factor, users
from cluckwork.production import assignments

group = typer.Typer()

Email = Annotated[str, typer.Argument(help="The user's email.")]
RoleOption = Annotated[RoleName, typer.Option(case_sensitive=False, help="What the user may do.")]


class FlockChoice(Input):
    flocks: list[Ref]


@group.command()
def create(
    email: Email,
    farm: FarmOption,
    role: RoleOption,
    name: Annotated[str | None, typer.Option(help="The name that the audit trail shows.")] = None,
    password_stdin: PasswordStdin = False,
) -> None:
    """Add a user to a farm."""
    password = read_password(password_stdin)
    new = checked(users.NewUser, email=email, role=role, name=name, password=password)
    credentials = on_farm(farm, users.create, new)
    print(f"Created {new.email} as {new.role}.")
    show_password(credentials)


@group.command("list")
def list_users(farm: FarmOption) -> None:
    """List a farm's users."""
    show_table(
        ("email", "name", "role", "status"),
        (
            (user.email, user.name, user.role, "disabled" if user.disabled else "active")
            for user in on_farm(farm, users.list_all)
        ),
    )


@group.command()
def update(
    email: Email,
    farm: FarmOption,
    name: Annotated[str | None, typer.Option(help="The corrected name.")] = None,
    new_email: Annotated[str | None, typer.Option(help="The corrected email.")] = None,
) -> None:
    """Correct a user's name or email. Past audit events keep the name that they had."""
    user = on_farm(farm, users.update, email, checked(users.UserPatch, name=name, email=new_email))
    print(f"{user.name} signs in as {user.email}.")


@group.command()
def set_role(email: Email, farm: FarmOption, role: RoleOption) -> None:
    """Change a user's role, from their next call on."""
    user = on_farm(farm, users.set_role, email, role)
    print(f"{user.email} is now {user.role}.")


@group.command()
def assign_flocks(
    email: Email,
    farm: FarmOption,
    flocks: Annotated[
        list[str] | None, typer.Argument(help="Names or ids. None opens every flock again.")
    ] = None,
) -> None:
    """Confine a worker to some flocks. The others then look missing to them."""
    refs = checked(FlockChoice, flocks=flocks or []).flocks
    user = on_farm(farm, assignments.assign_flocks, email, refs)
    print(f"{user.email} now sees {len(user.flock_ids) or 'all'} of the farm's flocks.")


@group.command()
def disable(email: Email, farm: FarmOption) -> None:
    """Stop a user from signing in, and revoke their tokens and connected apps."""
    print(f"Disabled {on_farm(farm, users.set_disabled, email, True).email}.")


@group.command()
def enable(email: Email, farm: FarmOption) -> None:
    """Let a disabled user sign in again. Their old tokens stay revoked."""
    print(f"Enabled {on_farm(farm, users.set_disabled, email, False).email}.")


@group.command()
def reset_password(email: Email, farm: FarmOption, password_stdin: PasswordStdin = False) -> None:
    """Replace a user's password, and revoke their sessions, tokens and connected apps."""
    credentials = on_farm(farm, users.reset_password, email, read_password(password_stdin))
    print(f"Reset the password of {credentials.user.email}.")
    show_password(credentials)


@group.command()
def reset_second_factor(email: Email, farm: FarmOption) -> None:
    """Remove the second factor of a user who has lost their phone and their recovery codes."""
    user = on_farm(farm, second_factor.reset, email)
    print(f"{user.email} now signs in with their password alone, and can set up a new one.")
