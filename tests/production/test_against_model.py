"""The same dated records, typed in any order and with any slips mended, give the paper's stock."""

from collections import Counter, deque
from datetime import date
from random import Random
from uuid import UUID, uuid4

import pytest

from cluckwork.core.transaction import transaction
from cluckwork.production.stock import drawing
from tests.production import model
from tests.production.steps import (
    correct,
    differences,
    graded,
    lots,
    open_shop,
    place,
    sell,
    void,
    withdraw,
)
from tests.support.farm import Refused

MOVEMENTS = """
    SELECT g.name, l.laid_on, f.name, m.movement_date, m.change FROM stock_movements m
    JOIN egg_lots l ON l.farm_id = m.farm_id AND l.id = m.lot_id
    LEFT JOIN grades g ON g.farm_id = l.farm_id AND g.id = l.grade_id
    LEFT JOIN flocks f ON f.farm_id = l.farm_id AND f.id = l.flock_id WHERE m.farm_id = :farm
"""


class NotYet(Exception):
    pass


class Clerk:
    """Types records in, sometimes wrongly. What does not fit yet goes to the back of the pile."""

    def __init__(self, farm, random):
        self.farm, self.post, self.random = farm, farm.owner.post, random
        self.pile, self.orders, self.returns, self.stalls = deque(), {}, {}, 0

    def date(self, day):
        return self.farm.day(day - model.DAYS)

    async def work_through(self, records):
        self.pile += [(getattr(self, each["kind"]), each) for each in records]
        put_back = 0
        while self.pile:
            do, record = self.pile.popleft()
            try:
                await do(record)
                put_back = 0
            except (Refused, NotYet) as refused:
                if isinstance(refused, Refused):
                    assert refused.status in (409, 422), refused
                self.pile.append((do, record))
                put_back += 1
                if put_back > len(self.pile):
                    await self.make_room()
                    put_back = 0

    async def make_room(self):
        """A sale may rely on eggs that came back from an earlier one, which is not typed yet."""
        self.stalls += 1
        assert self.stalls < 5, f"These never fit: {self.pile}"
        for _, record in sorted(self.orders.values(), key=lambda each: -each[1]["day"]):
            if record["day"] < min(each["day"] for _, each in self.pile):
                break
            await void(self.farm, "/sales", self.orders.pop(id(record))[0])
            self.pile.append((self.sale, record))
            if back := self.returns.pop(id(record), None):
                self.pile.append((self.returned, back))
        self.pile = deque(sorted(self.pile, key=lambda each: each[1]["day"]))

    def later(self, do, record):
        self.pile.insert(self.random.randint(0, len(self.pile)), (do, record))

    async def entry(self, record):
        mistyped = None not in record["eggs"] and self.random.random() < 0.3
        given = self.counts(record, self.random.choice([-15, 40]) if mistyped else 0)
        fields = {"flock_id": record["flock"], "date": self.date(record["day"]), "submit": True}
        entry = await self.post("/daily-entries", **fields, **given)
        if mistyped:
            self.later(lambda _: correct(self.farm, entry, **self.counts(record)), record)

    def counts(self, record, slip=0):
        eggs = record["eggs"]
        if None in eggs:
            return {"ungraded": [{"quantity": eggs[None]}], "cracked": record["cracked"]}
        lines = [line for grade in eggs for line in graded(eggs[grade] + slip, grade)]
        return {"grades": lines, "cracked": record["cracked"]}

    async def grading(self, record):
        days = {"date": self.date(record["day"]), "laid_on": self.date(record["laid"])}
        lines = graded(record["eggs"], record["grade"])
        await self.post("/gradings", flock_id=record["flock"], grades=lines, cracked=1, **days)

    async def purchase(self, record):
        eggs = {"grade_id": record["grade"], "quantity": record["eggs"]}
        await self.post("/stock/lots", source="purchase", laid_on=self.date(record["day"]), **eggs)

    async def sale(self, record):
        eggs, day = {record["grade"]: record["eggs"]}, self.date(record["day"])
        order = await sell(self.farm, eggs, order_date=day)
        if self.random.random() < 0.2:
            self.later(lambda _: self.retype(order, record), record)
        else:
            self.orders[id(record)] = order, record

    async def retype(self, order, record):
        await void(self.farm, "/sales", order)
        self.later(self.sale, record)

    async def change(self, record):
        eggs = {"grade_id": record["grade"], "quantity": record["eggs"]}
        await self.post(
            "/stock/changes", kind=record["kind"], date=self.date(record["day"]), **eggs
        )

    breakage = disposal = recount = change

    async def lot_count(self, record):
        laid = self.date(record["laid"])
        which = {"grade_id": record["grade"], "flock_id": record["flock"]}
        if not (found := await lots(self.farm, date_from=laid, date_to=laid, **which)):
            raise NotYet
        count = {"kind": "recount", "quantity": record["eggs"], "date": self.date(record["day"])}
        await self.post(f"/stock/lots/{found[0]['id']}/movements", reason="Counted", **count)

    async def returned(self, record):
        if id(record["sale"]) not in self.orders:
            raise NotYet
        order, _ = self.orders[id(record["sale"])]
        self.returns[id(record["sale"])] = record
        (line,) = order["lines"]
        day = date.fromisoformat(self.date(record["day"]))
        eggs = {UUID(line["grade_id"]): record["sale"]["eggs"]}
        async with transaction(self.farm.ctx) as tx:
            await drawing.take_back(tx, uuid4(), UUID(order["id"]), day, eggs)


