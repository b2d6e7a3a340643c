from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    Column,
    Date,
    ForeignKeyConstraint,
    Integer,
    LargeBinary,
    Numeric,
    Table,
    Text,
    UniqueConstraint,
    Uuid,
)

from cluckwork.db.schema.base import (
    Moment,
    created_at,
    farm_table,
    index,
    metadata,
    optional,
    refers,
    required,
    version,
)

farms = Table(
    "farms",
    metadata,
    Column("id", Uuid, primary_key=True),
    required("code", Text),
    required("name", Text),
    required("currency", Text),
    required("currency_digits", Integer),
    required("currency_locked", Boolean, "false"),
    required("timezone", Text),
    required("locale", Text),
    required("payment_terms_days", Integer, "0"),
    optional("max_discount_percent", Numeric(5, 2)),
    required("own_corrections", Boolean, "true"),
    required("prices_include_tax", Boolean, "false"),
    required("shelf_life_days", Integer, "28"),
    optional("address", Text),
    optional("tax_number", Text),
    optional("how_to_pay", Text),
    optional("closed_through", Date),
    required("connected_apps_enabled", Boolean, "true"),
    required("second_factor_required", Boolean, "false"),
    required("suspended", Boolean, "false"),
    version(),
    created_at(),
    UniqueConstraint("code"),
)

users = farm_table(
    "users",
    required("email", Text),
    required("name", Text),
    required("role", Text),
    # An array, so that deleting a worker's only flock cannot widen them to all flocks.
    required("flock_ids", ARRAY(Uuid), "'{}'"),
    required("password_hash", Text),
    required("must_change_password", Boolean),
    required("disabled", Boolean, "false"),
    optional("language", Text),
    optional("totp_secret", Text),
    optional("totp_step", BigInteger),  # Of the last code accepted, so that none works twice.
    required("recovery_hashes", ARRAY(LargeBinary), "'{}'"),
    created_at(),
    ForeignKeyConstraint(["farm_id"], ["farms.id"]),
    UniqueConstraint("email", "farm_id"),  # Sign-in knows the email before the farm.
)

# An app that a user approved. Its tokens live and die with it.
connections = farm_table(
    "connections",
    required("user_id", Uuid),
    required("client_id", Text),
    required("app_name", Text),
    required("scopes", ARRAY(Text)),
    optional("revoked_at", Moment),
    created_at(),
    refers("user_id", "users"),
    index("connections_by_user", "user_id"),
)

# Every secret that stands for a user: personal tokens, apps' access tokens, browser sessions.
tokens = farm_table(
    "tokens",
    required("user_id", Uuid),
    required("kind", Text),
    required("secret_hash", LargeBinary),
    required("scopes", ARRAY(Text)),
    required("audiences", ARRAY(Text)),
    optional("label", Text),
    optional("connection_id", Uuid),
    optional("expires_at", Moment),
    optional("revoked_at", Moment),
    created_at(),
    refers("user_id", "users"),
    refers("connection_id", "connections"),
    UniqueConstraint("secret_hash"),
    index("tokens_by_user", "user_id"),
)
