"""The lines of bank statements."""

import sqlalchemy as sa
from alembic import op

from cluckwork.db.row_security import confine_to_farm

revision = "0014"
down_revision = "0013"

STATUS = (
    "CASE WHEN record_id IS NOT NULL THEN 'matched' WHEN ignored THEN 'ignored' ELSE 'open' END"
)


def upgrade() -> None:
    op.create_table(
        "bank_lines",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("account_id", sa.Uuid(), nullable=False),
        sa.Column("line_date", sa.Date(), nullable=False),
        sa.Column("amount_minor", sa.BigInteger(), nullable=False),
        sa.Column("incoming", sa.Boolean(), nullable=False),
        sa.Column("balance_minor", sa.BigInteger()),
        sa.Column("reference", sa.Text()),
        sa.Column("payer", sa.Text()),
        sa.Column("description", sa.Text()),
        sa.Column("text_key", sa.Text(), nullable=False),
        sa.Column("party_key", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("record_id", sa.Uuid()),
        sa.Column("made_record", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("ignored", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("status", sa.Text(), sa.Computed(STATUS, persisted=True), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.CheckConstraint(
            "amount_minor <> 0 AND incoming = (amount_minor > 0)", name=op.f("bank_lines_sign")
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "account_id"],
            ["money_accounts.farm_id", "money_accounts.id"],
            name=op.f("bank_lines_farm_id_account_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["farm_id", "record_id", "incoming"],
            [f"account_movements.{name}" for name in ("farm_id", "record_id", "incoming")],
            name=op.f("bank_lines_farm_id_record_id_incoming_fkey"),
            ondelete="SET NULL (record_id)",
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("bank_lines_pkey")),
    )
    op.create_index(
        "bank_lines_by_record", "bank_lines", ["farm_id", "record_id", "incoming"], unique=True
    )
    op.create_index("bank_lines_by_date", "bank_lines", ["farm_id", "line_date", "id"])
    op.create_index("bank_lines_by_status", "bank_lines", ["farm_id", "status", "line_date", "id"])
    op.create_index(
        "bank_lines_by_account", "bank_lines", ["farm_id", "account_id", "line_date", "id"]
    )
    op.create_index(
        "bank_lines_by_party",
        "bank_lines",
        ["farm_id", "party_key", "incoming", "line_date"],
        postgresql_where=sa.text("status <> 'open'"),
    )
    for statement in confine_to_farm("bank_lines"):
        op.execute(statement)
