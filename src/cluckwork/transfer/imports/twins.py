"""Telling which rows with no id of their own are records that the books have already.

A row and a record with the same party, kind, day and amount are twins. They are one record if it
was entered by hand, or came from a file that this one wholly contains, as a grown file does.
Otherwise two real records may merely be equal, and the caller is asked.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from types import MappingProxyType
from typing import Any, NamedTuple
from uuid import UUID

from cluckwork.core.messages import Message, msg
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.transfer.imports import journal
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.options import new_records, same_records

# The start of a `Books.sql`, which joins its table to `wanted`.
WANTED = """
    unnest(CAST(:parties AS uuid[]), CAST(:days AS date[]), CAST(:amounts AS bigint[]))
    AS wanted(party, day, amount_minor)
"""
_KEYED = "SELECT record_id FROM import_keys WHERE farm_id = :farm AND record_id = ANY(:ids)"
_SIZES = """
    SELECT import_id, count(*) - count(*) FILTER (WHERE record_id IN (
        SELECT unnest(CAST(:taken AS uuid[]))))
    FROM import_records
    WHERE farm_id = :farm AND import_id = ANY(:ids) AND kind = :kind
      AND action IN ('created', 'matched')
    GROUP BY import_id
"""


class Content(NamedTuple):
    party: UUID
    kind: str
    day: date
    amount_minor: int


@dataclass(frozen=True, kw_only=True)
class Books:
    """`sql` gives each twin's id, status and the fields of `Content`, with those compared."""

    kind: str
    sql: str
    by_hand_is_same: bool = True
    near_days: int = 0  # How far off the date of a record that was entered by hand may be.


class Claim(NamedTuple):
    key: int  # What the caller knows it by.
    line: int
    content: Content
    # Where both have a value and they differ, the first cast doubt and the second rule it out.
    distinguishing: Mapping[str, object] = MappingProxyType({})
    identities: Mapping[str, object] = MappingProxyType({})
    lacking: str | None = None  # A column that the record must have empty.


@dataclass(slots=True)
class _Twin:
    row: Row
    imports: set[UUID] = field(default_factory=set)  # Of this kind of file.
    imported: bool = False  # Made by such a file, and not by hand.
    code: str | None = None  # Its id in the file that it came from.


async def match(
    job: Job[Any], books: Books, claims: Sequence[Claim], taken: Collection[UUID] = ()
) -> dict[int, Row]:
    """By key, the record of each claim that has one. The file's other rows have `taken` theirs."""
    twins = await _load(job, books, claims, taken)
    contained = await _contained(job, books, claims, twins, taken)

    def is_sure(claim: Claim, twin: _Twin) -> bool:
        if twin.row["day"] != claim.content.day:
            reference = claim.distinguishing.get("reference")
            return bool(reference and reference == twin.row["reference"])
        if twin.code and twin.code == claim.identities.get("code"):
            return True
        if any(_differ(value, twin.row[name]) for name, value in claim.distinguishing.items()):
            return False
        if twin.imports:
            return not contained.isdisjoint(twin.imports)
        return twin.imported or books.by_hand_is_same

    found: dict[int, Row] = {}
    answer = "same" if job.seen_before else job.options.repeats
    for near, sure in ((False, True), (False, False), (True, True), (True, False)):
        for claim in claims if twins and (sure or answer != "new") else ():
            if claim.key in found:
                continue
            for twin in _candidates(claim, twins, books.near_days if near else 0):
                if sure and not is_sure(claim, twin):
                    continue
                found[claim.key] = twin.row
                twins[claim.content._replace(day=twin.row["day"])].remove(twin)
                if not sure and answer is None:
                    _ask(job, claim.line, twin.row)
                elif contained.isdisjoint(twin.imports):
                    code = claim.identities.get("code")
                    detail = {"code": code} if code else None
                    job.journal.add(books.kind, twin.row["id"], "matched", detail=detail)
                    job.matched(claim.line, _described(job, twin.row))
                elif (code := claim.identities.get("code")) and not twin.code:
                    job.journal.add(books.kind, twin.row["id"], "matched", detail={"code": code})
                break
    return found


