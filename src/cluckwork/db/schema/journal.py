from sqlalchemy import ARRAY, Index, LargeBinary, Text, Uuid
from sqlalchemy.dialects.postgresql import JSONB

from cluckwork.db.schema.base import created_at, farm_table, index, optional, required

audit_events = farm_table(
    "audit_events",
    required("kind", Text),
    required("record_id", Uuid),
    required("action", Text),
    optional("user_id", Uuid),
    required("user_name", Text),
    required("via", Text),
    optional("app_name", Text),
    optional("connection_id", Uuid),
    optional("token_id", Uuid),
    optional("before", JSONB),
    optional("after", JSONB),
    created_at(),
    index("audit_events_by_record", "record_id", "id"),
    index("audit_events_own_corrections", "id", where="after ? 'own_correction'"),
    index("audit_events_by_kind", "kind", "id"),
    index("audit_events_by_user", "user_id", "id", where="user_id IS NOT NULL"),
    index("audit_events_by_app", "connection_id", "id", where="connection_id IS NOT NULL"),
)

idempotency_keys = farm_table(
    "idempotency_keys",
    required("user_id", Uuid),
    required("operation", Text),
    required("key", Text),
    required("arguments_hash", LargeBinary),
    optional("grants", ARRAY(Text)),
    optional("result", LargeBinary),
    created_at(),
    Index("idempotency_keys_by_age", "created_at"),
    key=("user_id", "operation", "key"),
)
