"""Logos, and links to shared documents."""

from alembic import op

from cluckwork.db.row_security import confine_to_farm

revision = "0013"
down_revision = "0012"

_STATEMENTS = (
    """CREATE TABLE logos (
        farm_id uuid PRIMARY KEY REFERENCES farms (id),
        png bytea NOT NULL)""",
    """CREATE TABLE document_links (
        farm_id uuid NOT NULL REFERENCES farms (id),
        id uuid NOT NULL,
        kind text NOT NULL,
        record_id uuid,
        customer_id uuid,
        number text,
        date_from date,
        date_to date,
        expires_at timestamptz NOT NULL,
        revoked_at timestamptz,
        mail text,
        mail_problem text,
        opens integer NOT NULL DEFAULT 0,
        last_opened_at timestamptz,
        created_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (farm_id, id),
        FOREIGN KEY (farm_id, customer_id) REFERENCES customers (farm_id, id) ON DELETE CASCADE)""",
    "CREATE INDEX document_links_by_record ON document_links (farm_id, record_id, id)",
    "CREATE INDEX document_links_by_customer ON document_links (farm_id, customer_id, id)",
    """CREATE INDEX document_links_unsent ON document_links (farm_id, id)
        WHERE mail IN ('queued', 'failed')""",
    """CREATE TABLE link_secrets (
        farm_id uuid NOT NULL,
        link_id uuid NOT NULL,
        secret_hash bytea NOT NULL,
        PRIMARY KEY (farm_id, link_id, secret_hash),
        FOREIGN KEY (farm_id, link_id)
            REFERENCES document_links (farm_id, id) ON DELETE CASCADE)""",
    "CREATE UNIQUE INDEX link_secrets_by_hash ON link_secrets (secret_hash)",
    *confine_to_farm("logos"),
    *confine_to_farm("document_links"),
    *confine_to_farm("link_secrets"),
)


def upgrade() -> None:
    for statement in _STATEMENTS:
        op.execute(statement)
