"""Flocks: the birds of one house, from placement to depletion. The house outlives them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.core.access import (
    ADMIN_ONLY,
    ANY_ROLE,
    FARM_MANAGE,
)
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import AnyCase, Day, Name, Partial, Quantity, Ref, Version
from cluckwork.core.kinds import Move, RecordKind, deleting
from cluckwork.core.messages import FieldName, msg
from cluckwork.core.named import Changes, NamedRecords, NameQuery, activating, archiving
from cluckwork.core.text import name_key
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, from_row
from cluckwork.db.connection import Row
from cluckwork.db.schema import production as tables
from cluckwork.production import exports, headcount
from cluckwork.production.dates import check_order

FlockStatus = Annotated[Literal["active", "depleted", "archived"], AnyCase]
FlockFilter = Annotated[Ref | None, Field(validation_alias="flock_id", description="Name or id.")]

_DATES = ("hatch_date", "placement_date", "depleted_on")
_RECORDED_DAYS = """
    SELECT min(day), max(day) FROM (
        SELECT entry_date AS day FROM daily_entries
        WHERE farm_id = :farm AND flock_id = :flock AND status <> 'voided'
        UNION ALL
        SELECT movement_date FROM bird_movements WHERE farm_id = :farm AND flock_id = :flock) days
"""


class FlockFields(Partial):
    name: Name | None = Field(None, description="Unique. Default: its house and month placed.")
    house: Name | None = Field(None, description="Its name then finds the current flock.")
    breed: Name | None = Field(None, description="The breed.")
    hatch_date: Day | None = Field(None, description="Gives the birds' age.")
    placement_date: Day | None = Field(None, description="The day the birds arrived.")
    initial_count: Quantity | None = Field(None, description="Birds placed.")
    depleted_on: Day | None = Field(None, description="A depleted flock's last day.")


class NewFlock(FlockFields):
    placement_date: Day
    initial_count: Quantity


class FlockPatch(FlockFields):
    version: Version


class FlockQuery(NameQuery):
    status: FlockStatus | None = Field(  # type: ignore[assignment]
        None, description="`active`, `depleted` or `archived`. Default: all but archived."
    )


@dataclass(slots=True)
class CurrentWithdrawal:
    id: Id
    date_from: date
    date_to: date


@dataclass(slots=True)
class Flock:
    id: Id
    name: str
    house: str | None
    breed: str | None
    hatch_date: date | None
    placement_date: date
    depleted_on: date | None
    initial_count: int
    live_birds: int
    withdrawals: list[CurrentWithdrawal]
    status: FlockStatus
    version: int


_DEPLETING = msg(
    "The flock takes no entries after its last day, which is today unless you edit it."
)
_MOVES = [
    Move("active", "depleted", ADMIN_ONLY, "deplete", _DEPLETING),
    archiving("active", ADMIN_ONLY),
    deleting("active", ADMIN_ONLY),
    activating("depleted", ADMIN_ONLY),
    archiving("depleted", ADMIN_ONLY),
    deleting("depleted", ADMIN_ONLY),
    activating("archived", ADMIN_ONLY),
    Move("archived", "depleted", ADMIN_ONLY, "deplete", _DEPLETING),
    deleting("archived", ADMIN_ONLY),
]


class Flocks(NamedRecords[Flock]):
    kind = RecordKind(
        name="flock",
        noun=msg("flock"),
        table=tables.flocks,
        view=Flock,
        readers=ANY_ROLE,
        write_scope=FARM_MANAGE,
        moves=_MOVES,
        facts="name hatch_date placement_date depleted_on initial_count live_birds",
        exports=[exports.FLOCKS, exports.BIRD_MOVEMENTS],
        api_path="/flocks",
        page_path="/flocks",
    )
    # The withdrawals that end last include the current ones, which `show` picks out.
    select = """
        SELECT r.*, ARRAY(
            SELECT (w.id, w.date_from, w.date_to) FROM withdrawals w
            WHERE w.farm_id = r.farm_id AND w.flock_id = r.id AND w.status = 'recorded'
            ORDER BY w.date_to DESC, w.id LIMIT 20) AS withdrawals
        FROM flocks r WHERE r.farm_id = :farm
    """
    required = ("name", "placement_date", "initial_count")

    def show(self, tx: Tx, row: Row) -> Flock:
        latest = [CurrentWithdrawal(*each) for each in row["withdrawals"]]
        flock = from_row(Flock, row)
        flock.withdrawals = [each for each in latest if each.date_to >= tx.today]
        return flock

    def visible_ids(self, tx: Tx) -> list[UUID] | None:
        return tx.caller.flock_ids

    async def find(self, tx: Tx, ref: Ref) -> Row:
        in_house = await self._in_house(tx, ref) if isinstance(ref, str) else None
        row = in_house or await super().find(tx, ref)
        tx.require_flock(row["id"], self.kind.noun)
        return row

    async def _in_house(self, tx: Tx, name: str) -> Row | None:
        """The flock that a name means, unless it is no house's name."""
        key = name_key(name)
        rows = await tx.all(f"{self.select} AND (r.name_key = :key OR r.house_key = :key)", key=key)
        rows = [row for row in rows if tx.caller.sees_flock(row["id"])]
        current = [row for row in rows if row["status"] == "active" and row["live_birds"]]
        named = [row for row in current or rows if row["name_key"] == key]
        if len(current) > 1 and not named:
            raise Invalid(
                "ambiguous_name",
                msg('"{house}" has more than one flock. Ask which is meant.', house=name),
                candidates=[{n: row[n] for n in ("id", "name", "status")} for row in current],
            )
        return max(named or current or rows, key=lambda row: row["placement_date"], default=None)

    async def add(self, tx: Tx, items: Sequence[Changes]) -> list[Row]:
        return await super().add(tx, [_named(item) for item in items])

    async def lock_unarchived(self, tx: Tx, ref: Ref) -> Row:
        return self.refuse_archived(await self.lock(tx, ref))

    async def columns(self, tx: Tx, changes: Changes, current: Row | None) -> Changes:
        for name in _DATES:
            tx.not_in_future(changes.get(name), name)
        if "house" in changes:
            changes["house_key"] = changes["house"] and name_key(changes["house"])
        flock = dict(current or {}) | changes
        check_order(**{name: flock.get(name) for name in _DATES})
        active = current is None or current["status"] == "active"
        if "depleted_on" in changes and (changes["depleted_on"] is None) != active:
            raise Invalid(
                "invalid_input",
                msg(
                    "{field}: only a depleted flock has one, and it must. Change the flock's "
                    "state first.",
                    field=FieldName("depleted_on"),
                ),
            )
        if current is None:
            return changes | {"live_birds": changes["initial_count"]}
        await _check_span(tx, flock)
        placed = current["initial_count"]
        if more := changes.get("initial_count", placed) - placed:
            await headcount.recount(tx, current, current["placement_date"], more)
        return changes

    async def store(self, tx: Tx, current: Row, values: Changes, action: str) -> Row:
        if "status" in values:
            last_day = None if values["status"] == "active" else current["depleted_on"] or tx.today
            values = values | {"depleted_on": last_day}
        return await super().store(tx, current, values, action)


def _named(flock: Changes) -> Changes:
    if flock.get("name") or not (flock.get("house") and flock.get("placement_date")):
        return flock
    return flock | {"name": f"{flock['house']} ({flock['placement_date']:%Y-%m})"}


async def _check_span(tx: Tx, flock: Changes) -> None:
    placed, depleted = flock["placement_date"], flock["depleted_on"] or date.max
    first, last = await tx.one(_RECORDED_DAYS, flock=flock["id"])
    if first and (first < placed or last > depleted):
        raise Invalid(
            "records_outside_dates",
            msg(
                '"{flock}" has records from {first} to {last}. Its dates must cover them. '
                "New birds in its house are a new flock: give their {house} and no name.",
                flock=flock["name"],
                first=first,
                last=last,
                house=FieldName("house"),
            ),
        )


flocks = Flocks()
