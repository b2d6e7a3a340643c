"""The farm's newer settings, the closed period, and explicit names for operations."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

OPERATIONS = {
    "users.add": "user.create",
    "users.set_role": "user.set_role",
    "users.set_disabled": "user.set_disabled",
    "users.reset_password": "user.reset_password",
    "users.change_own_password": "user.change_own_password",
    "sessions.sign_out": "session.end",
    "sessions._start": "session.start",
    "tokens.create": "token.create",
    "tokens.revoke": "token.revoke",
    "once._spend": "key.spend",
    "grants.redeem": "grant.redeem",
    "grants.give_up": "grant.revoke",
    "connections._connect": "connection.create",
    "connections.disconnect": "connection.revoke",
    "connections.switch": "connection.switch",
    "farms.update": "farm.update",
    "farms.set_suspended": "farm.set_suspended",
    "assignments.assign_flocks": "user.assign_flocks",
    "recording.record": "daily_entry.record",
    "recording.submit": "daily_entry.submit",
    "recording.delete": "daily_entry.delete",
    "recording.void": "daily_entry.void",
    "recording.correct": "daily_entry.correct",
    "withdrawals.add": "withdrawal.record",
    "withdrawals.void": "withdrawal.void",
    "movements.move_birds": "flock.move_birds",
    "movements.move_eggs": "egg_lot.move_eggs",
    "lots.add": "egg_lot.create",
    "moves.confirm": "sales_order.confirm",
    "moves.cancel": "sales_order.cancel",
    "moves.delete": "sales_order.delete",
    "moves.void": "sales_order.void",
    "selling.record_sale": "sales_order.create",
    "selling.update_draft": "sales_order.update",
    "receiving.pay": "payment.create",
    "credit_notes.issue": "credit_note.create",
    "refunds.issue": "refund.create",
    "voiding.void": "payment.void",
}


def upgrade() -> None:
    for column in (
        # Off for the farms that exist, whose owners gave their staff no such right.
        sa.Column("own_corrections", sa.Boolean, nullable=False, server_default=sa.text("false")),
        sa.Column(
            "prices_include_tax", sa.Boolean, nullable=False, server_default=sa.text("false")
        ),
        sa.Column("shelf_life_days", sa.Integer, nullable=False, server_default=sa.text("28")),
        sa.Column("address", sa.Text),
        sa.Column("tax_number", sa.Text),
        sa.Column("how_to_pay", sa.Text),
        sa.Column("closed_through", sa.Date),
    ):
        op.add_column("farms", column)
    op.alter_column("farms", "own_corrections", server_default=sa.text("true"))
    op.create_index(
        "audit_events_own_corrections",
        "audit_events",
        ["farm_id", "id"],
        postgresql_where=sa.text("after ? 'own_correction'"),
    )
    renamed = ", ".join(f"('{old}', '{new}')" for old, new in OPERATIONS.items())
    op.execute(
        f"UPDATE idempotency_keys SET operation = n.new FROM (VALUES {renamed}) n (old, new) "
        "WHERE operation = n.old"
    )
