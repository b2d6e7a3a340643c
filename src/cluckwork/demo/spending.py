"""The day's costs, the cash box and the month's end."""

import math
from decimal import Decimal

from cluckwork.costs import store_report
from cluckwork.costs.cash import position
from cluckwork.costs.cash import recording as cash
from cluckwork.costs.expenses import recording
from cluckwork.costs.expenses import records as expenses
from cluckwork.costs.expenses.recording import NewExpense, NewLine
from cluckwork.costs.supplier_payments import paying
from cluckwork.demo import cast, hens, laying
from cluckwork.demo.day import Day, Steps
from cluckwork.oversight import closed_periods

FIRST_DAY = -cast.HISTORY_DAYS
FEED_DAYS_KEPT = 18
DOLLARS_A_BAG, DOLLARS_A_PULLET, MONTHS_IN_LAY = 13, 9, 16
CASH_KEPT, BANK_KEPT, MONTHLY_DRAWING = 300, 10_000, 1800
CLOSING_DAY = 10

# The category, the days between two, the usual dollars, and how it is paid.
RUNNING_COSTS = [
    ("Wages", 14, 1760, "bank_transfer"),
    ("Transport", 14, 120, "cash"),
    ("Packaging", 30, 310, "card"),
    ("Utilities", 30, 420, "bank_transfer"),
    ("Repairs", 60, 260, "card"),
]


def steps(day: Day) -> Steps:
    ctx = day.staff["manager"]
    for flock in cast.FLOCKS:
        if day.number == max(flock.placed, FIRST_DAY) and not flock.depleted:
            yield _buy_pullets(day, flock)
    if day.every(7, starting=FIRST_DAY):
        yield _buy_feed(day)
        yield _pay_bills(day)
    for later, (category, days, usual, method) in enumerate(RUNNING_COSTS, 4):
        if day.every(days, starting=FIRST_DAY + later):
            spent = usual * (1 if category == "Wages" else day.chance.uniform(0.85, 1.15))
            cost = NewExpense(
                category=category, amount=f"{spent:.2f}", date=day.date, paid_by=method
            )
            yield recording.record(ctx, cost)
    if flock_name := hens.TREATED.get(day.number):
        visit = NewExpense(
            category="Health", supplier=cast.VET, amount=185, date=day.date, flock=flock_name
        )
        yield recording.record(ctx, visit)


def cashing_up(day: Day) -> Steps:
    if day.every(14, starting=FIRST_DAY + 10):
        yield _count_and_bank(day)
    if day.date.day == CLOSING_DAY and day.number > FIRST_DAY + CLOSING_DAY:
        yield _draw(day)
        last_month = closed_periods.Closing(through=day.plus(-CLOSING_DAY))
        yield closed_periods.close(day.staff["owner"], last_month)


async def _buy_pullets(day: Day, flock: cast.Flock) -> None:
    pullets = NewExpense(
        category="Birds",
        supplier=cast.HATCHERY,
        amount=flock.birds * DOLLARS_A_PULLET,
        date=day.plus(flock.placed - day.number),
        paid_by="bank_transfer",
        flock=flock.name,
        spread_months=MONTHS_IN_LAY,
    )
    await recording.record(day.staff["owner"], pullets)


async def _buy_feed(day: Day) -> None:
    ctx = day.staff["manager"]
    birds = sum(flock.birds for flock in cast.FLOCKS if flock.is_housed(day.number))
    store = await store_report.read(ctx, store_report.StoreQuery(supply=cast.FEED))
    lacking = birds * laying.FEED_KG_A_BIRD * FEED_DAYS_KEPT - float(store.items[0].on_hand)
    if (bags := math.ceil(lacking / cast.KG_A_BAG)) > 0:
        price = Decimal(f"{DOLLARS_A_BAG * day.chance.uniform(0.96, 1.04):.2f}")
        line = NewLine(supply=cast.FEED, quantity=bags, unit="bag", amount=bags * price)
        bill = NewExpense(
            supplier=cast.MILL, lines=[line], date=day.date, reference=f"VM-{day.date:%y%m%d}"
        )
        await recording.record(ctx, bill)


async def _pay_bills(day: Day) -> None:
    ctx = day.staff["manager"]
    for bill in (await expenses.page(ctx, expenses.ExpenseQuery(due_by=day.plus(3)))).items:
        payment = paying.NewSupplierPayment(
            expense=bill.id, amount=bill.outstanding.amount, method="bank_transfer", date=day.date
        )
        await paying.pay(ctx, payment)


async def _count_and_bank(day: Day) -> None:
    ctx = day.staff["manager"]
    expected = await _balance(day, "cash")
    if (banked := int(expected) - CASH_KEPT) > 0:
        await cash.record(ctx, cash.NewCashMovement(kind="transfer", amount=banked, date=day.date))
        found = expected - banked - day.chance.choice([0, 0, 0, 2])
        await cash.record(ctx, cash.NewCashMovement(kind="count", amount=found, date=day.date))


async def _draw(day: Day) -> None:
    if await _balance(day, "bank") - MONTHLY_DRAWING > BANK_KEPT:
        drawing = cash.NewCashMovement(
            kind="drawing", account="bank", amount=MONTHLY_DRAWING, date=day.date
        )
        await cash.record(day.staff["owner"], drawing)


async def _balance(day: Day, account: str) -> Decimal:
    query = position.CashQuery(account=account, date=day.date)
    return Decimal((await position.read(day.staff["manager"], query)).items[0].balance.amount)
