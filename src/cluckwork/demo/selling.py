"""The day's orders, deliveries and sales at the gate."""

from typing import get_args

from cluckwork.commerce import price_list
from cluckwork.commerce.deliveries import delivering, drafting, rounds, standing
from cluckwork.commerce.deliveries.recurrence import WeekdayName
from cluckwork.commerce.orders.lines import SoldLine
from cluckwork.commerce.sales.confirming import PaidNow
from cluckwork.commerce.sales.selling import NewSale, record_sale
from cluckwork.demo import cast
from cluckwork.demo.cast import Buyer
from cluckwork.demo.day import Day, Steps
from cluckwork.production.stock import levels

EGGS_A_TRAY, TRAYS_A_CRATE = 30, 6
KEPT_FROM_WHOLESALE = 0.55
ROUNDS_BEGIN = -14  # Earlier deliveries were entered as plain sales.
NO_SURPLUS = range(-7, 4)  # So that the rounds have enough while a flock's eggs are withheld.


def steps(day: Day) -> Steps:
    if day.number == cast.PRICE_RISE:
        yield _raise_prices(day)
    days_ago = (day.staff["sales"].farm.today() - day.date).days
    drafted = day.number >= 0 and days_ago <= drafting.MAX_DAYS_CAUGHT_UP
    if drafted:
        yield _deliver_all(day)
    for buyer in cast.BUYERS:
        buying = buyer.first_order <= day.number <= (buyer.last_order or day.number)
        on_a_round = buyer.name in cast.STOPS and day.number >= ROUNDS_BEGIN
        if not buying or day.weekday not in buyer.weekdays or (on_a_round and drafted):
            continue
        if buyer.trays or day.number not in NO_SURPLUS:
            yield _sell(day, buyer, as_draft=on_a_round)
        if on_a_round:
            yield _deliver_all(day)
    if day.weekday == cast.SAT:
        yield _sell_at_the_gate(day)
    if day.number == -1:
        yield _take_pre_order(day, "Lakeview Hotel")
        yield _agree_standing_orders(day)


async def _trays_in_stock(day: Day) -> dict[str, int]:
    # Stock is read as of the real today, by when a past day's eggs are out of date.
    stock = await levels.read(day.staff["sales"], levels.StockQuery())
    return {each.grade: (each.available + each.expired) // EGGS_A_TRAY for each in stock.items}


async def _sell(day: Day, buyer: Buyer, as_draft: bool) -> None:
    lines = []
    for grade, in_stock in (await _trays_in_stock(day)).items():
        usual = buyer.trays.get(grade, 0) * day.chance.uniform(0.8, 1.2)
        wanted = usual if buyer.trays else in_stock * (1 - KEPT_FROM_WHOLESALE)
        if trays := min(in_stock, round(wanted)):
            lines.append(SoldLine(product=f"{grade} eggs", quantity=trays))
    if not lines:
        return
    discounted = not buyer.trays and day.number < cast.PRICE_RISE
    sale = NewSale(
        customer=buyer.name,
        lines=lines,
        order_date=day.date,
        confirm=not as_draft,
        discount_percent=cast.WHOLESALE_DISCOUNT_PERCENT if discounted else None,
        discount_reason="volume" if discounted else None,
        payment=None if buyer.terms_days else PaidNow(method=buyer.method, payment_date=day.date),
    )
    await record_sale(day.staff["manager" if discounted else "sales"], sale)


async def _deliver_all(day: Day) -> None:
    """The driver hands over as much of each draft as there is, and brings the empties back."""
    driver = day.staff["worker"]
    for stop in (await rounds.read(driver, rounds.RoundQuery(date=day.date))).items:
        in_stock = await _trays_in_stock(day)
        trays = {
            line.product: min(line.quantity, in_stock.get(line.product.removesuffix(" eggs"), 0))
            for line in stop.lines
        }
        delivery = delivering.NewDelivery(
            order=stop.id,
            date=day.date,
            lines=[delivering.HandedOver(product=name, quantity=n) for name, n in trays.items()],
            crates_out=-(-int(sum(trays.values())) // TRAYS_A_CRATE),
            crates_back=stop.crates_held,
        )
        await delivering.record(driver, delivery)


async def _sell_at_the_gate(day: Day) -> None:
    lines = [SoldLine(product=cast.MANURE, quantity=day.chance.randint(2, 8))]
    if (await _trays_in_stock(day)).get("Medium", 0) >= 2:
        lines.append(SoldLine(product="Medium eggs", quantity=2))
    paid = PaidNow(method="cash", payment_date=day.date)
    sale = NewSale(lines=lines, order_date=day.date, confirm=True, payment=paid)
    await record_sale(day.staff["sales"], sale)


async def _raise_prices(day: Day) -> None:
    everyone = {grade: price for grade, (_, price) in cast.TRAY_PRICES.items()}
    items = [
        price_list.NewPrice(product=f"{grade} eggs", price=price, date_from=day.date, customer=name)
        for name, prices in [(None, everyone), *cast.OWN_PRICES.items()]
        for grade, price in prices.items()
    ]
    await price_list.save(day.staff["owner"], price_list.NewPrices(items=items))


async def _take_pre_order(day: Day, customer: str) -> None:
    draft = NewSale(
        customer=customer,
        lines=[SoldLine(product="Large eggs", quantity=20)],
        order_date=day.plus(4),
        note="For a wedding breakfast.",
    )
    await record_sale(day.staff["sales"], draft)


async def _agree_standing_orders(day: Day) -> None:
    items = [
        standing.StandingItem(
            customer=buyer.name,
            lines=[{"product": f"{grade} eggs", "quantity": n} for grade, n in buyer.trays.items()],
            weekdays=[get_args(WeekdayName)[weekday] for weekday in buyer.weekdays],
            date_from=day.plus(1),
        )
        for buyer in cast.BUYERS
        if buyer.name in cast.STOPS
    ]
    await standing.save(day.staff["sales"], standing.StandingItems(items=items))
