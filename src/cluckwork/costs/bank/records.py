"""What a line of a statement looks like."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal
from uuid import UUID

from cluckwork.commerce.cashbook.movements import MovedBy
from cluckwork.core.access import COSTS_READ, COSTS_WRITE
from cluckwork.core.data_sets import CURRENCY, DataSet, join
from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import AnyCase
from cluckwork.core.kinds import RecordKind, name_in
from cluckwork.core.messages import msg
from cluckwork.core.money import Money
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.db.schema.bank import bank_lines

NOUN = msg("bank line")
Status = Annotated[Literal["open", "matched", "ignored"], AnyCase]

LINES = f"""
    SELECT r.*, {name_in("money_accounts", "account_id")} AS account,
           (SELECT kind FROM account_movements WHERE farm_id = :farm AND record_id = r.record_id
              AND incoming = r.incoming) AS record_kind
    FROM bank_lines r WHERE r.farm_id = :farm
"""


@dataclass(slots=True, kw_only=True)
class BankLine:
    id: Id
    status: Status
    date: date
    direction: Literal["in", "out"]
    amount: Money
    account: str
    record_kind: MovedBy | None
    record_id: Id | None
    reference: str | None
    payer: str | None  # Or who was paid.
    description: str | None


def show(tx: Tx, row: Row) -> BankLine:
    return BankLine(
        id=row["id"],
        status=row["status"],
        date=row["line_date"],
        direction="in" if row["incoming"] else "out",
        amount=tx.money(abs(row["amount_minor"])),
        account=row["account"],
        record_kind=row["record_kind"],
        record_id=row["record_id"],
        reference=row["reference"],
        payer=row["payer"],
        description=row["description"],
    )


async def find_all(tx: Tx, ids: list[UUID]) -> list[Row]:
    """In the order of the ids."""
    rows = await tx.all_of_many(f"{LINES} AND r.id = :id", [{"id": id} for id in ids])
    if len(rows) < len(ids):
        raise NotFound(NOUN)
    return rows


async def load(tx: Tx, id: UUID) -> BankLine:
    (row,) = await find_all(tx, [id])
    return show(tx, row)


async def lock(tx: Tx) -> None:
    """One lock for all of a farm's lines. It comes before those of customers and suppliers."""
    await tx.advisory_lock("bank lines")


EXPORT = DataSet(
    name="bank-lines",
    about=msg("The lines of bank statements, and the record that each is matched to."),
    table="bank_lines",
    columns=f"""r.id, a.name AS account, r.line_date AS date, r.amount_minor, r.balance_minor,
            {CURRENCY}, r.reference, r.payer, r.description, r.status AS matching, r.record_id""",
    order="r.line_date, r.id",
    dated_by="r.line_date",
    joins=join("money_accounts", "a", "r.account_id"),
)

KIND = RecordKind(
    name="bank_line",
    noun=NOUN,
    table=bank_lines,
    label=name_in("money_accounts", "account_id"),
    view=BankLine,
    load=load,
    title=lambda line: (
        msg("{amount} paid in", amount=line.amount)
        if line.direction == "in"
        else msg("{amount} paid out", amount=line.amount)
    ),
    read_scope=COSTS_READ,
    write_scope=COSTS_WRITE,
    facts="status date amount account",
    exports=[EXPORT],
    api_path="/bank-lines",
    page_path="/bank",
)
