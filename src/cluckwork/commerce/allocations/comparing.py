"""Whether stored allocations give the aging that the rule gives, on every date."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date
from uuid import UUID

from cluckwork.commerce.allocations.rule import Credit, Debt, Outcome

# A debt's date and due date, the money's date, the day that it counts from, and the amount.
Dated = tuple[date, date, date, date, int]


def same_aging(
    stored: Iterable[Dated],
    outcome: Outcome,
    debts: Mapping[UUID, Debt],
    credits: Mapping[UUID, Credit],
) -> bool:
    """Records are compared by their dates, which is all that aging tells apart."""
    rows = list(stored)
    for key, minor in outcome.allocations.items():
        debt, day = debts.get(key.debt_id), key.counts_from
        debt_dates = (debt.day, debt.due_date) if debt else (day, day)
        rows.append((*debt_dates, credits[key.payment_id].day, day, -minor))
    difference = Counter[tuple[date, ...]]()
    for debt_date, due_date, payment_date, counts_from, minor in rows:
        difference[debt_date, due_date, counts_from] += minor
        difference[payment_date, counts_from] += minor
    return not any(difference.values())
