"""Which record each imported row became."""

import sqlalchemy as sa
from alembic import op

from cluckwork.db.row_security import confine_to_farm

revision = "0005_import_keys"
down_revision = "0004_lots"


def upgrade() -> None:
    op.create_table(
        "import_keys",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("key", sa.LargeBinary(), nullable=False),
        sa.Column("record_id", sa.Uuid(), nullable=False),
        sa.PrimaryKeyConstraint("farm_id", "key", name=op.f("import_keys_pkey")),
    )
    for statement in confine_to_farm("import_keys", "SELECT, INSERT, UPDATE"):
        op.execute(statement)
