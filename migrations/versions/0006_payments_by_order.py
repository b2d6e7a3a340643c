"""Deleting a draft checks that no payment names it, which read every payment of the farm."""

import sqlalchemy as sa
from alembic import op

revision = "0006_payments_by_order"
down_revision = "0005_import_keys"


def upgrade() -> None:
    op.create_index(
        "payments_by_order",
        "payments",
        ["farm_id", "order_id"],
        postgresql_where=sa.text("order_id IS NOT NULL"),
    )
