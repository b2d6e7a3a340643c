import csv
import io

import pytest

from tests.costs.office import Office


@pytest.fixture(scope="module")
async def books(new_farm):
    office = await Office.open(await new_farm())
    await office.buy(100, "50", -2, supplier="Valley Mill")
    await office.use("12.5")
    await office.pay("20")
    await office.move("count", "7")
    return office


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("suppliers", {"name": "Valley Mill", "owed": "30.00"}),
        ("expense-categories", {"name": "Birds"}),
        ("expenses", {"category": "Feed", "amount": "50.00", "outstanding": "30.00"}),
        ("expense-lines", {"supply": "Mash", "quantity": "100", "net": "50.00"}),
        ("supplies", {"name": "Mash", "unit": "kg"}),
        ("supply-uses", {"quantity": "12.5", "flock": "House 1"}),
        ("supply-costs", {"quantity": "12.5", "cost": "6.25"}),
        ("supplier-payments", {"supplier": "Valley Mill", "account": "Bank"}),
        ("money-accounts", {"name": "Cash box"}),
        ("cash-movements", {"kind": "count", "amount": "7.00"}),
        ("account-movements", {"kind": "supplier_payment", "amount": "-20.00"}),
    ],
)
async def test_each_data_set_has_its_figures(books, name, expected):
    response = await books.owner.request("GET", f"/exports/{name}")
    first = next(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))
    assert {column: first[column] for column in expected} == expected
