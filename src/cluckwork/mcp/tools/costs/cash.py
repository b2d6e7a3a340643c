from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from cluckwork.commerce.cashbook.accounts import NewAccount, money_accounts
from cluckwork.core.access import ADMIN_ONLY, COSTS_READ, COSTS_WRITE
from cluckwork.core.context import Context
from cluckwork.core.inputs import AnyCase, Input, Name
from cluckwork.core.values import Id
from cluckwork.costs.cash import position, recording
from cluckwork.costs.cash.records import CashMovement
from cluckwork.costs.categories import NewCategory, categories
from cluckwork.mcp.registry import Tools, Variant

tools = Tools("Cash", ADMIN_ONLY, COSTS_WRITE, COSTS_READ, toolsets=["costs"])


class AddArgs(Input):
    kind: Annotated[Literal["category", "cash", "bank", "mobile"], AnyCase] = Field(
        description="`category`, or an account: `cash`, `bank` or `mobile`."
    )
    name: Name = Field(description="A unique name.")


@dataclass(slots=True)
class Added:
    id: Id


@tools.read(mirrors=["read_cash"])
async def read_cash(ctx: Context, args: position.CashQuery) -> position.CashPosition:
    """How much should be in the cash box or the bank? Returns each money account's balance.
    Filters: date, account."""
    return await position.read(ctx, args)


@tools.write(mirrors=["record_cash_movement"], holds=["unusual", "duplicate"])
async def record_cash_movement(ctx: Context, args: recording.NewCashMovement) -> CashMovement:
    """Move or count money that is no sale or expense. A count sets the balance, also an opening
    one. Returns the record, and for a count what was expected and the difference."""
    return await recording.record(ctx, args)


@tools.write(
    variants=[
        Variant({"kind": "category"}, ADMIN_ONLY, "create_expense_category"),
        *(
            Variant({"kind": kind}, ADMIN_ONLY, "create_money_account")
            for kind in ("cash", "bank", "mobile")
        ),
    ],
    holds=["unusual"],
)
async def add_category_or_account(ctx: Context, args: AddArgs) -> Added:
    """Add a category of expenses, or a money account. Returns its id."""
    if args.kind == "category":
        return Added((await categories.create(ctx, NewCategory(name=args.name))).id)
    return Added((await money_accounts.create(ctx, NewAccount(name=args.name, kind=args.kind))).id)
