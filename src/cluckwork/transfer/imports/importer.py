"""How a kind of import is declared."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from cluckwork.core.access import FARM_MANAGE, FARM_READ, Scope
from cluckwork.core.messages import Message
from cluckwork.core.transaction import Tx
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.journal import Done
from cluckwork.transfer.imports.rows import BookRow
from cluckwork.transfer.reading.columns import Column
from cluckwork.transfer.reading.table import Table
from cluckwork.transfer.reading.values import Conventions


@dataclass(frozen=True, kw_only=True, eq=False)
class Importer:
    name: str
    title: Message
    rank: int  # A farm that has several files imports the lowest first.
    row_type: type[BookRow]
    # Checks and stores the rows. It tells `job.journal` of each record, for `undo` to remove.
    run: Callable[[Job[Any]], Awaitable[None]]
    undo: Callable[[Tx, Done], Awaitable[None]]
    scope: Scope = FARM_MANAGE  # Needed as well as the scope of every import.
    read_scope: Scope = FARM_READ  # To see such imports listed.
    # The columns that depend on the farm. Their cells arrive in each row's `extra`.
    farm_columns: Callable[[Tx], Awaitable[Sequence[Column]]] | None = None
    # Reads a format that is not a spreadsheet, off the event loop. None leaves it to `read_table`.
    read: Callable[[bytes, Conventions], Table[Any] | None] | None = None
