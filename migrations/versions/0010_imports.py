"""A journal of imports, which starts with the files that the audit trail knows of."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from cluckwork.db.database import FARM_ROLE
from cluckwork.db.row_security import confine_to_farm

revision = "0010"
down_revision = "0009"

_EARLIER_IMPORTS = """
    INSERT INTO imports (farm_id, id, kind, sha256, rows, created, updated, user_name, created_at)
    SELECT farm_id, record_id, after ->> 'kind', after ->> 'sha256',
           CAST(after ->> 'rows' AS integer), CAST(after ->> 'created' AS integer),
           CAST(after ->> 'updated' AS integer), user_name, created_at
    FROM audit_events WHERE kind = 'import'
"""


def upgrade() -> None:
    op.create_table(
        "imports",
        sa.Column("farm_id", sa.Uuid, nullable=False),
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False, server_default=sa.text("'imported'")),
        sa.Column("sha256", sa.Text, nullable=False),
        sa.Column("options", JSONB),
        sa.Column("rows", sa.Integer, nullable=False),
        sa.Column("created", sa.Integer, nullable=False),
        sa.Column("updated", sa.Integer, nullable=False),
        sa.Column("user_name", sa.Text),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            nullable=False,
            server_default=sa.text("now()"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name="imports_pkey"),
    )
    op.create_index("imports_by_file", "imports", ["farm_id", "sha256"])
    op.create_table(
        "import_records",
        sa.Column("farm_id", sa.Uuid, nullable=False),
        sa.Column("import_id", sa.Uuid, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("record_id", sa.Uuid, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("name_key", sa.Text(collation="C")),
        sa.Column("paid_minor", sa.BigInteger),
        sa.Column("detail", JSONB),
        sa.PrimaryKeyConstraint("farm_id", "import_id", "position", name="import_records_pkey"),
    )
    op.create_index("import_records_by_record", "import_records", ["farm_id", "record_id"])
    op.create_index(
        "import_records_by_name",
        "import_records",
        ["farm_id", "name_key"],
        postgresql_where=sa.text("name_key IS NOT NULL"),
    )
    op.add_column("import_keys", sa.Column("import_id", sa.Uuid))
    op.execute(_EARLIER_IMPORTS)
    op.execute(f"GRANT DELETE ON import_keys TO {FARM_ROLE}")  # For undoing an import.
    for statement in (*confine_to_farm("imports"), *confine_to_farm("import_records")):
        op.execute(statement)
