"""Holding an expense that is probably a slip."""

from decimal import Decimal

from cluckwork.core import holds
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx
from cluckwork.costs import access
from cluckwork.costs.expenses.posting import Unsaved
from cluckwork.db.connection import Row
from cluckwork.production.supplies.measures import plain

_STANDING = "FROM expenses WHERE farm_id = :farm AND status = 'recorded'"
_SAME_SUPPLIER = "supplier_id IS NOT DISTINCT FROM CAST(:supplier AS uuid)"
_TWIN = f"""
    SELECT id {_STANDING} AND expense_date = :day AND amount_minor = :amount
       AND category_id = :category AND {_SAME_SUPPLIER} AND {holds.JUST_NOW}
       AND flock_id IS NOT DISTINCT FROM CAST(:flock AS uuid) LIMIT 1
"""
_SAME_NUMBER = f"""
    SELECT id {_STANDING} AND supplier_id = :supplier AND lower(reference) = lower(:reference)
       AND sign(amount_minor) = :sign LIMIT 1
"""
# The latest of the category, and from the same supplier if they have any.
_BEFORE = f"""
    SELECT amount_minor, coalesce(eggs, 1) AS quantity {_STANDING} AND category_id = :category
       AND expense_date <= :day AND amount_minor > 0 AND (eggs IS NOT NULL) = :eggs
    ORDER BY {_SAME_SUPPLIER} DESC, expense_date DESC, id DESC LIMIT 1
"""
_LOT_BEFORE = """
    SELECT cost_minor AS amount_minor, quantity FROM supply_lots
    WHERE farm_id = :farm AND supply_id = :supply AND bought_on <= :day AND cost_minor > 0
    ORDER BY bought_on DESC, id DESC LIMIT 1
"""


async def hold_duplicate(tx: Tx, new: Unsaved) -> None:
    if not tx.holds_duplicates:
        return
    await tx.advisory_lock("record expense")  # Or two retries would each miss the other.
    if twin := await tx.value(
        _TWIN,
        day=new.expense_date,
        amount=new.amount_minor,
        category=new.category["id"],
        supplier=new.supplier_id,
        flock=new.flock_id,
    ):
        what = msg(
            "An expense of {amount} for {category} with this date was recorded a moment ago.",
            amount=tx.money(new.amount_minor),
            category=new.category["name"],
        )
        raise holds.duplicate(what, twin)
    if new.supplier and new.reference:
        sign = 1 if new.amount_minor > 0 else -1
        if twin := await tx.value(
            _SAME_NUMBER, supplier=new.supplier_id, reference=new.reference, sign=sign
        ):
            what = msg("An expense from {name} has this reference.", name=new.supplier["name"])
            raise holds.duplicate(what, twin)


async def hold_unusual(tx: Tx, new: Unsaved) -> None:
    """Supplies and eggs are compared by what one costs, since a larger delivery is no slip."""
    if not tx.holds_unusual:
        return
    for line, net_minor in zip(new.lines, new.net_of_lines(), strict=True):
        before = await tx.first(_LOT_BEFORE, supply=line.supply.id, day=new.expense_date)
        if before and _far(net_minor, line.own_quantity, before):
            access.hold(
                tx,
                msg(
                    '{quantity} {unit} of "{name}" would cost {amount}. '
                    "The time before, {quantity_before} {unit} cost {before}.",
                    quantity=line.own_quantity,
                    unit=line.supply.unit,
                    name=line.supply.name,
                    amount=tx.money(net_minor),
                    quantity_before=plain(before["quantity"]),
                    before=tx.money(before["amount_minor"]),
                ),
            )
    if not new.lines:
        await _hold_amount(tx, new)


async def _hold_amount(tx: Tx, new: Unsaved) -> None:
    before = await tx.first(
        _BEFORE,
        category=new.category["id"],
        day=new.expense_date,
        supplier=new.supplier_id,
        eggs=bool(new.eggs),
    )
    if not before or not _far(abs(new.amount_minor), new.eggs or 1, before):
        return
    if -before["amount_minor"] < new.amount_minor < 0:
        return  # A credit is usually a small part of what it corrects.
    amount, earlier = tx.money(abs(new.amount_minor)), tx.money(before["amount_minor"])
    access.hold(
        tx,
        msg(
            "{eggs} eggs would cost {amount}. The time before, {eggs_before} cost {before}.",
            eggs=new.eggs,
            amount=amount,
            eggs_before=before["quantity"],
            before=earlier,
        )
        if new.eggs
        else msg(
            "This is {amount}, and the expense for {category} before it was {before}.",
            amount=amount,
            category=new.category["name"],
            before=earlier,
        ),
    )


def _far(amount_minor: int, quantity: Decimal | int, before: Row) -> bool:
    over, under = quantity.as_integer_ratio()
    over_before, under_before = before["quantity"].as_integer_ratio()
    return holds.far_from(
        amount_minor * under * over_before, before["amount_minor"] * under_before * over
    )
