"""Every list comes in pages that add up to the whole, and a page's cost does not grow with it."""

from contextlib import contextmanager
from dataclasses import make_dataclass

import asyncpg
import pytest

from cluckwork.commerce.receivables import balances
from cluckwork.core.inputs import Input
from cluckwork.core.paging import Page
from tests.guards.areas import listed
from tests.guards.books import Books
from tests.guards.matrix import TOOL_ROWS, rows_of
from tests.guards.surface import assembled
from tests.support.shop import Shop, every_item

NOT_A_LIST = set(listed("NOT_PAGED"))
PAGED = [row for row in TOOL_ROWS if "cursor" in row.tool.arguments.model_fields]


def unpaged_lists(surface):
    faults = []
    for name, served in surface.served.items():
        given, returned = served.input_schema["properties"], served.listing.output_schema
        lists = "_list_" in name or "items" in returned["properties"]
        pages = (
            given.get("limit", {}).get("maximum") == 100
            and "cursor" in given
            and {"items", "complete", "next_cursor"} <= set(returned["required"])
        )
        if served.tool.read_only and lists and not pages and name not in NOT_A_LIST:
            faults.append(name)
    return faults


async def continuation_faults(books, rows):
    """Lists that differ when they are read a row at a time."""
    faults, owner = [], books.farm.owner
    for row in rows:
        whole = (await row.by_tool(owner, books.ids, limit=100)).data["items"]
        pages, cursor = [], None
        for _ in whole:
            pages.append((await row.by_tool(owner, books.ids, limit=1, cursor=cursor)).data)
            cursor = pages[-1]["next_cursor"]
        expected = [([item], at == len(whole)) for at, item in enumerate(whole, start=1)]
        if not whole or cursor or [(each["items"], each["complete"]) for each in pages] != expected:
            faults.append(str(row))
    return faults


@contextmanager
def rows_fetched():
    """Counts at the driver, since a loop of well-paged queries would pass a check of the SQL."""
    counts, execute = [], asyncpg.Connection._execute

    async def counting(*args, **kwargs):
        rows = await execute(*args, **kwargs)
        counts.append(len(rows) if isinstance(rows, list) else 0)
        return rows

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(asyncpg.Connection, "_execute", counting)
        yield counts


async def growing_pages(books, rows):
    """Lists whose first page fetches more rows once the books are larger."""

    async def costs():
        found = {}
        for row in rows:
            with rows_fetched() as counts:
                assert not (await row.by_tool(books.farm.owner, books.ids, limit=1)).refusal
            found[str(row)] = sum(counts)
        return found

    small = await costs()
    for _ in range(2):
        await books.write_up()
    return [where for where, cost in (await costs()).items() if cost > small[where]]


async def sliced_in_memory(ctx, args):
    everything = await balances.page(ctx, args.model_copy(update={"limit": 100, "cursor": None}))
    return Page(everything.items[: args.limit], True, None)


async def tied_customers(farm):
    shop = await Shop.open(farm)
    ids = [await shop.customer(f"Customer {number}") for number in range(24)]
    for id in reversed(ids):
        await shop.sell(id, "40.00")
    return sorted(ids)


def test_every_list_tool_takes_a_cursor_and_says_if_it_is_complete():
    assert unpaged_lists(assembled()) == []


@pytest.mark.parametrize(
    "changes", [{"arguments": Input}, {"result": make_dataclass("Bare", [("items", list[int])])}]
)
def test_an_unpaged_list_is_reported(changes):
    assert unpaged_lists(assembled().with_tool("list_customers", **changes)) == ["cluckwork_bad"]


async def test_pages_of_one_row_add_up_to_the_whole_list(farm):
    assert await continuation_faults(await Books.open(farm, rounds=2), PAGED) == []


async def test_no_page_fetches_more_rows_from_larger_books(farm):
    rows = [row for row in PAGED if row.tool.name not in listed("READS_NAMES")]
    assert await growing_pages(await Books.open(farm, rounds=2), rows) == []


async def test_a_list_that_is_paged_in_memory_is_reported(farm, spoil):
    spoil("list_customer_balances", handler=sliced_in_memory)
    books, rows = await Books.open(farm), rows_of("list_customer_balances")[:1]
    assert await continuation_faults(books, rows) == ["GET /customers/balances"]
    assert await growing_pages(books, rows) == ["GET /customers/balances"]


async def test_the_balance_page_fetches_only_its_rows(farm):
    await tied_customers(farm)
    with rows_fetched() as counts:
        await farm.owner.tool("list_customer_balances", limit=3)
    # The caller, then the page and the row that shows there is more.
    assert sum(counts) == 1 + 3 + 1


async def test_tied_balances_come_back_once_each_and_in_order(farm):
    ids = await tied_customers(farm)
    rows = await every_item(farm.owner.tool, "list_customer_balances", limit=3)
    assert [row["customer_id"] for row in rows] == ids
