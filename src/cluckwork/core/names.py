"""Finding a record by its id or its name. A name that is not exactly one record is refused."""

from typing import Any
from uuid import UUID

from cluckwork.core.errors import Invalid, NotFound
from cluckwork.core.messages import Message
from cluckwork.core.text import containing, name_key, nearly_same
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row

MAX_CANDIDATES = 10
_SHORTLIST = 50
_PAIRS = 6
_SHARED_PAIRS = " + ".join(f"CAST(r.name_key LIKE :pair{at} AS int)" for at in range(_PAIRS))


class Names:
    """`select` reads `table` as `r` and ends in a WHERE clause.

    `distinguishing` are extra columns, safe to show to a model, that tell namesakes apart.
    A look-up's `among` hides every record but those.
    """

    def __init__(self, noun: Message, table: str, select: str, distinguishing: str = "") -> None:
        self._noun = noun
        self._by_id = f"{select} AND r.id = :id"
        visible = "(CAST(:among AS uuid[]) IS NULL OR r.id = ANY(:among))"
        self._by_key = f"{select} AND r.name_key = :key AND {visible} LIMIT {MAX_CANDIDATES + 1}"
        self._shortlist = f"""
            SELECT r.id, r.name_key FROM {table} r
            WHERE r.farm_id = :farm AND {visible}
            ORDER BY {_SHARED_PAIRS} DESC, octet_length(r.name_key), r.id LIMIT {_SHORTLIST}
        """
        self._describe = f"""
            SELECT r.id, r.name, r.status {distinguishing} FROM {table} r
            WHERE r.farm_id = :farm AND r.id = ANY(:ids) ORDER BY array_position(:ids, r.id)
        """

    async def find(self, tx: Tx, ref: UUID | str, among: list[UUID] | None = None) -> Row:
        if isinstance(ref, UUID):
            row = await tx.first(self._by_id, id=ref) if among is None or ref in among else None
            if row is None:
                raise NotFound(self._noun)
            return row
        if row := await self.find_if_any(tx, ref, among):
            return row
        candidates = await self._candidates(tx, await self._similar(tx, ref, among))
        advice = (
            f"Similar: {', '.join(str(each['name']) for each in candidates)}. "
            "Ask which is meant, then use its id."
            if candidates
            else "Check the spelling, or add it first."
        )
        raise Invalid(
            "unknown_name", f'No {self._noun} is called "{ref}". {advice}', candidates=candidates
        )

    async def find_if_any(self, tx: Tx, name: str, among: list[UUID] | None = None) -> Row | None:
        rows = await tx.all(self._by_key, key=name_key(name), among=among)
        if len(rows) > 1:
            ids = sorted(row["id"] for row in rows)[:MAX_CANDIDATES]
            count = len(rows) if len(rows) <= MAX_CANDIDATES else f"More than {MAX_CANDIDATES}"
            raise Invalid(
                "ambiguous_name",
                f'{count} {self._noun}s are called "{name}". Ask which is meant, then use its id.',
                candidates=await self._candidates(tx, ids),
            )
        return rows[0] if rows else None

    async def lookalikes(self, tx: Tx, id: UUID, name: str) -> list[str]:
        """The names of other records that differ from this one only as a slip would."""
        key = name_key(name)
        keys = await self._shortlisted(tx, key, None)
        ids = [other for other in keys if other != id and nearly_same(key, keys[other])]
        return [each["name"] for each in await self._candidates(tx, ids[:3])] if ids else []

    async def _shortlisted(self, tx: Tx, key: str, among: list[UUID] | None) -> dict[UUID, str]:
        # Postgres shortlists by shared pairs of letters, so a big book is never read out whole.
        starts = [at * max(1, len(key) - 1) // _PAIRS for at in range(_PAIRS)]
        pairs = {f"pair{n}": containing(key[at : at + 2]) for n, at in enumerate(starts)}
        rows = await tx.all(self._shortlist, among=among, **pairs)
        return {row["id"]: row["name_key"] for row in rows}

    async def _similar(self, tx: Tx, name: str, among: list[UUID] | None) -> list[UUID]:
        from rapidfuzz import fuzz, process  # Loaded on first use: it is 3 MB of each command.

        key = name_key(name)
        keys = await self._shortlisted(tx, key, among)
        best = process.extract(key, keys, scorer=fuzz.WRatio, limit=5, score_cutoff=60)
        return [id for _, _, id in best]

    async def _candidates(self, tx: Tx, ids: list[UUID]) -> list[dict[str, Any]]:
        return [dict(row) for row in await tx.all(self._describe, ids=ids)]
