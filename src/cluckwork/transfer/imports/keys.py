"""Remembering which record a row became, so that a second run adds nothing."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID

from pydantic import TypeAdapter
from pydantic_core import to_json

from cluckwork.core.inputs import Ref
from cluckwork.core.transaction import Tx
from cluckwork.transfer.imports.job import Job

_RECALL = "SELECT key, record_id FROM import_keys WHERE farm_id = :farm AND key = ANY(:keys)"
# A key is taken again only after the record that it named was deleted.
_REMEMBER = """
    INSERT INTO import_keys AS k (farm_id, key, record_id, import_id)
    SELECT :farm, key, id, :import_id
    FROM unnest(CAST(:keys AS bytea[]), CAST(:ids AS uuid[])) AS given(key, id)
    ON CONFLICT (farm_id, key) DO UPDATE
    SET record_id = excluded.record_id, import_id = excluded.import_id
    WHERE k.record_id <> excluded.record_id
"""
_REF: TypeAdapter[Ref] = TypeAdapter(Ref)
_UUID_LENGTH = 36


def record_id(code: str | None) -> UUID | None:
    """A file's id that can be the record's own, as an export's can. Others are remembered."""
    ref = code and len(code) == _UUID_LENGTH and _REF.validate_python(code)
    return ref if isinstance(ref, UUID) else None


def key_of(*parts: object) -> bytes:
    return hashlib.blake2b(to_json(parts), digest_size=16).digest()


class Occurrences:
    """Keys for rows that have only their content. The second of two equal rows gets its own."""

    def __init__(self) -> None:
        self._seen: Counter[bytes] = Counter()

    def key_of(self, *content: object) -> bytes:
        key = key_of(*content)
        self._seen[key] += 1
        return key_of(key.hex(), self._seen[key])


async def recall(tx: Tx, keys: Iterable[bytes | None]) -> dict[bytes | None, UUID]:
    wanted = list(filter(None, keys))
    return {row[0]: row[1] for row in await tx.all(_RECALL, keys=wanted)} if wanted else {}


async def remember(job: Job[Any], ids: Mapping[bytes, UUID]) -> None:
    if ids:
        await job.tx.execute(
            _REMEMBER, keys=list(ids), ids=list(ids.values()), import_id=job.journal.id
        )
