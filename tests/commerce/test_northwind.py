"""A whole ledger posted through REST, and read back through the two official MCP clients.

The large one is Microsoft's Northwind sample, which is kept outside the repository.
"""

import asyncio
import csv
import json
import os
from contextlib import asynccontextmanager
from decimal import Decimal
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import pytest

from tests.support.sdk import sdk_client
from tests.support.shop import Shop, amount, differences, every_item

NORTHWIND = Path(__file__).parents[3] / "shared/data/northwind"


def rows(name):
    with (NORTHWIND / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
async def northwind(new_farm):
    if not NORTHWIND.exists():
        pytest.skip("The Northwind ledger is absent.")
    farm = await new_farm()
    shop, invoices, orders = Shop(farm, farm.owner), rows("invoices.csv"), {}
    for row in rows("customers.csv"):
        await shop.customer(row["Name"], phone=row["Phone"], address=row["Address"])
    for name in {row["Item"] for row in invoices}:
        await farm.owner.post("/products", name=name)
    heading = itemgetter("Invoice No", "Customer", "Invoice Date", "Due Date")
    for (number, customer, day, due), items in groupby(invoices, heading):
        lines = [
            {
                "product_id": row["Item"],
                "quantity": row["Quantity"],
                "unit_price": row["Unit Price"],
            }
            for row in items
        ]
        orders[number] = await shop.sell(customer, lines=lines, order_date=day, due_date=due)
    for row in rows("payments.csv"):
        order, day = orders[row["Invoice No"]], row["Payment Date"]
        await shop.pay_order(order, row["Amount"], row["Method"], payment_date=day)
    assert await differences(farm.ctx) == []
    return farm, json.loads((NORTHWIND / "expected.json").read_text())


@asynccontextmanager
async def python_client(user):
    async with sdk_client(user) as client:

        async def call(tool, **arguments):
            return (await client.call_tool(f"cluckwork_{tool}", arguments)).structured_content

        yield call


@pytest.fixture
def inspector(node_clients, tmp_path):
    home = {"HOME": str(tmp_path), "NODE_COMPILE_CACHE": str(tmp_path / "compiled")}

    async def call(user, tool, **arguments):
        process = await asyncio.create_subprocess_exec(
            node_clients / "node_modules/.bin/mcp-inspector",
            *["--cli", f"{user.server.url}/mcp", "--transport", "http"],
            *["--header", f"Authorization: Bearer {user.token}"],
            *["--method", "tools/call", "--tool-name", f"cluckwork_{tool}"],
            *[f"--tool-arg={name}={value}" for name, value in arguments.items()],
            env={"PATH": os.environ["PATH"], **home},
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
        )
        output, _ = await process.communicate()
        assert process.returncode == 0, output
        return json.loads(output)["structuredContent"]

    return call


def total(records, name):
    return str(sum(Decimal(amount(record, name)) for record in records))


async def figures(call, expected):
    """Everything that `expected.json` states, in its shape."""
    balances = await every_item(call, "list_customer_balances", limit=100)
    orders = await every_item(call, "list_sales_orders", limit=100)
    aging = {}
    for day, names in expected["aging"].items():
        totals = (await call("read_aging", as_of=day))["totals"]
        aging[day] = {name: amount(totals, name) for name in names}
    return {
        "currency": balances[0]["outstanding"]["currency"],
        "customers": len(await every_item(call, "list_customers", limit=100)),
        "orders": len(orders),
        "lines": sum(len(order["lines"]) for order in orders),
        "payments": len(await every_item(call, "list_payments", limit=100)),
        "confirmed_total": total(balances, "confirmed_total"),
        "paid": total(balances, "paid"),
        "outstanding": total(balances, "outstanding"),
        "unpaid_orders": len(await every_item(call, "list_sales_orders", unpaid="true", limit=100)),
        "customers_with_orders": len(balances),
        "largest_balances": {row["customer"]: amount(row, "outstanding") for row in balances[:5]},
        "aging": aging,
    }


async def test_northwind_adds_up_in_the_python_client(northwind):
    farm, expected = northwind
    async with python_client(farm.owner) as call:
        assert await figures(call, expected) == expected


async def test_northwind_adds_up_in_the_inspector(northwind, inspector):
    farm, expected = northwind
    assert await figures(partial(inspector, farm.owner), expected) == expected


async def test_the_inspector_records_a_payment_and_reads_what_is_left(shop, maria, inspector):
    await shop.sell(maria, "40", order_date=shop.farm.day(-45))
    call = partial(inspector, shop.client)
    await call(
        "record_payment", customer="maria", amount="15.5", method="cash", idempotency_key="k"
    )

    (balance,) = (await call("list_customer_balances", limit=1))["items"]
    assert balance["outstanding"] == {"amount": "24.50", "currency": "USD"}
    assert amount((await call("read_aging"))["totals"], "days_31_60") == "24.50"
