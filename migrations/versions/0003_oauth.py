"""Throttles, OAuth clients, and their codes and refresh tokens."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

from cluckwork.db.row_security import confine_to_farm

revision = "0003_oauth"
down_revision = "0002_entries"

MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "throttles",
        sa.Column("key_hash", sa.LargeBinary(), nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.Column("expires_at", MOMENT, nullable=False),
        sa.PrimaryKeyConstraint("key_hash", name=op.f("throttles_pkey")),
    )
    op.create_table(
        "oauth_clients",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("description", postgresql.JSONB(), nullable=False),
        sa.Column("secret_hash", sa.LargeBinary()),
        sa.Column("expires_at", MOMENT),
        sa.Column("created_at", MOMENT, server_default=sa.text("now()"), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("oauth_clients_pkey")),
    )
    op.create_table(
        "oauth_grants",
        sa.Column("farm_id", sa.Uuid(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("connection_id", sa.Uuid(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("secret_hash", sa.LargeBinary(), nullable=False),
        sa.Column("scopes", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("audience", sa.Text(), nullable=False),
        sa.Column("redirect_uri", sa.Text()),
        sa.Column("code_challenge", sa.Text()),
        sa.Column("used_at", MOMENT),
        sa.Column("expires_at", MOMENT, nullable=False),
        sa.Column("created_at", MOMENT, server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["farm_id", "connection_id"],
            ["connections.farm_id", "connections.id"],
            name=op.f("oauth_grants_farm_id_connection_id_fkey"),
        ),
        sa.PrimaryKeyConstraint("farm_id", "id", name=op.f("oauth_grants_pkey")),
        sa.UniqueConstraint("secret_hash", name=op.f("oauth_grants_secret_hash_key")),
    )
    op.create_index(
        "oauth_grants_by_connection", "oauth_grants", ["farm_id", "connection_id", "id"]
    )
    op.create_index("oauth_grants_by_expiry", "oauth_grants", ["expires_at"])
    for statement in confine_to_farm("oauth_grants"):
        op.execute(statement)
