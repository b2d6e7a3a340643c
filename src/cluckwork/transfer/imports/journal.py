"""What each import did, so that it can be undone, and its rows known when they come again."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal
from uuid import UUID

from pydantic_core import to_json

from cluckwork.core import clock
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.schema.transfer import imports
from cluckwork.transfer.imports.options import ImportOptions
from cluckwork.transfer.imports.summary import ImportSummary

# A record that only `came_along` is no row of the file, but was named or implied by one.
Action = Literal["created", "came_along", "updated", "matched", "replaced"]

_SEEN = """
    SELECT EXISTS (SELECT FROM imports
                   WHERE farm_id = :farm AND sha256 = :sha256 AND kind = :kind
                     AND status = 'imported' AND (options IS NULL OR options = :options))
"""
_ADD = """
    INSERT INTO import_records (farm_id, import_id, position, record_id, kind, action, name_key,
                                paid_minor, detail)
    SELECT :farm, :import_id, :first + n, id, kind, action, name, paid, CAST(detail AS jsonb)
    FROM unnest(CAST(:ids AS uuid[]), CAST(:kinds AS text[]), CAST(:actions AS text[]),
                CAST(:names AS text[]), CAST(:paid AS bigint[]), CAST(:details AS text[]))
         WITH ORDINALITY AS r(id, kind, action, name, paid, detail, n)
"""
_ABOUT = """
    SELECT r.*, (SELECT kind FROM imports WHERE farm_id = :farm AND id = r.import_id) AS import_kind
    FROM import_records r WHERE farm_id = :farm AND record_id = ANY(:ids)
    ORDER BY import_id, position
"""
_CALLED = """
    SELECT DISTINCT name_key, record_id FROM import_records
    WHERE farm_id = :farm AND name_key = ANY(:names) AND kind = :kind
"""
_DONE = """
    SELECT record_id, detail FROM import_records
    WHERE farm_id = :farm AND import_id = :id AND kind = :kind AND action = :action
    ORDER BY position
"""


class Journal:
    """The entries of the import that is running."""

    def __init__(
        self, tx: Tx, kind: str, sha256: str, options: ImportOptions, *, audits_totals: bool
    ) -> None:
        self._audits_totals = audits_totals  # Not every reader of the trail may see costs.
        self.id = clock.new_id()
        self._tx = tx
        self._file: dict[str, Any] = {"kind": kind, "sha256": sha256}
        self._file["options"] = options.of_reading()
        self._waiting: list[tuple[Any, ...]] = []
        self._written = 0

    async def seen_before(self) -> bool:
        return bool(await self._tx.value(_SEEN, **self._file))

    def add(
        self,
        kind: str,
        id: UUID,
        action: Action = "created",
        *,
        name_key: str | None = None,
        paid_minor: int | None = None,
        detail: object = None,
    ) -> None:
        stored = None if detail is None else to_json(detail).decode()
        self._waiting.append((id, kind, action, name_key, paid_minor, stored))

    async def flush(self) -> None:
        if self._waiting:
            names = ("ids", "kinds", "actions", "names", "paid", "details")
            columns = dict(zip(names, zip(*self._waiting, strict=True), strict=True))
            await self._tx.execute(_ADD, import_id=self.id, first=self._written, **columns)
            self._written += len(self._waiting)
            self._waiting.clear()

    async def close(self, summary: ImportSummary) -> None:
        await self.flush()
        counts = {name: getattr(summary, name) for name in ("rows", "created", "updated")}
        if self._written:
            row = {"id": self.id, "user_name": self._tx.caller.name, **self._file, **counts}
            await self._tx.insert(imports, [row])
        if summary.created or summary.updated:
            shown = {"kind": summary.kind, "sha256": self._file["sha256"]}
            shown |= {"totals": summary.totals} if self._audits_totals else {}
            self._tx.audit("import", self.id, "imported", after=counts | shown)


async def about(tx: Tx, ids: Iterable[UUID]) -> list[Row]:
    """What imports have done to these records, the oldest first."""
    return await tx.all(_ABOUT, ids=wanted) if (wanted := list(ids)) else []


async def once_called(tx: Tx, kind: str, name_keys: Iterable[str]) -> list[Row]:
    return await tx.all(_CALLED, kind=kind, names=list(name_keys))


@dataclass(frozen=True)
class Done:
    """The entries of an import that is being undone."""

    tx: Tx
    import_id: UUID

    async def entries(self, kind: str, action: Action) -> list[Row]:
        return await self.tx.all(_DONE, id=self.import_id, kind=kind, action=action)

    async def ids(self, kind: str, action: Action = "created") -> list[UUID]:
        return [row["record_id"] for row in await self.entries(kind, action)]
