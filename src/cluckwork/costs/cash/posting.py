"""The one path that stores transfers, drawings, deposits and counts, and voiding them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import date
from uuid import UUID

from cluckwork.commerce.cashbook import movements
from cluckwork.core import clock
from cluckwork.core.access import ADMIN_ONLY, COSTS_READ, COSTS_WRITE
from cluckwork.core.inputs import WithReason
from cluckwork.core.kinds import RecordKind, name_in, voiding
from cluckwork.core.messages import Choice, msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.costs import access, exports
from cluckwork.costs.cash import records
from cluckwork.costs.cash.records import CashMovement, Kind
from cluckwork.costs.expenses.posting import contradiction
from cluckwork.db.schema.costs import cash_movements

_LOCK = "SELECT FROM cash_movements WHERE farm_id = :farm AND id = :id FOR NO KEY UPDATE"
_SIGNS = {"transfer": -1, "drawing": -1, "deposit": 1}


@dataclass(frozen=True, slots=True, kw_only=True)
class Unsaved:
    kind: Kind
    movement_date: date
    account_id: UUID
    amount_minor: int
    to_account_id: UUID | None = None
    reference: str | None = None
    note: str | None = None
    id: UUID = field(default_factory=clock.new_id)


async def post(tx: Tx, batch: Sequence[Unsaved]) -> list[CashMovement]:
    """Check, store and audit the records, and move their accounts."""
    access.require_role(tx)
    tx.stores_money()
    for new in batch:
        _check(tx, new)
    await movements.post(tx, [leg for new in batch for leg in _legs(new)])
    # The database's clock, since it is compared with the moments of movements.
    now = await tx.value("SELECT clock_timestamp()")
    rows = [
        asdict(new)
        | {"counted_at": now if (new.kind, new.movement_date) == ("count", tx.today) else None}
        for new in batch
    ]
    await tx.insert(cash_movements, rows)
    stored = await records.load_all(tx, [new.id for new in batch])
    for each in stored:
        tx.audit("cash_movement", each.id, "created", after=each)
    return stored


@writes("cash_movement.void")
async def void(tx: Tx, id: UUID, data: WithReason) -> CashMovement:
    await tx.execute(_LOCK, id=id)
    before = await records.load(tx, id)
    KIND.check_move(tx, before.status, "voided")
    tx.post_on(before.date, msg("Record the opposite movement, or a count, dated today instead."))
    await tx.update(cash_movements, id, {"status": "voided", "void_reason": data.reason})
    await movements.erase(tx, [id])
    after = await records.load(tx, id)
    tx.audit("cash_movement", id, "voided", before, after)
    return after


def _check(tx: Tx, new: Unsaved) -> None:
    tx.post_on(tx.not_in_future(new.movement_date, "date"))
    if new.amount_minor <= 0 and new.kind != "count":
        raise contradiction("amount", msg("must be above zero."))
    if new.kind != "transfer" and new.to_account_id:
        raise contradiction("to_account", msg("only a transfer has one."))
    if new.kind == "transfer" and new.to_account_id in (None, new.account_id):
        raise contradiction("to_account", msg("a transfer needs two different accounts."))


def _legs(new: Unsaved) -> list[movements.Movement]:
    signs = [(new.account_id, _SIGNS.get(new.kind)), (new.to_account_id, 1)]
    return [
        movements.Movement(
            kind="cash_movement",
            record_id=new.id,
            account_id=account_id,
            day=new.movement_date,
            amount_minor=sign * new.amount_minor,
        )
        for account_id, sign in signs
        if account_id and sign
    ]


KIND = RecordKind(
    name="cash_movement",
    noun=records.NOUN,
    table=cash_movements,
    label=name_in("money_accounts", "account_id"),
    view=CashMovement,
    load=records.load,
    title=lambda each: msg("{amount} {kind}", kind=Choice(each.kind), amount=each.amount),
    read_scope=COSTS_READ,
    write_scope=COSTS_WRITE,
    moves=[voiding("recorded", ADMIN_ONLY, void, WithReason)],
    facts="date account to_account amount",
    exports=[exports.CASH_MOVEMENTS, exports.ACCOUNT_MOVEMENTS],
    api_path="/cash-movements",
    page_path="/cash/movements",
)
