from sqlalchemy import LargeBinary, Uuid

from cluckwork.db.schema.base import farm_table, required

# Which record a file's row became, for rows that carry nothing else to find it by. The key is a
# hash of the row's own id or of its content.
import_keys = farm_table(
    "import_keys",
    required("key", LargeBinary),
    required("record_id", Uuid),
    key=("key",),
)
