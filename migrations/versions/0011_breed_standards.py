"""Breeds' standards."""

import sqlalchemy as sa
from alembic import op

from cluckwork.db.row_security import confine_to_farm

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "breed_standards",
        sa.Column("farm_id", sa.Uuid, nullable=False),
        sa.Column("breed_key", sa.Text, nullable=False),
        sa.Column("age_week", sa.Integer, nullable=False),
        sa.Column("breed", sa.Text, nullable=False),
        sa.Column("lay_rate", sa.Double, nullable=False),
        sa.Column("feed_grams", sa.Double),
        sa.PrimaryKeyConstraint("farm_id", "breed_key", "age_week", name="breed_standards_pkey"),
    )
    for statement in confine_to_farm("breed_standards"):
        op.execute(statement)
