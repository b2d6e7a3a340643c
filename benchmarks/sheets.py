"""Files to import."""

import csv
import random
import secrets
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.books.shelf import Book, query
from benchmarks.samples import days_ago

LINES_EACH = 4

Rows = Iterator[list[object]]

_BANKED = """
    SELECT m.day, round(m.amount_minor / 100.0, 2), coalesce(c.name, 'A supplier')
    FROM account_movements m
    JOIN money_accounts a ON (a.farm_id, a.id) = (m.farm_id, m.account_id) AND a.kind = 'bank'
    LEFT JOIN payments p ON (p.farm_id, p.id) = (m.farm_id, m.record_id)
    LEFT JOIN customers c ON (c.farm_id, c.id) = (p.farm_id, p.customer_id)
    ORDER BY m.day DESC LIMIT $1
"""


def written(path: Path, rows: Iterable[list[object]]) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def invoices(count: int) -> Rows:
    luck = random.Random(count)
    yield ["Invoice", "Customer", "Date", "Product", "Quantity", "Unit price"]
    for number in range(count):
        buyer = f"Buyer {luck.randrange(1 + count // 25)}"
        invoice = [f"A-{number}", buyer, days_ago(luck.randrange(1, 1000))]
        for product in luck.sample(range(20), LINES_EACH):
            yield [*invoice, f"Goods {product}", luck.randint(1, 16), "6.50"]


def paid_invoices(count: int) -> Rows:
    """The most work for a row: each is an order, a payment and their allocation."""
    luck = random.Random(count)
    yield ["Invoice", "Customer", "Date", "Amount", "Paid date"]
    for number in range(count):
        buyer, age = f"Buyer {luck.randrange(1 + count // 25)}", luck.randrange(30, 1000)
        yield [f"A-{number}", buyer, days_ago(age), "65.00", days_ago(age - 21)]


def debts(customer: str, count: int) -> Rows:
    """Unpaid invoices of 1.00 each."""
    yield ["Invoice", "Customer", "Date", "Amount"]
    yield from ([f"{customer}-{n}", customer, days_ago(1 + n % 900), "1.00"] for n in range(count))


def bank_statement(book: Book, count: int) -> Rows:
    """The bank account's latest movements. Every fifth is a cent out, and so matches nothing."""
    yield ["Date", "Amount", "Payer", "Reference"]
    for n, (day, amount, payer) in enumerate(reversed(query(book.url, _BANKED, count))):
        yield [day, f"{float(amount) + 0.01 * (n % 5 == 0):.2f}", payer, f"TX{n}"]


def new_customers() -> bytes:
    return "\n".join(["Name", *(f"Buyer {secrets.token_hex(5)}" for _ in range(100))]).encode()
