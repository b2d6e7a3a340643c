from sqlalchemy import BigInteger, Integer, LargeBinary, Text, Uuid
from sqlalchemy.dialects.postgresql import JSONB

from cluckwork.db.schema.base import created_at, farm_table, index, optional, required

# Each import that changed or matched anything. One with no `options` was made before imports
# listed their records, and so cannot be undone.
imports = farm_table(
    "imports",
    required("kind", Text),
    required("status", Text, "'imported'"),
    required("sha256", Text),
    optional("options", JSONB),
    required("rows", Integer),
    required("created", Integer),
    required("updated", Integer),
    optional("user_name", Text),
    created_at(),
    index("imports_by_file", "sha256"),
)

# What an import did to each record: enough to undo it, and to know its rows when they come again.
import_records = farm_table(
    "import_records",
    required("import_id", Uuid),
    required("position", Integer),
    required("record_id", Uuid),
    required("kind", Text),
    required("action", Text),
    optional("name_key", Text(collation="C")),  # What the file called a named record.
    optional("paid_minor", BigInteger),  # What the file said had been paid on an invoice.
    optional("detail", JSONB),
    index("import_records_by_record", "record_id"),
    index("import_records_by_name", "name_key", where="name_key IS NOT NULL"),
    key=("import_id", "position"),
)

# Which record a file's row became, for rows that carry nothing else to find it by. The key is a
# hash of the row's own id or of its content.
import_keys = farm_table(
    "import_keys",
    required("key", LargeBinary),
    required("record_id", Uuid),
    optional("import_id", Uuid),
    key=("key",),
)
