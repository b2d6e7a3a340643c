"""Entries that feed no stock, and indexes for entries and their lots."""

import sqlalchemy as sa
from alembic import op

revision = "0002_entries"
down_revision = "0001"


def upgrade() -> None:
    op.add_column(
        "daily_entries",
        sa.Column("stocked", sa.Boolean(), server_default=sa.text("true"), nullable=False),
    )
    op.create_index(
        "daily_entries_by_flock", "daily_entries", ["farm_id", "flock_id", "entry_date", "id"]
    )
    op.create_index(
        "daily_entries_by_status",
        "daily_entries",
        ["farm_id", "status", "entry_date", "id"],
        postgresql_where=sa.text("status <> 'submitted'"),
    )
    op.create_index(
        "egg_lots_by_entry",
        "egg_lots",
        ["farm_id", "entry_id", "grade_id"],
        unique=True,
        postgresql_where=sa.text("entry_id IS NOT NULL"),
    )
