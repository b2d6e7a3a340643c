"""Checking that orders took from stock what their lines say."""

from cluckwork.core.findings import found_by
from cluckwork.core.transaction import Tx

# A voided order has either put all of its eggs back, or kept them all.
_CHECKS = {
    "Order {} sold {} eggs of grade {}, but took {} from stock.": """
        SELECT order_id, sum(sold), grade_id, sum(taken) FROM (
            SELECT l.order_id, l.grade_id, l.eggs AS sold,
                   0 AS taken, false AS drew, o.status = 'voided' AS voided
            FROM order_lines l JOIN orders o ON o.farm_id = l.farm_id AND o.id = l.order_id
            WHERE l.farm_id = :farm AND o.status IN ('confirmed', 'voided')
              AND l.grade_id IS NOT NULL
            UNION ALL
            SELECT m.order_id, l.grade_id, 0, -m.change, true, false
            FROM stock_movements m JOIN egg_lots l ON l.farm_id = m.farm_id AND l.id = m.lot_id
            WHERE m.farm_id = :farm AND m.kind IN ('sale', 'sale_moved', 'sale_voided')) eggs
        GROUP BY order_id, grade_id
        HAVING bool_or(drew) AND sum(sold) <> sum(taken)
           AND NOT (bool_or(voided) AND sum(taken) = 0)
    """,
}


async def differences(tx: Tx) -> list[str]:
    return await found_by(tx, _CHECKS)
