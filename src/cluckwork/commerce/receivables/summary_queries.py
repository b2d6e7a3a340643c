"""The SQL of the sales summary, which leaves out tax, write-offs and opening balances."""

from datetime import date
from decimal import Decimal
from functools import cache
from uuid import UUID

from cluckwork.core.paging import Listing

NO_ID = UUID(int=0)  # Stands for "no product" or "no grade", since a cursor cannot hold a null.

_SALES = "farm_id = :farm AND status = 'confirmed' AND NOT opening"
_LARGEST_FIRST = {"sold": Decimal, "sold_before": Decimal, "id": UUID}
_NOW, _BEFORE = "FILTER (WHERE day >= :date_from)", "FILTER (WHERE day < :date_from)"
_SUMS = "sum(orders) AS orders, sum(eggs) AS eggs, sum(sold) AS sold, sum(credited) AS credited"
_LAST_ORDER = f"""(
    SELECT max(order_date) FROM orders
    WHERE {_SALES} AND customer_id = g.id AND order_date <= :date_to)
"""


def totals(one_customer: bool) -> str:
    return f"""
        SELECT day >= :date_from AS current, {_SUMS} FROM {_records(one_customer)}
        WHERE day BETWEEN :previous_from AND :date_to GROUP BY 1
    """


@cache
def groups(group_by: str, one_customer: bool) -> Listing:
    if group_by in ("product", "grade"):
        select = _by_line(group_by, one_customer)
    elif group_by == "customer":
        select = f"""
            SELECT g.*, {_LAST_ORDER} AS last_order_date,
                   (SELECT name FROM customers WHERE farm_id = :farm AND id = g.id)
            FROM ({_customer_sums(one_customer)}) g WHERE true
        """
    else:
        return Listing("sales by time", _by_time(one_customer), {"start": date})
    return Listing(f"sales by {group_by}", select, _LARGEST_FIRST, descending=True)


@cache
def stopped(one_customer: bool) -> Listing:
    select = f"""
        SELECT g.*, {_LAST_ORDER} AS last_order_date FROM (
            SELECT c.id, c.name, coalesce(s.orders, 0) AS orders, s.eggs, s.credited,
                   coalesce(s.sold, 0) AS sold, coalesce(s.sold_before, 0) AS sold_before
            FROM customers c LEFT JOIN ({_customer_sums(one_customer)}) s ON s.id = c.id
            WHERE c.farm_id = :farm AND c.status = 'active'
              {"AND c.id = :customer" if one_customer else ""}) g
        WHERE g.orders = 0 AND {_LAST_ORDER} IS NOT NULL
    """
    return Listing("stopped customers", select, _LARGEST_FIRST, descending=True)


def _records(one_customer: bool) -> str:
    theirs = "AND customer_id = :customer" if one_customer else ""
    return f"""(
        SELECT order_date AS day, customer_id, 1 AS orders, eggs,
               total_minor - tax_minor AS sold, 0 AS credited
        FROM orders WHERE {_SALES} {theirs}
        UNION ALL
        SELECT payment_date, customer_id, 0, 0, 0, amount_minor - tax_minor FROM payments
        WHERE farm_id = :farm AND kind = 'credit_note' AND status <> 'voided' {theirs}) r
    """


def _by_time(one_customer: bool) -> str:
    return f"""
        SELECT * FROM (
            SELECT CAST(date_trunc(:step, CAST(day AS timestamp)) AS date) AS start, {_SUMS}
            FROM (SELECT day, {_SUMS} FROM {_records(one_customer)}
                  WHERE day BETWEEN :date_from AND :date_to GROUP BY day) days
            GROUP BY 1) g
        WHERE true
    """


def _customer_sums(one_customer: bool) -> str:
    return f"""
        SELECT customer_id AS id, coalesce(sum(orders) {_NOW}, 0) AS orders,
               sum(eggs) {_NOW} AS eggs, coalesce(sum(sold) {_NOW}, 0) AS sold,
               sum(credited) {_NOW} AS credited, coalesce(sum(sold) {_BEFORE}, 0) AS sold_before
        FROM {_records(one_customer)} WHERE day BETWEEN :previous_from AND :date_to
        GROUP BY customer_id
    """


def _by_line(noun: str, one_customer: bool) -> str:
    theirs = f"""AND order_id IN (
        SELECT id FROM orders WHERE {_SALES} AND customer_id = :customer
          AND order_date BETWEEN :previous_from AND :date_to)"""
    return f"""
        SELECT g.*, (SELECT name FROM {noun}s WHERE farm_id = :farm AND id = g.id) FROM (
            SELECT coalesce({noun}_id, '{NO_ID}') AS id, sum(eggs) {_NOW} AS eggs,
                   sum(quantity) FILTER (WHERE day >= :date_from AND eggs IS NULL) AS quantity,
                   coalesce(sum(net_minor) {_NOW}, 0) AS sold,
                   coalesce(sum(net_minor) {_BEFORE}, 0) AS sold_before
            FROM (SELECT *, sold_on AS day FROM order_lines WHERE farm_id = :farm) l
            WHERE day BETWEEN :previous_from AND :date_to {theirs if one_customer else ""}
            GROUP BY {noun}_id) g
        WHERE true
    """
