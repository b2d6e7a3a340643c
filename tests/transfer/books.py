"""Import and export through REST, as a farm's owner."""

import csv
import io
from decimal import Decimal
from pathlib import Path
from textwrap import dedent

from cluckwork.identity import farms
from cluckwork.oversight import closed_periods
from cluckwork.oversight.verification import verify
from tests.support.farm import Refused, refusal

# Sample data that is kept beside the checkout, where there is any.
SHARED = next(
    (data for folder in Path(__file__).parents if (data := folder / "shared/data").is_dir()),
    Path("/nowhere"),
)


async def load(farm, kind, data, *, client=None, headers=None, **options):
    """The summary of an import, after which the books must agree with their records."""
    content = dedent(data).lstrip("\n").encode() if isinstance(data, str) else data
    response = await (client or farm.owner).request(
        "POST", f"/imports/{kind}", headers, content=content, params=options
    )
    reply = response.json()
    if response.is_error:
        raise Refused(reply["code"], reply["detail"], response.status_code, reply)
    assert await verify(farm.ctx) == []
    return reply


async def problems(farm, kind, data, **options):
    """The cause of each problem, by its row and column."""
    refused = await refusal(load(farm, kind, data, **options))
    assert (refused.status, refused.code) == (422, "bad_rows"), refused
    return {(each["row"], each["column"]): each["cause"] for each in refused.body["problems"]}


def counts(summary):
    names = ("created", "updated", "unchanged", "left_out")
    return {name: summary[name] for name in names if summary[name]}


async def download(farm, data_set, **options):
    response = await farm.owner.request("GET", f"/exports/{data_set}", params=options)
    assert response.status_code == 200, response.text
    return response.content


def table(content, *columns):
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))
    return [tuple(row[name] for name in columns) for row in rows] if columns else rows


async def exported(farm, data_set, *columns, **options):
    return table(await download(farm, data_set, **options), *columns)


async def owed(farm):
    return dict(await exported(farm, "balances", "customer", "outstanding"))


async def open_on(farm):
    return dict(await exported(farm, "orders", "external_reference", "outstanding"))


def figures(summary):
    return {
        name: value["amount"] if isinstance(value, dict) else value
        for name, value in summary["figures"].items()
    }


async def total(farm, data_set, column):
    return str(sum(Decimal(cell or 0) for (cell,) in await exported(farm, data_set, column)))


async def undo_last(farm, client=None):
    latest = next(e for e in (await farm.owner.get("/past-imports"))["items"] if e["undoable"])
    undone = await (client or farm.owner).post(f"/past-imports/{latest['id']}/undo")
    assert await verify(farm.ctx) == []
    return undone


async def close_books(farm, through):
    await closed_periods.close(farm.ctx, closed_periods.Closing(through=through))
    farm.ctx = await farms.operate(farm.ctx.db, farm.code)
