from sqlalchemy import Date, ForeignKeyConstraint, Index, Integer, LargeBinary, Text, Uuid

from cluckwork.db.schema.base import (
    Moment,
    created_at,
    farm_table,
    index,
    optional,
    refers,
    required,
)

logos = farm_table(
    "logos",
    required("png", LargeBinary),
    ForeignKeyConstraint(["farm_id"], ["farms.id"]),
    key=(),
)

document_links = farm_table(
    "document_links",
    required("kind", Text),
    optional("record_id", Uuid),  # The order or payment, for the kinds that are about one.
    optional("customer_id", Uuid),  # Whose it was when it was shared.
    optional("number", Text),
    optional("date_from", Date),
    optional("date_to", Date),
    required("expires_at", Moment),
    optional("revoked_at", Moment),
    optional("mail", Text),
    optional("mail_problem", Text),
    required("opens", Integer, "0"),
    optional("last_opened_at", Moment),
    created_at(),
    ForeignKeyConstraint(["farm_id"], ["farms.id"]),
    refers("customer_id", "customers", ondelete="CASCADE"),
    index("document_links_by_record", "record_id", "id"),
    index("document_links_by_customer", "customer_id", "id"),
    index("document_links_unsent", "id", where="mail IN ('queued', 'failed')"),
)

# A link gains a second secret when its call is retried with other credentials.
link_secrets = farm_table(
    "link_secrets",
    required("link_id", Uuid),
    required("secret_hash", LargeBinary),
    refers("link_id", "document_links", ondelete="CASCADE"),
    Index("link_secrets_by_hash", "secret_hash", unique=True),
    key=("link_id", "secret_hash"),
)
