# ruff: noqa: E501
import pytest

from tests.support.farm import refusal
from tests.support.shop import Shop
from tests.transfer.books import close_books, counts, exported, load, owed, undo_last

FILES = [
    ("customers", "Id,Name,Phone,Balance,Status\n1,Ed,2,100,\n2,Flo,3,-5,Inactive\n"),
    ("products", "Name,Price,Grade,Unit,Eggs per unit,Tax rate\nHay,7,,,,\nBox,3,Blue,box,6,5%\n"),
    ("prices", "Product,Customer,From,Price\nHay,,2024-01-01,6\nHay,Ed,2024-01-01,5\n"),
    ("opening-balances", "Customer,Date,Amount\nGus,2023-12-31,9\n"),
    ("invoices", "Customer,Date,Item,Amount,Paid\nEd,2024-01-01,Straw,150,50\nHal,2024-01-02,,5,\n"),
    ("invoices", "No,Customer,Date,Amount,Paid\n6,Ed,2024-01-01,150,50\n7,Hal,2024-01-02,5,2\n"),
    ("payments", "Kind,Customer,Date,Amount\n,Ed,2024-02-01,30\n,Gus,2024-02-01,12\nRefund,Gus,2024-02-02,3\n"),
    ("daily-entries", "Flock,Date,Eggs,Deaths,Birds\nNorth,2024-01-02,80,1,90\n"),
    ("expenses", "Date,Category,Supplier,Amount,Paid\n2024-01-02,Straw,Mill,40,10\n"),
    ("breed-standard", "Breed,Week,Lay rate\nBrown,20,40-50\n"),
]  # fmt: skip
LISTS = (
    "customers products prices orders balances flocks daily-entries grades units expenses suppliers"
)


async def books(farm):
    names = [*LISTS.split(), "breed-standard"]
    paid = sum(float(amount) for (amount,) in await exported(farm, "payments", "amount"))
    found = {name: await exported(farm, name) for name in names}
    for order in found["orders"]:
        del order["reference"]  # A balance that is put back gets a new one.
    return {"paid": paid} | found


async def test_each_kind_is_undone_to_the_books_as_they_were_and_can_come_again(farm):
    await farm.owner.post("/customers", name="Ed", phone="1")
    await farm.owner.post("/products", name="Hay", price="8")
    await farm.owner.post("/flocks", name="North", placement_date="2024-01-01", initial_count=100)
    steps = []
    for kind, file in FILES:
        steps.append((await books(farm), counts(await load(farm, kind, file))))
    for before, _ in reversed(steps):
        assert (await undo_last(farm))["status"] == "undone"
        now = await books(farm)
        assert [name for name in now if now[name] != before[name]] == []
    for (kind, file), (_, first_time) in zip(FILES, steps, strict=True):
        assert counts(await load(farm, kind, file)) == first_time


@pytest.fixture
async def ed(farm):
    await load(farm, "invoices", "No,Customer,Date,Amount\n1,Ed,2024-01-01,100\n")
    return (await farm.owner.get("/customers"))["items"][0]["id"]


async def test_a_later_payment_stands_in_the_way_until_it_is_voided(farm, ed):
    shop = await Shop.open(farm)
    payment = await shop.pay(ed, "20")
    assert "Ed has paid or been credited 20.00 USD" in (await refusal(undo_last(farm))).message
    assert await owed(farm) == {"Ed": "80.00"}
    await shop.void_payment(payment)
    await undo_last(farm)
    assert await owed(farm) == {"Ed": "0.00"}


async def test_a_customer_who_has_been_used_stands_in_the_way(farm):
    await load(farm, "customers", "Name\nAl\nEd\n")
    await (await Shop.open(farm)).sell("Ed", "5")
    assert '"Ed" has been used' in (await refusal(undo_last(farm))).message
    assert len(await exported(farm, "customers")) == 2


async def test_a_field_that_was_changed_again_stands_in_the_way(farm, ed):
    await load(farm, "customers", "Name,Phone\nEd,1\n")
    await farm.owner.patch(f"/customers/{ed}", version=2, phone="2")
    assert "changed again" in (await refusal(undo_last(farm))).message


async def test_a_closed_period_stands_in_the_way(farm, ed):
    await close_books(farm, "2024-01-31")
    assert (await refusal(undo_last(farm))).code == "period_closed"


async def test_only_an_owner_undoes_and_only_once(farm, ed):
    assert (await refusal(undo_last(farm, await farm.client("manager")))).code == "forbidden"
    undone = await undo_last(farm)
    again = await refusal(farm.owner.post(f"/past-imports/{undone['id']}/undo"))
    assert "undone already" in again.message
