"""No table or kind of record is left out of the exports, the audit trail's labels or history."""

import re

from cluckwork.db.schema import metadata
from cluckwork.oversight import labels, trail
from cluckwork.oversight.kinds import AUDITED_KINDS, KINDS
from cluckwork.transfer.exports import DATA_SETS
from tests.guards.areas import merged
from tests.guards.books import Books
from tests.support.shop import every_item


def unexported(data_sets):
    sql = " ".join(f"FROM {each.table} {each.joins} {each.columns}" for each in data_sets)
    exported = set(re.findall(r"(?:FROM|(?<!LEFT )JOIN) (\w+)", sql))
    return {name for name, table in metadata.tables.items() if "farm_id" in table.c} - exported


def test_every_table_is_exported_or_has_a_reason():
    assert unexported(DATA_SETS.values()) - set(merged("NOT_EXPORTED")) == set()


def test_a_table_left_out_is_reported():
    assert "withdrawals" in unexported(v for k, v in DATA_SETS.items() if k != "withdrawals")


def test_every_kind_is_declared_whole():
    needed = ("label", "view", "facts", "exports", "api_path", "page_path")
    assert [
        (n, part) for n, kind in KINDS.items() for part in needed if not getattr(kind, part)
    ] == []


async def test_every_kind_that_is_written_has_a_label_and_a_history(farm):
    await Books.open(farm)
    events = await every_item(farm.owner.get, "/audit")
    written = {event["kind"]: event for event in events if event["action"] != "deleted"}
    assert set(KINDS) <= set(written) <= set(AUDITED_KINDS)
    for name, kind in KINDS.items():
        id = written[name]["record_id"]
        assert (await farm.owner.get(f"{kind.api_path}/{id}/history"))["items"], name
        page = await trail.page(farm.ctx, trail.TrailQuery(record_id=id))
        assert all((await labels.read(farm.ctx, page.items)).records.values()), name
        assert len((await labels.read(farm.ctx, page.items)).records) == 1, name
