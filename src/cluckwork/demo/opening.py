"""The sample farm before its first recorded egg."""

from dataclasses import replace
from datetime import date, timedelta

from cluckwork.commerce.customers import NewCustomer, customers
from cluckwork.commerce.payments import opening
from cluckwork.commerce.products import NewProduct, products
from cluckwork.commerce.tax_rates import NewTaxRate, tax_rates
from cluckwork.core.access import Role
from cluckwork.core.context import Context
from cluckwork.core.transaction import transaction
from cluckwork.costs.cash import recording as cash
from cluckwork.costs.suppliers import NewSupplier, suppliers
from cluckwork.db.database import Database
from cluckwork.demo import cast, laying
from cluckwork.identity import farms, users
from cluckwork.oversight.farm import NewFarm, open_farm
from cluckwork.production.flocks import NewFlock, flocks
from cluckwork.production.insights import standards
from cluckwork.production.supplies.catalogue import NewPack, NewSupply, supplies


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
    version = (await farms.get(ctx)).version
    letterhead = farms.FarmPatch(
        version=version, address=cast.ADDRESS, tax_number="00-0000000", how_to_pay=cast.HOW_TO_PAY
    )
    await farms.update(ctx, letterhead)
    today = ctx.farm.today()
    await _add_products(ctx)
    await _add_customers(ctx)
    await _add_flocks(ctx, today)
    await _add_suppliers(ctx)
    await _bring_forward(ctx, today - timedelta(cast.HISTORY_DAYS + 1))
    return today


async def _add_products(ctx: Context) -> None:
    for grade, (price, _) in cast.TRAY_PRICES.items():
        product = NewProduct(name=f"{grade} eggs", price=price, grade=grade, unit="tray")
        await products.create(ctx, product)
    tax = await tax_rates.create(ctx, NewTaxRate(name="Sales tax", percent="6.25"))
    manure = NewProduct(name=cast.MANURE, price="4.00", unit="bag", tax_rate=tax.id)
    await products.create(ctx, manure)
    await products.create(ctx, NewProduct(name=cast.HENS, price="1.50"))


async def _add_customers(ctx: Context) -> None:
    for number, buyer in enumerate(cast.BUYERS, 101):
        route, stop = cast.STOPS.get(buyer.name, (None, None))
        customer = NewCustomer(
            name=buyer.name,
            phone=f"312-555-0{number}",
            address=f"{number} Main Street\nFairmeadow, IL 60000",
            route=route,
            stop=stop,
            payment_terms_days=buyer.terms_days,
            credit_limit=buyer.credit_limit,
        )
        await customers.create(ctx, customer)


async def _add_flocks(ctx: Context, today: date) -> None:
    async with transaction(ctx) as tx:
        await standards.store(tx, cast.BREED, laying.standard())
    for flock in cast.FLOCKS:
        placed = today + timedelta(flock.placed)
        new = NewFlock(
            name=flock.name,
            house=flock.house,
            breed=cast.BREED,
            hatch_date=placed - timedelta(cast.DAYS_OLD_WHEN_HOUSED),
            placement_date=placed,
            initial_count=flock.birds,
        )
        await flocks.create(ctx, new)


async def _add_suppliers(ctx: Context) -> None:
    for number, (name, terms) in enumerate(cast.SUPPLIER_TERMS_DAYS.items(), 151):
        supplier = NewSupplier(name=name, phone=f"312-555-0{number}", payment_terms_days=terms)
        await suppliers.create(ctx, supplier)
    bag = NewPack(name="bag", size=cast.KG_A_BAG)
    await supplies.create(ctx, NewSupply(name=cast.FEED, kind="feed", unit="kg", packs=[bag]))


async def _bring_forward(ctx: Context, eve: date) -> None:
    """What the paper books said on the evening before these began."""
    debts = [
        opening.NewOpeningBalance(customer=name, amount=amount, date=eve)
        for name, amount in cast.OLD_DEBTS.items()
    ]
    await opening.record(ctx, opening.NewOpeningBalances(items=debts))
    for account, amount in {"cash": 300, "bank": 15_000}.items():
        count = cash.NewCashMovement(kind="count", account=account, amount=amount, date=eve)
        await cash.record(ctx, count)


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