async def closing_stock(farm):
    first = farm.ctx.farm.today().toordinal() - model.DAYS
    days = [Counter() for _ in range(model.DAYS)]
    async with transaction(farm.ctx) as tx:
        for grade, laid_on, flock, moved_on, change in await tx.all(MOVEMENTS):
            for held in days[moved_on.toordinal() - first :]:
                held[grade, laid_on.toordinal() - first, flock or model.NO_FLOCK] += change
    return [{lot: eggs for lot, eggs in held.items() if eggs} for held in days]


@pytest.mark.parametrize("order", ["by date", "backwards", "shuffled"])
@pytest.mark.parametrize("seed", range(3))
async def test_the_order_of_entry_changes_no_stock_on_any_day(farm, seed, order):
    paper = model.story(Random(seed))
    await open_shop(farm)
    version = (await farm.owner.get("/farm"))["version"]
    await farm.owner.patch("/farm", shelf_life_days=model.SHELF_LIFE, version=version)
    houses = {name: await place(farm, name) for name in model.FLOCKS}
    treated, days = model.TREATED
    await withdraw(farm, houses[treated], days[0] - model.DAYS, days[-1] - model.DAYS)

    random, records = Random(seed), list(paper.records)
    if order != "by date":
        records.reverse() if order == "backwards" else random.shuffle(records)
    await Clerk(farm, random).work_through(records)

    for day, held in enumerate(await closing_stock(farm)):
        assert held == paper.closing[day], f"on day {day}"
    await assert_today_agrees(farm, paper)
    assert await differences(farm) == []


async def assert_today_agrees(farm, paper):
    stock = await farm.owner.get("/stock")
    for row in stock["items"]:
        fresh, clean = paper.of(row["grade"], model.DAYS), paper.of(row["grade"])
        every = [lot for lot in paper.lots if lot[0] == row["grade"]]
        assert row["available"] == paper.eggs(fresh)
        assert row["expired"] == paper.eggs(clean) - paper.eggs(fresh)
        assert row["withheld"] == paper.eggs(every) - paper.eggs(clean)
    since = {"date_from": farm.day(-model.DAYS), "group_by": "grade"}
    report = await farm.owner.get("/reports/production", **since)
    in_grades = sum(row["eggs"] for row in report["items"])
    assert (report["totals"]["eggs"], report["totals"]["losses"]) == (paper.laid, paper.lost)
    assert paper.laid == stock["ungraded"] + in_grades + paper.lost
