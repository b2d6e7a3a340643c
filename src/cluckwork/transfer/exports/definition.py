"""What an export is, and what it writes to."""

import asyncio
from collections.abc import AsyncIterable, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO, Annotated

from pydantic import Field

from cluckwork.core.access import FARM_READ, Scope
from cluckwork.core.inputs import AnyCase, Dates
from cluckwork.core.messages import Message
from cluckwork.core.transaction import Tx
from cluckwork.transfer.writers import Value, Writer

BATCH = 2000
ONE_TABLE = {"csv": "csv", "xlsx": "xlsx"}
SEVERAL_TABLES = {"csv": "zip", "xlsx": "xlsx"}


class ExportOptions(Dates):
    format: Annotated[str, Field(max_length=20), AnyCase] = Field(
        "csv", description="`csv` (several tables: a zip) or `xlsx`."
    )


@dataclass
class Output:
    """Takes tables or, in a format that is not a spreadsheet's, text."""

    file: IO[bytes]
    writer: Writer
    rows: dict[str, int] = field(default_factory=dict)  # By table.

    async def table(
        self, name: str, header: Sequence[str], rows: AsyncIterable[Sequence[Value]]
    ) -> None:
        self.writer.start_table(name, header)
        count, batch = 0, []
        async for row in rows:
            batch.append(row)
            if len(batch) == BATCH:
                await asyncio.to_thread(self.writer.write, batch)
                count, batch = count + BATCH, []
        await asyncio.to_thread(self.writer.write, batch)
        self.rows[name] = count + len(batch)

    async def text(self, name: str, records: AsyncIterable[str]) -> None:
        self.rows[name] = 0
        async for record in records:
            self.file.write(record.encode())
            self.rows[name] += 1


@dataclass(frozen=True, kw_only=True, eq=False)
class Export:
    name: str
    about: Message
    write: Callable[[Tx, ExportOptions, Output], Awaitable[None]]  # Runs in one snapshot.
    scope: Scope = FARM_READ
    dated: bool = True
    extensions: Mapping[str, str] = field(default_factory=ONE_TABLE.copy)  # By format.
