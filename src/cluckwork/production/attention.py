"""What in the houses and the egg room needs attention."""

from collections.abc import AsyncIterator
from datetime import timedelta

from cluckwork.core.access import ANY_ROLE, PRODUCTION_WRITE
from cluckwork.core.messages import Message, msg, plural_msg
from cluckwork.core.notices import MAX_NAMED, Notice, Watch, first_few, short
from cluckwork.core.transaction import Tx
from cluckwork.production import treatments
from cluckwork.production.insights import warnings
from cluckwork.production.stock import levels

DAYS_LOOKED_BACK = 7
VACCINATION_NOTICE_DAYS = 7

_UNRECORDED = f"""
    SELECT f.id, f.name, bool_or(back = 0) AS today, count(*) FILTER (WHERE back > 0) AS earlier
    FROM flocks f, generate_series(0, {DAYS_LOOKED_BACK}) back
    WHERE f.farm_id = :farm AND f.status = 'active' AND f.live_birds > 0
      AND (CAST(:among AS uuid[]) IS NULL OR f.id = ANY(:among))
      AND f.placement_date <= CAST(:today AS date) - back
      AND NOT EXISTS (
          SELECT FROM daily_entries WHERE farm_id = :farm AND flock_id = f.id
            AND entry_date = CAST(:today AS date) - back AND status <> 'voided')
    GROUP BY f.id, f.name, f.name_key ORDER BY f.name_key
"""
_DRAFTS = f"""
    SELECT (SELECT name FROM flocks WHERE farm_id = :farm AND id = flock_id), entry_date,
           count(*) OVER ()
    FROM daily_entries WHERE farm_id = :farm AND status = 'draft'
      AND (CAST(:among AS uuid[]) IS NULL OR flock_id = ANY(:among))
    ORDER BY entry_date, id LIMIT {MAX_NAMED}
"""


async def _entries(tx: Tx) -> AsyncIterator[Notice]:
    flocks = await tx.all(_UNRECORDED, among=tx.caller.flock_ids)
    if waiting := [flock for flock in flocks if flock["today"]]:
        names = first_few([short(flock["name"]) for flock in waiting])
        text = msg("No entry yet today for {flocks}.", flocks=names)
        yield Notice("missing_entries", text, f"/entries/new?flock={waiting[0]['id']}")
    gaps = [
        plural_msg("{flock} ({count} day)", "{flock} ({count} days)", earlier, flock=short(name))
        for _, name, _, earlier in flocks
        if earlier
    ]
    if gaps:
        text = msg("Entries are missing in the last week for {flocks}.", flocks=first_few(gaps))
        yield Notice("missing_entries", text, "/entries")
    if drafts := await tx.all(_DRAFTS, among=tx.caller.flock_ids):
        days = [msg("{flock} on {day}", flock=short(name), day=day) for name, day, _ in drafts]
        text = msg(
            "Draft entries wait to be submitted: {days}.", days=first_few(days, drafts[0][2])
        )
        yield Notice("draft_entries", text, "/entries?status=draft")


async def _vaccinations(tx: Tx) -> AsyncIterator[Notice]:
    by = tx.today + timedelta(VACCINATION_NOTICE_DAYS)
    due = await treatments.find(tx, treatments.TreatmentQuery(due=True, date_to=by, limit=100))
    if days := [msg("{flock} on {day}", flock=short(t.flock), day=t.next_due) for t in due.items]:
        text = msg("A treatment or vaccination is due: {days}.", days=first_few(days))
        yield Notice("treatments_due", text, "/treatments?due=true")


async def _warnings(tx: Tx) -> AsyncIterator[Notice]:
    found = (await warnings.find(tx, warnings.WarningsQuery())).warnings
    for each in found[:MAX_NAMED]:
        yield Notice("flock_warning", each.told(), f"/flocks/{each.flock_id}/curve", urgent=True)
    if others := list(dict.fromkeys(short(each.flock) for each in found[MAX_NAMED:])):
        text = msg("There are more warnings for {flocks}.", flocks=first_few(others))
        yield Notice("flock_warning", text, "/flocks", urgent=True)


async def _eggs(tx: Tx) -> AsyncIterator[Notice]:
    stock = await levels.by_grade(tx, levels.StockQuery())

    def counts(field: str) -> list[Message]:
        eggs = ((grade.grade, getattr(grade, field)) for grade in stock.items)
        return [msg("{eggs} {grade}", eggs=n, grade=short(grade)) for grade, n in eggs if n]

    ungraded = [msg("{eggs} ungraded", eggs=stock.ungraded_expired)] * bool(stock.ungraded_expired)
    if expired := counts("expired") + ungraded:
        text = msg("Eggs are past their date: {eggs}.", eggs=first_few(expired))
        yield Notice("expired_eggs", text, "/stock")
    if near := counts("near_date"):
        text = msg("Eggs are near their date: {eggs}.", eggs=first_few(near))
        yield Notice("expiring_eggs", text, "/stock")
    if waiting := stock.ungraded - stock.ungraded_expired - stock.ungraded_withheld:
        text = plural_msg(
            "{count} egg waits to be graded.", "{count} eggs wait to be graded.", waiting
        )
        yield Notice("ungraded_eggs", text, "/stock")


WARNINGS = Watch(_warnings, ANY_ROLE)
ENTRIES = Watch(_entries, PRODUCTION_WRITE)
VACCINATIONS = Watch(_vaccinations, PRODUCTION_WRITE)
EGGS = Watch(_eggs, ANY_ROLE)
