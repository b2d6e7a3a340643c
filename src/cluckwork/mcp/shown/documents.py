from cluckwork.documents.sharing.links import Link
from cluckwork.documents.sharing.reminders import Reminder
from cluckwork.documents.sharing.sharing import Shared

SHOWN_TEXT: dict[type, str] = {
    Shared: "number customer url text",  # The text is ours, around names and figures.
    Reminder: "customer",
    Link: "number customer",
}
