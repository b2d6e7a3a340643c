"""A refresh token has one successor, however often it is presented."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("oauth_grants", sa.Column("successor_salt", sa.LargeBinary))
    op.add_column(
        "oauth_grants", sa.Column("reuses", sa.Integer, nullable=False, server_default=sa.text("0"))
    )
