"""Finding a record by its id or its name. A name that is not exactly one record is refused."""

import re
from contextlib import suppress
from typing import Any
from uuid import UUID

from cluckwork.core.errors import Invalid, NotFound
from cluckwork.core.messages import Joined, Message, msg
from cluckwork.core.text import containing, name_key, nearly_same
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row

MAX_CANDIDATES = 10
_SHORTLIST = 50
_MAX_HOLDING_A_WORD = 500
_LIKENESS = 75  # Out of 100: one slip in a word of four letters.
_PAIRS = 6
_SHARED_PAIRS = " + ".join(f"CAST(r.name_key LIKE :pair{at} AS int)" for at in range(_PAIRS))


class Unresolved(Invalid):
    """A name that is no record's, or several records'."""

    def __init__(self, code: str, text: Message, name: str, candidates: list[dict[str, Any]]):
        super().__init__(code, text, candidates=candidates)
        self.name = name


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
        self._holding = f"""
            SELECT r.id, r.name_key FROM {table} r
            WHERE r.farm_id = :farm AND {visible} AND r.name_key LIKE ALL(:patterns)
            LIMIT {_MAX_HOLDING_A_WORD}
        """
        self._describe = f"""
            SELECT r.id, r.name, r.status {distinguishing} FROM {table} r
            WHERE r.farm_id = :farm AND r.id IN (SELECT id FROM ({select} AND r.id = ANY(:ids)) s)
            ORDER BY array_position(:ids, r.id)
        """

    async def find(self, tx: Tx, ref: UUID | str, among: list[UUID] | None = None) -> Row:
        if isinstance(ref, UUID):
            row = await tx.first(self._by_id, id=ref) if among is None or ref in among else None
            if row is None:
                raise NotFound(self._noun)
            return row
        if row := await self.find_if_any(tx, ref, among):
            return row
        if tx.names_by_word and (row := await self._only_one_with_words(tx, ref, among)):
            return row
        candidates = await self._candidates(tx, await self._similar(tx, ref, among))
        names = Joined(tuple(each["name"] for each in candidates))
        advice = (
            msg("Similar: {names}. Ask which is meant, then use its id.", names=names)
            if candidates
            else msg("Check the spelling, or add it first.")
        )
        text = msg(
            'No {noun} is called "{name}". {advice}', noun=self._noun, name=ref, advice=advice
        )
        raise Unresolved("unknown_name", text, ref, candidates)

    async def find_if_any(self, tx: Tx, name: str, among: list[UUID] | None = None) -> Row | None:
        rows = await tx.all(self._by_key, key=name_key(name), among=among)
        if len(rows) > 1:
            ids = sorted(row["id"] for row in rows)[:MAX_CANDIDATES]
            text = msg(
                'More than one {noun} is called "{name}". Ask which is meant, then use its id.',
                noun=self._noun,
                name=name,
            )
            raise Unresolved("ambiguous_name", text, name, await self._candidates(tx, ids))
        return rows[0] if rows else None

    async def lookalikes(self, tx: Tx, id: UUID, name: str) -> list[str]:
        """The names of other records that differ from this one only as a slip would."""
        key = name_key(name)
        keys = await self._shortlisted(tx, key, None)
        ids = [other for other in keys if other != id and nearly_same(key, keys[other])]
        return [each["name"] for each in await self._candidates(tx, ids[:3])] if ids else []

    async def _only_one_with_words(self, tx: Tx, name: str, among: list[UUID] | None) -> Row | None:
        if not (words := set(_words(name_key(name)))):
            return None
        rows = await tx.all(self._holding, among=among, patterns=list(map(containing, words)))
        ids = [row["id"] for row in rows if words <= set(_words(row["name_key"]))]
        if len(rows) == _MAX_HOLDING_A_WORD or len(ids) > MAX_CANDIDATES:
            return None
        found = {}
        for id in ids:  # `select` may hide a row, and a merged record leads to another.
            with suppress(NotFound):
                row = await self.find(tx, id, among)
                found[row["id"]] = row
        return found.popitem()[1] if len(found) == 1 else None

    async def _shortlisted(self, tx: Tx, key: str, among: list[UUID] | None) -> dict[UUID, str]:
        # Postgres shortlists by shared pairs of letters, so a big book is never read out whole.
        starts = [at * max(1, len(key) - 1) // _PAIRS for at in range(_PAIRS)]
        pairs = {f"pair{n}": containing(key[at : at + 2]) for n, at in enumerate(starts)}
        rows = await tx.all(self._shortlist, among=among, **pairs)
        return {row["id"]: row["name_key"] for row in rows}

    async def _similar(self, tx: Tx, name: str, among: list[UUID] | None) -> list[UUID]:
        key = name_key(name)
        keys = await self._shortlisted(tx, key, among)
        scores = {id: _likeness(key, other) for id, other in keys.items()}
        alike = [id for id in scores if max(scores[id]) >= _LIKENESS]
        return sorted(alike, key=lambda id: -sum(scores[id]))[:5]

    async def _candidates(self, tx: Tx, ids: list[UUID]) -> list[dict[str, Any]]:
        return [dict(row) for row in await tx.all(self._describe, ids=ids)]


def _words(key: str) -> list[str]:
    # Not `\w`, which would cut a word at each vowel sign of an Indic script.
    return re.findall(r"[^\s!-/:-@\[-`{-~]+", key)


def _likeness(key: str, other: str) -> tuple[float, float]:
    """Of the whole names, and of their closest words.

    Letters from the middle of a word count for nothing: by those, "Maria" is like "Abara".
    """
    from rapidfuzz.fuzz import ratio  # Loaded on first use: it is 3 MB of each command.

    ours, theirs = (
        [word for word in _words(each) if len(word) >= 3 and word != "the"] or _words(each)
        for each in (key, other)
    )
    # Some scripts put no spaces between words.
    closest = 90.0 if not key.isascii() and key in other else 0.0
    for one in ours:
        for another in theirs:
            closest = max(closest, ratio(one, another), 90.0 * another.startswith(one))
    return ratio(key, other), closest
