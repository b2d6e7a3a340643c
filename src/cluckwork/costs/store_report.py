"""What is in the store, and how long it will last. Only some callers see its value."""

from dataclasses import dataclass
from uuid import UUID

from cluckwork.core.money import Money
from cluckwork.core.named import BY_NAME
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended
from cluckwork.costs import access
from cluckwork.db.connection import Row
from cluckwork.production.supplies import records
from cluckwork.production.supplies.catalogue import SupplyKind, supplies
from cluckwork.production.supplies.measures import Pack, ShownQuantity, plain

RECENT_DAYS = 14
LOW_DAYS = 7
LATEST_SHOWN = 10

_USES = (
    "FROM supply_uses u WHERE u.farm_id = :farm AND u.supply_id = r.id AND u.status = 'recorded'"
)
_SINCE = f"CAST(:today AS date) - {RECENT_DAYS}"
# Each flock's recent use is divided by its own days: from its first use, or from the start of the
# window if it was using the supply before, through yesterday or, once that is in, today.
_DAILY_USE = f"""(
    SELECT sum(f.quantity / (GREATEST(f.last_day, CAST(:today AS date) - 1) + 1 - CASE
        WHEN EXISTS (SELECT {_USES} AND u.flock_id IS NOT DISTINCT FROM f.flock_id
                        AND u.use_date BETWEEN {_SINCE} - {RECENT_DAYS} AND {_SINCE})
        THEN {_SINCE} + 1 ELSE f.first_day END))
    FROM (SELECT u.flock_id, sum(u.quantity) AS quantity, min(u.use_date) AS first_day,
                 max(u.use_date) AS last_day
          {_USES} AND u.use_date > {_SINCE} GROUP BY u.flock_id) f
    WHERE NOT EXISTS (SELECT FROM flocks
                      WHERE farm_id = :farm AND id = f.flock_id AND status <> 'active'))
"""
_IN_STORE = "FROM supply_lots WHERE farm_id = :farm AND supply_id = r.id AND left_quantity > 0"
_LISTING = Listing(
    "supplies in store",
    f"""SELECT r.*, {_DAILY_USE} AS daily_use,
               (SELECT coalesce(sum(left_quantity), 0) {_IN_STORE}) AS on_hand,
               (SELECT coalesce(sum(left_minor), 0) {_IN_STORE}) AS value_minor,
               (SELECT coalesce(sum(uncovered), 0) FROM supply_uses
                WHERE farm_id = :farm AND supply_id = r.id AND uncovered > 0) AS uncovered
        FROM supplies r WHERE r.farm_id = :farm""",
    BY_NAME,
    {"supply": "r.id = :supply", "kept": f"(r.status = 'active' OR EXISTS (SELECT {_IN_STORE}))"},
)


class StoreQuery(PageQuery):
    supply: records.SupplyFilter = None


@dataclass(slots=True)
class SupplyStock:
    id: Id
    supply: str
    kind: SupplyKind
    unit: str
    packs: list[Pack]
    on_hand: ShownQuantity
    daily_use: ShownQuantity | None
    days_left: int | None
    running_low: bool
    not_costed: ShownQuantity  # Used while the store was empty.
    value: Money | None  # Null for those who may not see costs.


@dataclass(slots=True)
class Store(Page[SupplyStock]):
    items: list[SupplyStock]
    uses: list[records.SupplyUse] | None  # The latest, if one supply was asked for.


async def listed(tx: Tx, query: StoreQuery) -> Store:
    """By name. An archived supply is left out once it is used up."""
    only: UUID | None = await supplies.filter_id(tx, query.supply)
    page = await _LISTING.page(tx, query, _stock, supply=only, kept=only is None)
    latest = only and await records.listed(tx, records.UseQuery(supply=only, limit=LATEST_SHOWN))
    return extended(page, Store, latest.items if latest else None)


def _stock(tx: Tx, row: Row) -> SupplyStock:
    supply, daily = supplies.show(tx, row), row["daily_use"] and round(row["daily_use"], 3)
    days_left = int(row["on_hand"] // daily) if daily else None
    return SupplyStock(
        id=supply.id,
        supply=supply.name,
        kind=supply.kind,
        unit=supply.unit,
        packs=supply.packs,
        on_hand=plain(row["on_hand"]),
        daily_use=plain(daily) if daily else None,
        days_left=days_left,
        running_low=days_left is not None and days_left < LOW_DAYS,
        not_costed=plain(row["uncovered"]),
        value=tx.money(row["value_minor"]) if access.sees_costs(tx) else None,
    )


read = reads(listed)
