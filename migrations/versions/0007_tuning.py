"""Indexes."""

from alembic import op

revision = "0007_tuning"
down_revision = "0006_payments_by_order"


def upgrade() -> None:
    op.execute("CREATE INDEX audit_events_by_kind ON audit_events (farm_id, kind, id)")
    op.execute("DROP INDEX payments_by_customer, payments_credit_notes")
    op.execute(
        "CREATE INDEX payments_by_customer ON payments (farm_id, customer_id, payment_date, id) "
        "INCLUDE (kind, status, method, amount_minor)"
    )
    op.execute(
        "CREATE INDEX payments_by_kind ON payments (farm_id, kind, payment_date, id) "
        "WHERE kind <> 'payment'"
    )