def _candidates(claim: Claim, twins: Mapping[Content, list[_Twin]], days: int) -> Iterator[_Twin]:
    for offset in sorted(range(-days, days + 1), key=abs):
        content = claim.content._replace(day=claim.content.day + timedelta(offset))
        for twin in twins.get(content, ()):
            known = {**twin.row, "code": twin.code} if claim.identities else {}
            if not (
                (offset and twin.imported)
                or (claim.lacking and twin.row[claim.lacking] is not None)
                or any(_differ(value, known[name]) for name, value in claim.identities.items())
            ):
                yield twin


def _differ(one: object, other: object) -> bool:
    return bool(one and other and one != other and "other" not in (one, other))


async def _load(
    job: Job[Any], books: Books, claims: Sequence[Claim], taken: Collection[UUID]
) -> dict[Content, list[_Twin]]:
    by_id: dict[UUID, _Twin] = {}
    ours = set()
    await job.journal.flush()
    async for batch in job.batches(list({claim.content for claim in claims}), counted=False):
        rows = await equal(job.tx, books, batch)
        fresh = {row["id"]: _Twin(row) for row in rows if row["id"] not in taken}
        for entry in await journal.about(job.tx, fresh):
            twin = fresh[entry["record_id"]]
            twin.code = (entry["detail"] or {}).get("code", twin.code)
            if entry["import_id"] == job.journal.id:  # Another row of this file has it.
                ours.add(entry["record_id"])
            elif entry["import_kind"] == job.summary.kind:
                twin.imports.add(entry["import_id"])
                twin.imported |= entry["action"] == "created"
        by_id |= fresh
    for id in await imported(job.tx, [id for id, twin in by_id.items() if not twin.imports]):
        by_id[id].imported = True  # Before imports kept a journal.
    twins: dict[Content, list[_Twin]] = defaultdict(list)
    for id, twin in sorted(by_id.items()):
        # What was voided after its import stays voided, but a slip by hand was never this row.
        if id not in ours and (twin.row["status"] != "voided" or twin.imports or twin.imported):
            twins[content_of(twin.row)].append(twin)
    return twins


async def _contained(
    job: Job[Any],
    books: Books,
    claims: Sequence[Claim],
    twins: Mapping[Content, list[_Twin]],
    taken: Collection[UUID],
) -> set[UUID]:
    """The earlier imports whose every record has a row in this file."""
    covered: Counter[UUID] = Counter()
    for content, rows in Counter(c.content for c in claims if c.content in twins).items():
        for id, count in Counter(i for twin in twins[content] for i in twin.imports).items():
            covered[id] += min(rows, count)
    if not covered:
        return set()
    sizes = await job.tx.all(_SIZES, ids=list(covered), kind=books.kind, taken=list(taken))
    return {id for id, size in sizes if covered[id] >= size}


def _described(job: Job[Any], row: Row) -> Message:
    amount = job.tx.money(row["amount_minor"])
    return msg(
        "The books already have {amount} on {day} for {name}.",
        amount=amount,
        day=row["day"],
        name=row["name"],
    )


def _ask(job: Job[Any], line: int, row: Row) -> None:
    job.problems.add(
        line,
        None,
        msg("{twin} This row may be that record, or another like it.", twin=_described(job, row)),
        same_records(msg("To skip such rows")),
        new_records(msg("To add them")),
    )


async def equal(tx: Tx, books: Books, contents: Collection[Content]) -> list[Row]:
    if not contents:
        return []
    parties, _, days, amounts = zip(*contents, strict=True)
    return await tx.all(books.sql, parties=parties, days=days, amounts=amounts)


def content_of(row: Row) -> Content:
    return Content(*(row[name] for name in Content._fields))


async def imported(tx: Tx, ids: Collection[UUID]) -> list[UUID]:
    """Those of the records that an import remembers by their rows' content or id."""
    return [row[0] for row in await tx.all(_KEYED, ids=list(ids))] if ids else []
