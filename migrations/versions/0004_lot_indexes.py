"""Indexes for listing the lots of one grade, and the withheld ones."""

import sqlalchemy as sa
from alembic import op

revision = "0004_lots"
down_revision = "0003_oauth"


def upgrade() -> None:
    op.create_index("egg_lots_by_grade", "egg_lots", ["farm_id", "grade_id", "laid_on", "id"])
    op.create_index(
        "egg_lots_withheld",
        "egg_lots",
        ["farm_id", "laid_on", "id"],
        postgresql_where=sa.text("quantity > 0 AND withheld"),
    )
