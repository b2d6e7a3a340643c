"""Remembering which record a row became, so that a second run adds nothing."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from uuid import UUID

from pydantic import TypeAdapter
from pydantic_core import to_json

from cluckwork.core.inputs import Ref
from cluckwork.core.transaction import Tx

_RECALL = "SELECT key, record_id FROM import_keys WHERE farm_id = :farm AND key = ANY(:keys)"
# A key is taken again only after the record that it named was deleted.
_REMEMBER = """
    INSERT INTO import_keys (farm_id, key, record_id) VALUES (:farm, :key, :id)
    ON CONFLICT (farm_id, key) DO UPDATE SET record_id = excluded.record_id
"""
_REF: TypeAdapter[Ref] = TypeAdapter(Ref)


def record_id(code: str | None) -> UUID | None:
    """A file's id that can be the record's own, as an export's can. Others are remembered."""
    ref = code and _REF.validate_python(code)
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


async def recall(tx: Tx, keys: Iterable[bytes]) -> dict[bytes, UUID]:
    return {row["key"]: row["record_id"] for row in await tx.all(_RECALL, keys=list(keys))}


async def remember(tx: Tx, ids: Mapping[bytes, UUID]) -> None:
    await tx.execute_many(_REMEMBER, [{"key": key, "id": id} for key, id in ids.items()])
