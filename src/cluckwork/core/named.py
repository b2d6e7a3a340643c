"""The services that all named records share: customers, products, grades, units and flocks."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar
from uuid import UUID

import asyncpg
from pydantic import Field
from sqlalchemy import Table

from cluckwork.core import clock
from cluckwork.core.access import Policy
from cluckwork.core.errors import Conflict, Invalid, Unavailable
from cluckwork.core.inputs import AnyCase, Name, Partial, Ref
from cluckwork.core.kinds import DELETED, Move, RecordKind, check_version, deleting
from cluckwork.core.messages import FieldName, all_of, msg
from cluckwork.core.names import Names
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads, writes
from cluckwork.core.text import containing, name_key
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row

View = TypeVar("View")
Changes = dict[str, Any]
Status = Annotated[Literal["active", "archived"], AnyCase]

BY_NAME = {"r.name_key": str, "r.id": UUID}
NAME_FILTERS = {
    "search": "r.name_key LIKE :search",
    "status": "r.status = :status",
    "unarchived": "r.status <> 'archived'",
    "among": "r.id = ANY(:among)",
}
_LOCK_ROUNDS = 50


class NameQuery(PageQuery):
    search: Name | None = Field(None, description="Part of a name.")
    status: Status | None = Field(None, description="`active` (default) or `archived`.")

    def filters(self) -> dict[str, Any]:
        search = self.search and containing(self.search)
        return {"search": search, "status": self.status, "unarchived": not self.status}


def archiving(source: str, policy: Policy) -> Move:
    about = msg(
        "It will no longer be offered for new records. Its past stays, "
        "and you can activate it again."
    )
    return Move(source, "archived", policy, "archive", about)


def activating(source: str, policy: Policy) -> Move:
    return Move(
        source, "active", policy, "activate", msg("It will be offered for new records again.")
    )


def archivable(policy: Policy, deleters: Policy) -> list[Move]:
    return [
        archiving("active", policy),
        activating("archived", policy),
        deleting("active", deleters),
        deleting("archived", deleters),
    ]


class NamedRecords(ABC, Generic[View]):
    """A subclass declares its kind and fills in the hooks. `__init__` lists the public services."""

    kind: RecordKind  # `__init__` adds what is the same for all named records.
    select: ClassVar[str]  # Reads the table as `r`, and ends in a WHERE clause.
    required: ClassVar[tuple[str, ...]] = ("name",)
    guarded: ClassVar[tuple[str, ...]] = ()  # See `hold_overwrite`.
    distinguishing: ClassVar[str] = ""  # Columns that tell namesakes apart.
    most: ClassVar[int | None] = None  # For records that are always listed whole.

    def __init__(self) -> None:
        kind, name = self.kind, self.kind.name
        assert kind.table is not None and kind.view
        self.table: Table = kind.table
        self.view: type[View] = kind.view
        self.plural = self.table.name  # In the names of routes and tools.
        self.names = Names(kind.noun, self.table.name, self.select, self.distinguishing)
        self._listing = Listing(name, self.select, BY_NAME, NAME_FILTERS)
        self.page = reads(self._page)
        self.get = reads(self.load)
        self.create = writes(f"{name}.create", returns=self.view)(self._create)
        self.update = writes(f"{name}.update", returns=self.view)(self._update)
        self.move = writes(f"{name}.move", returns=self.view)(self.apply_move)
        moves = [
            move if move.service else replace(move, service=partial(self.move, to=move.to))
            for move in kind.moves
        ]
        self.kind = replace(kind, load=self.load, label="r.name", found_by="name", moves=moves)

    @abstractmethod
    def show(self, tx: Tx, row: Row) -> View: ...

    async def columns(self, tx: Tx, changes: Changes, current: Row | None) -> Changes:
        """Apply the record's own rules, and turn input fields into column values."""
        return changes

    async def after_adding(self, tx: Tx, ids: list[UUID]) -> None:
        """Make the rows that accompany new records."""

    def hold_overwrite(self, tx: Tx, current: Row, changes: Changes) -> None:
        """Saving by name may mean a new record. Hold it if it would replace a guarded field."""
        replaced = [
            n for n in self.guarded if current[n] and changes.get(n, current[n]) != current[n]
        ]
        if replaced:
            tx.hold(
                msg(
                    'There is already a {noun} "{name}", and this would replace its {fields}. '
                    "To add another of that name, use match_on `none`.",
                    noun=self.kind.noun,
                    name=current["name"],
                    fields=all_of(map(FieldName, replaced)),
                )
            )

    def visible_ids(self, tx: Tx) -> list[UUID] | None:
        return None

    async def find(self, tx: Tx, ref: Ref) -> Row:
        return await self.names.find(tx, ref, self.visible_ids(tx))

    async def find_active(self, tx: Tx, ref: Ref) -> Row:
        return self.refuse_archived(await self.find(tx, ref))

    def refuse_archived(self, row: Row) -> Row:
        if row["status"] == "archived":
            raise Invalid(
                "archived",
                msg(
                    'The {noun} "{name}" is archived. Make it active first.',
                    noun=self.kind.noun,
                    name=row["name"],
                ),
            )
        return row

    async def filter_id(self, tx: Tx, ref: Ref | None) -> UUID | None:
        """As a filter an unknown id just matches nothing, while an unknown name is an error."""
        return (await self.find(tx, ref))["id"] if isinstance(ref, str) else ref

    async def load(self, tx: Tx, ref: Ref) -> View:
        return self.show(tx, await self.find(tx, ref))

    async def load_all(self, tx: Tx) -> list[View]:
        return [self.show(tx, row) for row in await tx.all(f"{self.select} ORDER BY r.id")]

    async def lock(self, tx: Tx, ref: Ref) -> Row:
        id = await self.filter_id(tx, ref)
        await tx.execute(
            f"SELECT FROM {self.table.name} WHERE farm_id = :farm AND id = :id FOR NO KEY UPDATE",
            id=id,
        )
        return await self.find(tx, id or ref)

    async def lock_together(self, tx: Tx, ids: list[UUID], *, renaming: bool) -> None:
        """Lock several records, never waiting for one while holding another.

        No order of locks would do: a new unique name also waits for every write that refers to
        the record, and an order refers to products and grades in the order of its lines.
        """
        rows = f"SELECT id FROM {self.table.name} WHERE farm_id = :farm AND id = ANY(:ids)"
        lock = f"{rows} FOR {'UPDATE' if renaming else 'NO KEY UPDATE'}"
        await tx.execute("SAVEPOINT unlocked")
        for _ in range(_LOCK_ROUNDS):
            busy = await tx.value(f"{rows} AND id NOT IN ({lock} SKIP LOCKED) LIMIT 1", ids=ids)
            if busy is None:
                await tx.execute("RELEASE SAVEPOINT unlocked")
                return
            await tx.execute("ROLLBACK TO SAVEPOINT unlocked")
            await tx.execute(lock, ids=[busy])
        raise Unavailable(
            "unavailable",
            msg("These records are in constant use. Try again, or save fewer at once."),
        )

    async def add(self, tx: Tx, items: Sequence[Changes]) -> list[Row]:
        """Insert and audit new records. An item may bring its own `id`."""
        rows = [{"id": clock.new_id()} | await self._checked(tx, item, None) for item in items]
        names = {name for row in rows for name in row}
        with self._unique_names():
            await tx.insert(self.table, [{n: row.get(n) for n in sorted(names)} for row in rows])
        if self.most:
            count = await tx.value(f"SELECT count(*) FROM {self.table.name} WHERE farm_id = :farm")
            if count > self.most:
                raise Invalid(
                    "too_many", msg("A farm can have at most {most} of these.", most=self.most)
                )
        ids = [row["id"] for row in rows]
        await self.after_adding(tx, ids)
        added = {r["id"]: r for r in await tx.all(f"{self.select} AND r.id = ANY(:ids)", ids=ids)}
        for id in ids:
            tx.audit(self.kind.name, id, "created", after=self.show(tx, added[id]))
        return [added[id] for id in ids]

    async def hold_lookalike(self, tx: Tx, added: Row, *, namesake_meant: bool = False) -> None:
        """A new name that is nearly that of another record is probably that record, misspelt."""
        if not tx.holds_unusual:
            return
        others = await self.names.lookalikes(tx, added["id"], added["name"])
        if others := [
            each for each in others if not namesake_meant or name_key(each) != added["name_key"]
        ]:
            tx.hold(
                msg(
                    'The new {noun} "{name}" looks like {others}, which the book already has.',
                    noun=self.kind.noun,
                    name=added["name"],
                    others=all_of(f'"{each}"' for each in others),
                )
            )

    async def change(self, tx: Tx, current: Row, changes: Changes) -> Row:
        """Edit a locked record. Giving it the values that it has writes nothing."""
        values = await self._checked(tx, changes, current)
        return await self.store(tx, current, values, "updated")

    async def store(self, tx: Tx, current: Row, values: Changes, action: str) -> Row:
        values = {name: value for name, value in values.items() if current[name] != value}
        if not values:
            return current
        with self._unique_names():
            await tx.update(self.table, current["id"], values)
        row = await self.find(tx, current["id"])
        tx.audit(self.kind.name, row["id"], action, self.show(tx, current), self.show(tx, row))
        return row

    async def apply_move(self, tx: Tx, ref: Ref, to: str) -> View:
        current = await self.lock(tx, ref)
        self.kind.check_move(tx, current["status"], to)
        if to != DELETED:
            return self.show(tx, await self.store(tx, current, {"status": to}, to))
        try:
            await tx.execute(
                f"DELETE FROM {self.table.name} WHERE farm_id = :farm AND id = :id",
                id=current["id"],
            )
        except asyncpg.ForeignKeyViolationError:
            raise Conflict(
                "in_use",
                msg(
                    "This {noun} has been used, so it stays. Archive it instead.",
                    noun=self.kind.noun,
                ),
            ) from None
        tx.audit(self.kind.name, current["id"], DELETED, before=self.show(tx, current))
        return self.show(tx, current)

    async def _page(self, tx: Tx, query: NameQuery) -> Page[View]:
        among = self.visible_ids(tx)
        return await self._listing.page(tx, query, self.show, among=among, **query.filters())

    async def _create(self, tx: Tx, data: Partial) -> View:
        (row,) = await self.add(tx, [data.changes()])
        await self.hold_lookalike(tx, row)
        return self.show(tx, row)

    async def _update(self, tx: Tx, ref: Ref, data: Partial) -> View:
        current = await self.lock(tx, ref)
        check_version(current["version"], getattr(data, "version", None))
        return self.show(tx, await self.change(tx, current, data.changes()))

    async def _checked(self, tx: Tx, changes: Changes, current: Row | None) -> Changes:
        for name in self.required:
            if (current is None or name in changes) and changes.get(name) is None:
                raise Invalid(
                    "invalid_input",
                    msg(
                        "{field}: a {noun} must have one.",
                        field=FieldName(name),
                        noun=self.kind.noun,
                    ),
                )
        values = await self.columns(tx, dict(changes), current)
        if "name" in values:
            values["name_key"] = name_key(values["name"])
        return values

    @contextmanager
    def _unique_names(self) -> Iterator[None]:
        try:
            yield
        except asyncpg.UniqueViolationError:
            raise Conflict(
                "name_taken",
                msg(
                    "Another {noun} has that name, perhaps an archived one. Choose another.",
                    noun=self.kind.noun,
                ),
            ) from None
