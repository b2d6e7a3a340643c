"""A day on the sample farm: the eggs come in, the orders go out, and some people pay."""

from collections.abc import Awaitable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from cluckwork.commerce import recalls
from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.orders.lines import SoldLine
from cluckwork.commerce.payments import credit_notes, receiving
from cluckwork.commerce.sales.confirming import PaidNow
from cluckwork.commerce.sales.selling import NewSale, record_sale
from cluckwork.core.access import Role
from cluckwork.core.context import Context
from cluckwork.core.errors import Refusal
from cluckwork.demo import cast, laying
from cluckwork.demo.cast import Buyer
from cluckwork.production import withdrawals
from cluckwork.production.entries import recording
from cluckwork.production.flocks import FlockPatch, flocks
from cluckwork.production.stock import levels

EGGS_A_TRAY = 30
KEPT_FROM_WHOLESALE = 0.5


class Day:
    def __init__(self, staff: dict[Role, Context], first_run: date, day: date) -> None:
        self._staff, self._day = staff, day
        self._number = (day - first_run).days
        self._chance = Random(self._number)

    async def live(self) -> None:
        for step in self._steps():
            try:
                await step
            except Refusal:
                # Since the first run a visitor may have recorded the day, or renamed something.
                if self._number < 0:
                    raise

    def _steps(self) -> Iterator[Awaitable[object]]:
        number, weekday = self._number, self._day.weekday()
        if number == -4:
            yield self._treat("House 2")
        for flock in cast.FLOCKS:
            if flock.placed <= number <= (flock.depleted or number):
                entry = laying.entry(flock, self._day, number - flock.placed, self._chance)
                yield recording.record(self._staff["worker"], entry)
            if number == flock.depleted:
                yield self._deplete(flock.name)
        for buyer in cast.BUYERS:
            if weekday in buyer.weekdays and number <= (buyer.last_order or number):
                yield self._sell(buyer)
            on_account = buyer.terms_days and number <= (buyer.last_payment or number)
            if on_account and weekday == buyer.weekdays[0]:
                yield self._collect(buyer)
        if number == -12:
            yield self._credit_breakage("Sunrise Bakery")
        if number == -1:
            yield self._take_pre_order("Lakeview Hotel")

    async def _sell(self, buyer: Buyer) -> None:
        ctx = self._staff["sales" if buyer.trays else "manager"]
        lines = []
        for grade in (await levels.read(ctx, levels.StockQuery())).items:
            in_stock = grade.available // EGGS_A_TRAY
            usual = buyer.trays.get(grade.grade, 0) * self._chance.uniform(0.8, 1.2)
            wanted = usual if buyer.trays else in_stock * (1 - KEPT_FROM_WHOLESALE)
            if trays := min(in_stock, round(wanted)):
                lines.append(SoldLine(product=f"{grade.grade} eggs", quantity=trays))
        if lines:
            sale = NewSale(
                customer=buyer.name,
                lines=lines,
                order_date=self._day,
                confirm=True,
                discount_percent=None if buyer.trays else cast.WHOLESALE_DISCOUNT_PERCENT,
                discount_reason=None if buyer.trays else "volume",
                payment=None if buyer.terms_days else PaidNow(method=buyer.method),
            )
            await record_sale(ctx, sale)

    async def _collect(self, buyer: Buyer) -> None:
        ctx = self._staff["sales"]
        unpaid = await orders.page(ctx, orders.OrderQuery(customer=buyer.name, unpaid=True))
        # They come once a week, so the punctual pay what falls due before their next visit.
        due_by = self._day + timedelta(6 - buyer.days_late)
        amount = sum(
            Decimal(order.outstanding.amount)
            for order in unpaid.items
            if order.outstanding and order.due_date <= due_by
        )
        if amount:
            payment = receiving.CustomerPaymentInput(
                amount=amount, method=buyer.method, payment_date=self._day
            )
            await receiving.pay(ctx, payment, customer=buyer.name)

    async def _treat(self, flock: str) -> None:
        treatment = withdrawals.NewWithdrawal(
            date_from=self._day, date_to=self._day + timedelta(7), medicine="Wormer"
        )
        await recalls.record_withdrawal(self._staff["worker"], flock, treatment)

    async def _deplete(self, flock: str) -> None:
        ctx = self._staff["manager"]
        version = (await flocks.move(ctx, flock, "depleted")).version
        await flocks.update(ctx, flock, FlockPatch(version=version, depleted_on=self._day))

    async def _credit_breakage(self, customer: str) -> None:
        note = credit_notes.NewCreditNote(
            lines=[SoldLine(product="Large eggs", quantity=2)],
            payment_date=self._day,
            reason="Two trays broke in the van.",
        )
        await credit_notes.issue(self._staff["manager"], customer, note)

    async def _take_pre_order(self, customer: str) -> None:
        draft = NewSale(
            customer=customer,
            lines=[SoldLine(product="Large eggs", quantity=20)],
            order_date=self._day + timedelta(4),
            note="For a wedding breakfast.",
        )
        await record_sale(self._staff["sales"], draft)
