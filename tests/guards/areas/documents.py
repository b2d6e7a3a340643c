# ruff: noqa: E501
from tests.guards.calls import Row
from tests.guards.rows import MANAGE, READ, SALES, record_rows
from tests.support.pdfs import png

ORDER = 4  # Before the patterns for all pages of an order, a payment or a customer.
SHARING = f"{SALES} {READ}"


def document_rows(roles, kind, path, id=""):
    path = f"{path}/{kind.replace('_', '-')}"
    call = f"share_document kind={kind} {id and 'id=' + id}"
    return [Row(roles, READ, f"GET {path}.pdf"), Row(roles, SHARING, f"POST {path}/share", call)]


# fmt: off
ROWS = [
    *document_rows("OMS..", "invoice", "/sales/@order", "@order"),
    *document_rows("OMSW.", "delivery_note", "/sales/@order", "@order"),
    *document_rows("OMS..", "receipt", "/payments/@payment", "@payment"),
    *document_rows("OMS..", "credit_note", "/payments/@credit_note", "@credit_note"),
    *document_rows("OMS..", "statement", "/customers/@customer", "@customer"),
    *document_rows("OMS..", "reminder", "/customers/@late_payer", "@late_payer"),
    *document_rows("OM...", "inspection", "/reports"),
    Row("OMS..", SHARING, "POST /reminders", "send_reminders", {"min_days_overdue": 1}),
    Row("OMS..", READ, "GET /shared-documents"),
    Row("OMS..", READ, "GET /shared-documents/@shared_document"),
    Row("OMS..", SALES, "POST /shared-documents/@shared_document/revoke", "transition_sales_record kind=shared_document id=@shared_document to=revoked"),
    *record_rows("OMS..", "shared_document", "/shared-documents/@shared_document"),
    Row("OM...", MANAGE, "POST /farm/logo", None, png(1, 1)),
    Row("OM...", MANAGE, "DELETE /farm/logo"),
]
# fmt: on
PAGES = {
    r"/orders/ID/delivery-note(\.pdf|/share)|/logo.png": "OMSW.",
    r"/inspection(\.pdf|/share)|/settings/documents": "OM...",
    r"/\w+/ID/(invoice|receipt|credit-note|statement|reminder)(\.pdf|/share)": "OMS..",
    "/reminders|/shared-documents.*": "OMS..",
}
PAGE_RECORDS = {"/shared-documents": ["shared_document"]}
PUBLIC = {"/d/{secret}.pdf"}  # The secret in the address is the only credential.
_KINDS = "invoice credit_note receipt statement reminder delivery_note inspection"
WITHOUT_A_TOOL = {
    **{
        f"print_{kind}": "It returns a file. cluckwork_share_document links to it."
        for kind in _KINDS.split()
    },
    "list_shared_documents": "A link's history, through cluckwork_read_history, tells how it went.",
    "get_shared_document": "A link's history, through cluckwork_read_history, tells how it went.",
    "replace_logo": "It takes a file, which a model cannot send.",
    "remove_logo": "It belongs with the upload.",
}
REVIEWED_TEXT = {
    *(f"share_document {name}" for name in ("number", "url", "text")),
    *(f"send_reminders items[].shared.{name}" for name in ("number", "url", "text")),
}
NOT_EXPORTED = {"logos": "It is a picture.", "link_secrets": "It holds only hashes of secrets."}
