"""Records of a book to ask about: varied, and the same on every run."""

from dataclasses import dataclass
from datetime import date, timedelta
from uuid import UUID

from benchmarks.books.shelf import Book, query
from cluckwork.core import clock

OWN = "farm_id = (SELECT id FROM farms WHERE code = $1)"
_SHUFFLED = "ORDER BY md5(CAST(id AS text)) LIMIT 40"


@dataclass(frozen=True)
class Samples:
    buyers: list[UUID]  # Drawn by order, so a large customer comes up more often.
    paid_orders: list[UUID]
    debtors: list[UUID]  # Largest first.
    largest_customer: UUID


def samples_of(book: Book) -> Samples:
    def ids(select: str, rest: str) -> list[UUID]:
        return [row[0] for row in query(book.url, f"{select} WHERE {OWN} {rest}", book.code)]

    return Samples(
        ids("SELECT customer_id FROM orders", _SHUFFLED),
        ids("SELECT id FROM orders", f"AND status = 'confirmed' AND open_minor = 0 {_SHUFFLED}"),
        ids(
            "SELECT customer_id FROM balances",
            "AND standing_minor < -5000 ORDER BY standing_minor LIMIT 500",
        ),
        ids("SELECT customer_id FROM balances", "ORDER BY confirmed_orders DESC LIMIT 1")[0],
    )


def days_ago(days: int) -> date:
    return clock.now().date() - timedelta(days)


def last_year() -> dict[str, date]:
    return {"date_from": days_ago(365), "date_to": days_ago(1)}
