"""Each user's language and second factor, and a farm's rule that everyone has the second."""

from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.execute("ALTER TABLE farms ADD second_factor_required boolean NOT NULL DEFAULT false")
    op.execute(
        """
        ALTER TABLE users
            ADD language text,
            ADD totp_secret text,
            ADD totp_step bigint,
            ADD recovery_hashes bytea[] NOT NULL DEFAULT '{}'
        """
    )
