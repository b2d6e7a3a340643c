from tests.guards.calls import Row
from tests.guards.rows import MANAGE, READ

# fmt: off
ROWS = [
    Row("OM...", READ, "GET /imports"),
    Row("OM...", READ, "GET /past-imports"),
    Row("O....", MANAGE, "POST /past-imports/@import/undo"),
    Row("OM...", READ, "GET /exports"),
    Row("OM...", READ, "GET /exports/customers"),
    Row("OM...", READ, "GET /export-link", "prepare_export", {"data_set": "payments"}),
    Row("OM...", MANAGE, "POST /imports/customers", None, b"name\nMaria\n"),
]
# fmt: on
PAGES = {
    "/settings/imports/ID/undo": "O....",
    "/settings/(imports?|export(/download)?)": "OM...",
}
PAGE_RECORDS = {"/settings/imports": ["import"]}
WITHOUT_A_TOOL = {
    "import_file": "It takes a file, which a model cannot send.",
    "list_past_imports": "Imports are made and undone by people, who have the file.",
    "undo_import": "Imports are made and undone by people, who have the file.",
    "export_data_set": "It returns a file, free text included.",
    "list_data_sets": "prepare_export names the data sets when it does not know one.",
    "list_import_kinds": "It only names the imports and their fields.",
}
REVIEWED_TEXT = {"prepare_export url"}
NOT_EXPORTED = {
    "import_keys": "It holds only hashes of rows that were imported.",
    "imports": "The audit trail has each import.",
    "import_records": "It only says which records came from which import.",
}


async def fill_site(farm, markup):
    file = 'Name,Price\n"{} imported",1\n'.format(markup.replace('"', '""'))
    await farm.owner.request("POST", "/imports/products", content=file.encode())


async def write_up(books):
    owner, file = books.farm.owner, f"Name,Price\n{books.name('imported product')},1\n".encode()
    await owner.request("POST", "/imports/products", content=file)
    books.ids["import"] = (await owner.get("/past-imports"))["items"][0]["id"]
