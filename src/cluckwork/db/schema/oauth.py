from sqlalchemy import (
    ARRAY,
    Column,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
    Uuid,
)
from sqlalchemy.dialects.postgresql import JSONB

from cluckwork.db.schema.base import (
    Moment,
    created_at,
    farm_table,
    index,
    metadata,
    optional,
    refers,
    required,
)

# Counts that every worker shares, such as wrong passwords. They come before any one farm.
throttles = Table(
    "throttles",
    metadata,
    Column("key_hash", LargeBinary, primary_key=True),
    required("count", Integer),
    required("expires_at", Moment),
)

# Apps introduce themselves before anyone signs in, so they belong to no farm.
oauth_clients = Table(
    "oauth_clients",
    metadata,
    Column("id", Text, primary_key=True),
    required("description", JSONB),
    optional("secret_hash", LargeBinary),
    optional("expires_at", Moment),  # Cleared by the first approval.
    created_at(),
)

# What an app trades for tokens, once: an authorization code or a refresh token.
oauth_grants = farm_table(
    "oauth_grants",
    required("connection_id", Uuid),
    required("kind", Text),
    required("secret_hash", LargeBinary),
    required("scopes", ARRAY(Text)),
    required("audience", Text),
    optional("redirect_uri", Text),
    optional("code_challenge", Text),
    optional("used_at", Moment),
    optional("successor_salt", LargeBinary),  # Kept only while a used token may be used again.
    required("reuses", Integer, "0"),
    required("expires_at", Moment),
    created_at(),
    refers("connection_id", "connections"),
    UniqueConstraint("secret_hash"),
    index("oauth_grants_by_connection", "connection_id", "id"),
    Index("oauth_grants_by_expiry", "expires_at"),
)
