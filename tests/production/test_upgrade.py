"""Version 0.1.0 kept only movements, in ways that dated stock would never write."""

from datetime import timedelta

from alembic import command
from alembic.config import Config

from cluckwork.core import clock
from cluckwork.core.transaction import transaction
from cluckwork.db.migrate import migrate
from cluckwork.db.revisions import sqlalchemy_transaction
from cluckwork.db.scripts import SCRIPTS
from cluckwork.identity import farms
from cluckwork.production import checks
from cluckwork.production.stock import changing, levels
from tests.support.database import empty_database
from tests.support.postgres import connected
from tests.support.server import serving

START = clock.now().date() - timedelta(10)
# Each grade's one lot, with its movements as they were typed: a kind, a day and a change.
LOTS = {
    "Counted": [("opening", 0, 100), ("breakage", 1, -10), ("recount", 4, -20)],
    "Counted late": [("opening", 0, 300), ("own_use", 6, -200), ("recount", 4, 190)],
    "Found after use": [("opening", 0, 100), ("recount", 4, 30), ("own_use", 1, -120)],
}


def to_first_revision(connection):
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS))
    command.upgrade(config, "0001")


async def write_old_book(postgres):
    farm = clock.new_id()

    async def insert(table, **row):
        places = ", ".join(f"${at + 1}" for at in range(len(row)))
        names = ", ".join(row)
        await postgres.execute(f"INSERT INTO {table} ({names}) VALUES ({places})", *row.values())

    money = {"currency": "USD", "currency_digits": 2}
    await insert("farms", id=farm, code="old", name="Old", timezone="UTC", locale="en", **money)
    for name, movements in LOTS.items():
        grade, lot, eggs = clock.new_id(), clock.new_id(), sum(each[2] for each in movements)
        await insert("grades", farm_id=farm, id=grade, name=name, name_key=name.lower())
        await insert("stock_levels", farm_id=farm, grade_id=grade, available=eggs)
        held = {"source": "opening", "laid_on": START, "quantity": eggs, "withheld": False}
        await insert("egg_lots", farm_id=farm, id=lot, grade_id=grade, **held)
        for kind, day, change in movements:
            moved = {"kind": kind, "movement_date": START + timedelta(day), "change": change}
            await insert("stock_movements", farm_id=farm, id=clock.new_id(), lot_id=lot, **moved)


async def test_an_old_book_keeps_its_stock_and_takes_late_records(postgres_url):
    async with empty_database(postgres_url) as url:
        async with sqlalchemy_transaction(url) as connection:
            await connection.run_sync(to_first_revision)
        async with connected(url) as postgres:
            await write_old_book(postgres)
        await migrate(url)

        async with serving(url) as server:
            ctx = await farms.operate(server.db, "old")

            async def checked_stock():
                async with transaction(ctx) as tx:
                    assert await checks.differences(tx) == []
                stock = await levels.read(ctx, levels.StockQuery())
                return [grade.available for grade in stock.items]

            assert await checked_stock() == [70, 290, 10]
            for grade in LOTS:
                late = changing.NewStockChange(kind="breakage", grade=grade, quantity=5, date=START)
                await changing.record(ctx, late)
            assert await checked_stock() == [70, 290, 5]
