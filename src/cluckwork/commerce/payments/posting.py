"""The one path by which money enters the books, one entry or thousands at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from cluckwork.commerce.allocations import rule, settling
from cluckwork.commerce.cashbook import movements
from cluckwork.commerce.cashbook.accounts import money_accounts
from cluckwork.commerce.payments import credit_taxes, named_orders, records, totals, written_off
from cluckwork.commerce.payments.entries import STORED, Refuse, Unsaved, raise_refusal
from cluckwork.commerce.payments.named_orders import NamedOrder
from cluckwork.core.errors import Invalid, Refusal
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx
from cluckwork.db.schema.payments import payments

__all__ = ["Unsaved", "post"]


@dataclass(slots=True)
class Posted:
    payments: list[records.Payment]
    applied: list[settling.Applied]


async def post(
    tx: Tx, entries: Sequence[Unsaved], refuse: Refuse = raise_refusal
) -> list[records.Payment]:
    """Check, store, allocate and audit the entries, whose order does not matter.

    `refuse` hears of every entry that cannot be posted. If it returns, the others are still
    checked, and the caller must roll back.
    """
    return (await post_and_tell(tx, entries, refuse)).payments


async def post_and_tell(
    tx: Tx, entries: Sequence[Unsaved], refuse: Refuse = raise_refusal
) -> Posted:
    """`post`, for a caller that also wants to know which orders were paid."""
    tx.stores_money()
    orders = await named_orders.load(tx, entries)
    sound, fitting = [], {}
    # Credit notes come last, since what their order cannot take is no fault.
    for entry in sorted(entries, key=lambda each: (each.kind == "credit_note", each.payment_date)):
        try:
            _check_dates(tx, entry)
            if entry.order_id:
                order = named_orders.check(tx, entry, orders.get(entry.order_id))
                if _fits(entry, order):
                    fitting[entry.id] = order
                order.taken_minor += 0 if entry.returned_on else entry.amount_minor
        except Refusal as refusal:
            refuse(entry, refusal)
        else:
            sound.append(entry)

    await written_off.refuse_as_credit(tx, sound, refuse)
    shares = await credit_taxes.work_out(tx, sound, refuse)
    async with tx.writing_together():
        await tx.insert(payments, [_row(each, each.id in fitting) for each in sound])
        await credit_taxes.store(tx, shares)
        await totals.count(tx, sound)
        await move_money_accounts(tx, sound)
        applied = await _pay_orders(tx, [(e, fitting[e.id]) for e in sound if e.id in fitting])
    applied += await _settle(tx, [each for each in sound if each.id not in fitting], refuse)
    shown = [_show(tx, entry) for entry in entries]
    for payment in shown:
        tx.audit("payment", payment.id, "created", after=payment)
    return Posted(shown, applied)


async def move_money_accounts(tx: Tx, entries: Sequence[Unsaved]) -> None:
    moved = []
    for entry in entries:
        if entry.method:
            account_id = await money_accounts.choose(tx, entry.method, entry.money_account)
            first = (entry.payment_date, -1 if entry.kind == "refund" else 1)
            moved += [
                movements.Movement(
                    kind="payment",
                    record_id=entry.id,
                    account_id=account_id,
                    day=day,
                    amount_minor=sign * entry.amount_minor,
                )
                for day, sign in (first, (entry.returned_on, -1))
                if day
            ]
    await movements.post(tx, moved)


def check_return_date(tx: Tx, entry: Unsaved, day: date) -> None:
    if entry.kind != "payment":
        raise Invalid(
            "not_a_payment", msg("Only a payment can be returned. If this was a mistake, void it.")
        )
    if tx.not_in_future(day, "date") < entry.payment_date:
        raise Invalid(
            "before_payment",
            msg(
                "The payment is dated {day}, and cannot come back earlier.", day=entry.payment_date
            ),
        )


def _check_dates(tx: Tx, entry: Unsaved) -> None:
    tx.post_on(tx.not_in_future(entry.payment_date, "payment_date"))
    if entry.returned_on:
        check_return_date(tx, entry, entry.returned_on)


def _fits(entry: Unsaved, order: NamedOrder) -> bool:
    simple = not (entry.returned_on or order.row["money_left"])
    return simple and entry.amount_minor <= order.open_minor


async def _pay_orders(tx: Tx, paid: Sequence[tuple[Unsaved, NamedOrder]]) -> list[settling.Applied]:
    await settling.pay_orders(
        tx,
        [
            (e.account.customer_id, rule.Credit(e.id, e.payment_date, e.amount_minor), order.debt())
            for e, order in paid
        ],
    )
    return [
        settling.Applied(
            payment_id=entry.id,
            order_id=order.row["id"],
            reference=order.row["reference"],
            invoice_number=order.row["invoice_number"],
            amount_minor=entry.amount_minor,
            open_minor=order.open_minor,
        )
        for entry, order in paid
    ]


async def _settle(tx: Tx, entries: Sequence[Unsaved], refuse: Refuse) -> list[settling.Applied]:
    days = settling.first_days((each.account.customer_id, each.payment_date) for each in entries)
    only_paid = days.keys() - {
        each.account.customer_id
        for each in entries
        if each.order_id or each.returned_on or each.kind == "refund"
    }
    settled = await settling.settle(tx, days, only_paid)
    for entry in entries:
        if short_minor := settled.short_refunds.get(entry.id):
            refuse(entry, exceeds_credit(tx, entry, entry.amount_minor - short_minor))
    return settled.applied


def exceeds_credit(tx: Tx, refund: Unsaved, credit_minor: int) -> Refusal:
    return Invalid(
        "refund_exceeds_credit",
        records.with_figures(
            tx,
            msg(
                "{name} has {credit} of credit to pay back on {day}, and a refund only pays credit "
                "back. For goods that came back, record a credit note first. Otherwise check the "
                "amount and the date.",
                name=refund.account.name,
                credit=tx.money(credit_minor),
                day=refund.payment_date,
            ),
            msg("A refund only pays credit back, and this is more. Check the amount and the date."),
        ),
    )


def _stored(entry: Unsaved) -> dict[str, object]:
    row = {name: getattr(entry, name) for name in STORED}
    return row | {"customer_id": entry.account.customer_id, "status": entry.status}


def _row(entry: Unsaved, spent: bool) -> dict[str, object]:
    refund = entry.kind == "refund"
    return _stored(entry) | {
        "unapplied_minor": 0 if spent or refund else entry.amount_minor,
        "open_minor": entry.amount_minor if refund else 0,
    }


def _show(tx: Tx, entry: Unsaved) -> records.Payment:
    return records.show(tx, _stored(entry) | {"customer": entry.account.name, "void_reason": None})
