"""The sample farm before its first recorded egg."""

from dataclasses import replace
from datetime import date, timedelta

from cluckwork.commerce.customers import NewCustomer, customers
from cluckwork.commerce.products import NewProduct, products
from cluckwork.core.access import Role
from cluckwork.core.context import Context
from cluckwork.db.database import Database
from cluckwork.demo import cast
from cluckwork.identity import farms, users
from cluckwork.oversight.farm import NewFarm, open_farm
from cluckwork.production.flocks import NewFlock, flocks


async def open_books(db: Database, password: str) -> date:
    """Returns the farm's today, from which the cast's days are counted."""
    farm = NewFarm(
        code=cast.CODE,
        name=cast.NAME,
        currency=cast.CURRENCY,
        timezone=cast.TIMEZONE,
        owner=cast.email_of("owner"),
        owner_name=cast.STAFF["owner"],
        password=password,
    )
    await open_farm(db, farm)
    ctx = await farms.operate(db, cast.CODE)
    for role, name in cast.STAFF.items():
        if role != "owner":
            user = users.NewUser(email=cast.email_of(role), role=role, name=name, password=password)
            await users.create(ctx, user)
    for grade, price in cast.TRAY_PRICES.items():
        product = NewProduct(name=f"{grade} eggs", price=price, grade=grade, unit="tray")
        await products.create(ctx, product)
    await products.create(ctx, NewProduct(name="Bagged manure", price="4.00"))
    for number, buyer in enumerate(cast.BUYERS, 101):
        customer = NewCustomer(
            name=buyer.name,
            phone=f"312-555-0{number}",
            payment_terms_days=buyer.terms_days,
            credit_limit=buyer.credit_limit,
        )
        await customers.create(ctx, customer)
    today = ctx.farm.today()
    for flock in cast.FLOCKS:
        placed = today + timedelta(flock.placed)
        await flocks.create(
            ctx,
            NewFlock(
                name=flock.name, breed=flock.breed, placement_date=placed, initial_count=flock.birds
            ),
        )
    return today


async def staff_of(db: Database) -> dict[Role, Context]:
    """A context for each member of staff, so that the audit trail names who did what."""
    ctx = await farms.operate(db, cast.CODE)
    ids = {user.email: user.id for user in await users.list_all(ctx)}
    return {
        role: replace(
            ctx, caller=replace(ctx.caller, user_id=ids[cast.email_of(role)], name=name, role=role)
        )
        for role, name in cast.STAFF.items()
    }
