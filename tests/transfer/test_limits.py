"""A file costs bounded memory, and only its own farm's time."""

import asyncio
import errno
import io
import threading
import tracemalloc

import pytest
from xlsxwriter import Workbook

from cluckwork.core.errors import TooLarge
from cluckwork.transfer.exports import service as exports
from cluckwork.transfer.imports import service
from tests.support.farm import refusal
from tests.transfer import files
from tests.transfer.books import counts, exported, load


@pytest.mark.parametrize("cell", ["a,", '"a\n",'])
def test_one_endless_row_is_refused_without_being_split(cell):
    data = b"name," + cell.encode() * 2_000_000
    tracemalloc.start()
    try:
        with pytest.raises(TooLarge, match="Row 1 has over"):
            files.read(data)
        assert tracemalloc.get_traced_memory()[1] < 5 * len(data) + 30_000_000
    finally:
        tracemalloc.stop()


def with_stray_cell(rows):
    out = io.BytesIO()
    with Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["name", *(f"Buyer {n}" for n in range(rows))])
        sheet.write("XFD1", "x")
    return out.getvalue()


def test_a_stray_cell_in_the_last_column_is_passed_over_or_refused():
    assert len(files.read(with_stray_cell(20)).rows) == 20
    with pytest.raises(TooLarge, match="stray cells"):
        files.read(with_stray_cell(400))  # Its grid would take 210 MB.


async def test_a_farms_files_are_read_one_at_a_time_and_hold_up_no_other(
    farm, new_farm, monkeypatch
):
    other, read, go_on, reading = await new_farm(), service.read_table, threading.Event(), []

    def slowly(data, *rest):
        if b"Slow" in data:
            reading.append(data)
            go_on.wait(20)
        return read(data, *rest)

    monkeypatch.setattr(service, "read_table", slowly)
    slow = asyncio.gather(*(load(farm, "customers", f"Name\nSlow {n}\n") for n in range(12)))
    try:
        while not reading:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        assert counts(await load(other, "customers", "Name\nQuick\n")) == {"created": 1}
        assert len(reading) == 1
    finally:
        go_on.set()
    assert len(await slow) == 12


async def test_writers_that_wait_on_an_import_leave_connections_for_reads(farm, monkeypatch):
    ed = (await farm.owner.post("/customers", name="Ed"))["id"]
    finish, locked, go_on = service.Job.finish, asyncio.Event(), asyncio.Event()

    async def pause(job):
        locked.set()
        await go_on.wait()
        return await finish(job)

    monkeypatch.setattr(service.Job, "finish", pause)
    running = asyncio.create_task(
        load(farm, "invoices", "Customer,Date,Amount\nEd,2024-01-01,99\n")
    )
    await locked.wait()
    pay = {"amount": "1", "method": "cash"}
    writers = [
        asyncio.create_task(farm.owner.post(f"/customers/{ed}/payments", **pay)) for _ in range(12)
    ]
    try:
        await asyncio.sleep(0.3)
        assert (await farm.owner.get(f"/customers/{ed}"))["name"] == "Ed"
        assert not any(writer.done() for writer in writers)
    finally:
        go_on.set()
        await asyncio.gather(running, *writers)


@pytest.mark.parametrize(
    ("data_set", "format"), [("units", "csv"), ("all", "csv"), ("units", "xlsx")]
)
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
async def test_a_full_disk_refuses_an_export(farm, monkeypatch, data_set, format):
    class Full(io.BytesIO):
        def write(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(exports, "TemporaryFile", Full)
        refused = await refusal(farm.owner.get(f"/exports/{data_set}", format=format))
    assert (refused.status, refused.code) == (503, "disk_full")
    assert ("export",) not in await exported(farm, "audit", "kind")
