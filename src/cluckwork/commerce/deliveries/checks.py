"""Crate counts worked out again from the deliveries, and standing drafts against their orders."""

from cluckwork.commerce.deliveries.crates import CHANGE
from cluckwork.core.findings import found_by
from cluckwork.core.transaction import Tx

_CRATES = f"""
    SELECT (SELECT name FROM customers WHERE farm_id = :farm AND id = customer_id) FROM (
        SELECT customer_id, crates FROM crate_counts WHERE farm_id = :farm
        UNION ALL
        SELECT o.customer_id, -({CHANGE})
        FROM deliveries d JOIN orders o ON o.farm_id = d.farm_id AND o.id = d.order_id
        WHERE d.farm_id = :farm AND o.status = 'confirmed') changes
    GROUP BY customer_id HAVING sum(crates) <> 0
"""
_UNSOLD = """
    SELECT o.reference
    FROM deliveries d JOIN orders o ON o.farm_id = d.farm_id AND o.id = d.order_id
    WHERE d.farm_id = :farm AND o.status NOT IN ('confirmed', 'voided')
"""
_STRAYED = """
    SELECT o.reference FROM standing_drafts d
    JOIN standing_orders s ON s.farm_id = d.farm_id AND s.id = d.standing_order_id
    JOIN orders o ON o.farm_id = d.farm_id AND o.id = d.order_id AND o.version = d.order_version
    WHERE d.farm_id = :farm AND (o.customer_id, o.order_date) <> (s.customer_id, d.day)
"""
_CHECKS = {
    "The crates held by {} differ from their deliveries.": _CRATES,
    "Order {} was delivered and never confirmed.": _UNSOLD,
    "Order {} differs from the standing order that drafted it.": _STRAYED,
}


async def differences(tx: Tx) -> list[str]:
    return await found_by(tx, _CHECKS)
