"""The account that holds the sales made to no customer.

It is a row among the customers, with the same id on every farm, so that orders and money always
have an account and reports get one group for it. No look-up by name or id finds it.
"""

from uuid import UUID

from cluckwork.core.transaction import Tx

ID = UUID("00000000-0000-7000-8000-000000000001")
NAME = "Walk-in"

# Archived, and with an empty key, which keeps it out of lists and away from every name.
_OPEN = """
    WITH added AS (
        INSERT INTO customers (farm_id, id, name, name_key, status, payment_terms_days)
        VALUES (:farm, :id, :name, '', 'archived', 0) ON CONFLICT DO NOTHING RETURNING id)
    INSERT INTO balances (farm_id, customer_id) SELECT :farm, id FROM added
"""


async def ensure(tx: Tx) -> UUID:
    """Add the account if this is the farm's first walk-in sale."""
    await tx.execute(_OPEN, id=ID, name=NAME)
    return ID
