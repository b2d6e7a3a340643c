from tests.guards.calls import Row
from tests.guards.rows import (
    MANAGE,
    READ,
)

# fmt: off
ROWS = [
    Row("OM...", READ, "GET /imports"),
    Row("OM...", READ, "GET /exports"),
    Row("OM...", READ, "GET /exports/customers"),
    Row("OM...", MANAGE, "POST /imports/customers", None, b"name\nMaria\n"),
]
# fmt: on
PAGES = {"/settings/(import|export)": "OM..."}
WITHOUT_A_TOOL = {
    "import_file": "It takes a file, which a model cannot send.",
    "export_data_set": "It returns a file, free text included.",
    "list_data_sets": "It only names the exports.",
    "list_import_kinds": "It only names the imports and their fields.",
}
NOT_EXPORTED = {"import_keys": "It holds only hashes of rows that were imported."}
