"""The day's money from customers, and the ways in which it fails to come."""

from decimal import Decimal

from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.payments import credit_notes, moves, receiving, takings, write_offs
from cluckwork.demo import cast
from cluckwork.demo.cast import Buyer
from cluckwork.demo.day import Day, Steps


def steps(day: Day) -> Steps:
    if day.number == -200:
        debt = write_offs.NewWriteOff(payment_date=day.date, reason="The deli has closed down.")
        yield write_offs.issue(day.staff["owner"], "Miller's Deli", debt)
    if day.number == -60:
        yield _return_last_check(day, "Oak Street Grocer")
    if day.number == -12:
        yield _credit_breakage(day, "Sunrise Bakery")
    for buyer in cast.BUYERS:
        paying = buyer.first_order < day.number <= (buyer.last_payment or day.number)
        if paying and buyer.terms_days and day.weekday == buyer.weekdays[0]:
            yield _collect(day, buyer)


async def _collect(day: Day, buyer: Buyer) -> None:
    ctx = day.staff["sales"]
    unpaid = await orders.page(ctx, orders.OrderQuery(customer=buyer.name, unpaid=True))
    # They come once a week, so the punctual pay what falls due before their next visit.
    due_by = day.plus(6 - buyer.days_late)
    amount = sum(
        Decimal(order.outstanding.amount)
        for order in unpaid.items
        if order.outstanding and order.due_date <= due_by
    )
    if amount:
        payment = receiving.CustomerPaymentInput(
            amount=amount, method=buyer.method, payment_date=day.date
        )
        await receiving.pay(ctx, payment, customer=buyer.name)


async def _return_last_check(day: Day, customer: str) -> None:
    ctx = day.staff["manager"]
    last = (await takings.page(ctx, takings.PaymentQuery(customer=customer, limit=1))).items[0]
    bounced = moves.Returning(date=day.date, reason="The check was not signed.")
    await moves.mark_returned(ctx, last.id, bounced)


async def _credit_breakage(day: Day, customer: str) -> None:
    note = credit_notes.NewCreditNote(
        lines=[{"product": "Large eggs", "quantity": 2}],
        payment_date=day.date,
        reason="Two trays broke in the van.",
    )
    await credit_notes.issue(day.staff["manager"], customer, note)
