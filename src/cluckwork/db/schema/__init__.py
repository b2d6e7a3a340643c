"""The tables. Alembic revisions build them, and a test holds the two equal."""

from cluckwork.db.schema import commerce, identity, journal, oauth, production, transfer
from cluckwork.db.schema.base import metadata

__all__ = ["commerce", "identity", "journal", "metadata", "oauth", "production", "transfer"]
