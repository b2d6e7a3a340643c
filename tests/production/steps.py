"""Short ways to put birds, eggs and sales on a test farm."""

from uuid import UUID

from cluckwork.oversight.verification import verify
from cluckwork.production.assignments import assign_flocks


async def place(farm, name="House 1", birds=1000, days_ago=60):
    return await farm.owner.post(
        "/flocks", name=name, placement_date=farm.day(-days_ago), initial_count=birds
    )


def graded(eggs, grade="Large", unit=None):
    return [{"grade_id": grade, "quantity": eggs, "unit": unit}]


async def lay(farm, flock, eggs, days_ago=0, grade="Large", **more):
    fields = {"date": farm.day(-days_ago), "grades": graded(eggs, grade), "submit": True} | more
    return await farm.owner.post("/daily-entries", flock_id=flock["id"], **fields)


async def withdraw(farm, flock, first=0, last=0):
    """A withdrawal between two days, each counted from today."""
    return await farm.owner.post(
        f"/flocks/{flock['id']}/withdrawals", date_from=farm.day(first), date_to=farm.day(last)
    )


async def open_shop(farm, customers=("Ana",), grades=("Large", "Small")):
    """Customers, and for each grade a product of its name that is sold by the egg."""
    for grade in grades:
        await farm.owner.post("/products", name=grade, grade_id=grade, unit="egg", price="0.25")
    for name in customers:
        await farm.owner.post("/customers", name=name)


async def sell(farm, eggs, customer="Ana", **more):
    """Confirm an order for a number of Large eggs, or for a mapping of grades to eggs."""
    by_grade = eggs if isinstance(eggs, dict) else {"Large": eggs}
    lines = [{"product_id": grade, "quantity": count} for grade, count in by_grade.items()]
    return await farm.owner.post(
        "/sales", customer_id=customer, lines=lines, **{"confirm": True} | more
    )


async def void(farm, path, record):
    return await farm.owner.post(f"{path}/{record['id']}/void", reason="A mistake")


async def correct(farm, entry, **counts):
    path = f"/daily-entries/{entry['id']}/correct"
    return await farm.owner.post(path, version=entry["version"], reason="Miscounted", **counts)


async def stock(farm, grade="Large"):
    """The grade's available and withheld eggs."""
    return pick(await level(farm, grade), "available", "withheld")


async def level(farm, grade="Large"):
    (row,) = [row for row in (await farm.owner.get("/stock"))["items"] if row["grade"] == grade]
    return row


async def buy(farm, eggs, days_ago=0, **more):
    fields = {"grade_id": "Large", "quantity": eggs, "laid_on": farm.day(-days_ago)}
    return await farm.owner.post("/stock/lots", **fields | more)


async def recount(farm, lot, eggs, days_ago=0):
    count = {"kind": "recount", "quantity": eggs, "date": farm.day(-days_ago), "reason": "Counted"}
    return await farm.owner.post(f"/stock/lots/{lot['id']}/movements", **count)


async def change(farm, kind, quantity, grade="Large", **more):
    fields = {"kind": kind, "grade_id": grade, "quantity": quantity}
    return await farm.owner.post("/stock/changes", **fields | more)


async def lots(farm, **filters):
    return (await farm.owner.get("/stock/lots", **{"status": "any"} | filters))["items"]


async def live_birds(farm, flock):
    return (await farm.owner.get(f"/flocks/{flock['id']}"))["live_birds"]


async def worker_of(farm, *flocks):
    worker = await farm.client("worker")
    await assign_flocks(farm.ctx, worker.email, [UUID(flock["id"]) for flock in flocks])
    return worker


async def differences(farm):
    return await verify(farm.ctx)


def pick(record, *names):
    return tuple(record[name] for name in names)
