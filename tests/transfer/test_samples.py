"""A folder of files in the layouts of real programs, each with its right result."""

import pytest

from tests.support.farm import refusal
from tests.transfer.books import SHARED, counts, exported, figures, load, owed, total

SAMPLES = SHARED / "imports"
pytestmark = pytest.mark.skipif(not SAMPLES.exists(), reason="The sample files are not here.")


async def sample(farm, kind, name, **options):
    data = (SAMPLES / f"{name}.csv").read_bytes()
    summary = await load(farm, kind, data, **options)
    assert counts(await load(farm, kind, data, **options)).keys() <= {"unchanged", "left_out"}
    return summary


@pytest.mark.parametrize(
    ("name", "invoiced", "owing"),
    [
        ("repeated-amount", "65.00", "0.00"),
        ("tax-column", "116.00", "116.00"),
        ("discount-column", "90.00", "90.00"),
        ("status-paid", "150.00", "50.00"),
        ("balance-column", "150.00", "20.00"),
        ("xero-part-paid", "230.00", "130.00"),
        ("xero-paid", "115.00", "0.00"),
        ("xero-mixed", "229.01", "219.01"),
        ("quickbooks-aging", "3900.00", "2900.00"),
        ("quickbooks-by-customer", "114.00", "95.00"),
        ("item-total", "65.00", "65.00"),
        ("date-issued", "60.00", "60.00"),
        ("invoiced-at", "60.00", "60.00"),
        ("long-description", "60.00", "60.00"),
        ("ledger-export", "60.00", "40.00"),
    ],
)
async def test_invoices(farm, name, invoiced, owing):
    told = figures(await sample(farm, "invoices", name))
    assert (told["invoiced"], told["owed"]) == (invoiced, owing)
    assert await total(farm, "orders", "total") == invoiced
    assert await total(farm, "balances", "outstanding") == owing


async def test_an_account_name_is_not_the_payer(farm):
    await sample(farm, "invoices", "invoiced-at")
    await sample(farm, "payments", "account-name")
    assert await exported(farm, "orders", "due_date", "outstanding") == [("2026-04-01", "0.00")]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("customer-balance", {"phone": "5550100"}),
        ("zero-limit", {"credit_limit": "", "email": "cafe@example.com", "phone": "5550100"}),
        ("organization", {"address": "1 Mill Lane, Exampleton"}),
        ("address-lines", {"address": "1 Mill Lane, Exampleton"}),
        ("two-phones", {"phone": "5550100"}),
    ],
)
async def test_customers(farm, name, expected):
    await sample(farm, "customers", name)
    (customer,) = await exported(farm, "customers")
    assert {field: customer[field] for field in expected} == expected
    assert await owed(farm) == {"Corner Cafe": "120.00" if "balance" in name else "0.00"}


@pytest.fixture
async def houses(farm):
    for name in ("House 1", "House 2"):
        await farm.owner.post("/flocks", name=name, placement_date="2026-03-01", initial_count=10)


@pytest.mark.parametrize(
    ("name", "eggs", "hen_days"),
    [
        ("column-per-house", 30, 40),
        ("two-collections", 8, 10),
        ("quantity-and-hens", 12, 15),
        ("multi-day", 40, 50),
    ],
)
async def test_laying_logs(farm, houses, name, eggs, hen_days):
    told = figures(await sample(farm, "daily-entries", name, flock="House 1"))
    assert (told["eggs"], told["hen_days"]) == (eggs, hen_days)
    dates = {"date_from": "2026-03-01", "date_to": "2026-06-30"}
    report = (await farm.owner.get("/reports/production", **dates))["totals"]
    assert report["hen_day_rate"] == round(eggs / hen_days, 4)


async def test_a_grade_that_the_farm_lacks_is_named(farm, houses):
    refused = await refusal(sample(farm, "daily-entries", "column-per-grade", flock="House 1"))
    assert "Extra Large" in refused.message
