from cluckwork.core.money import Money
from cluckwork.core.paging import Page
from cluckwork.core.upserts import SavedItem
from cluckwork.identity.farms import FarmSettings
from cluckwork.oversight.details import Details, TypedText
from cluckwork.oversight.farm import Overview
from cluckwork.oversight.history import Facts, HistoryEvent
from cluckwork.oversight.today import Attention
from cluckwork.oversight.transitions import Transition

SHOWN_TEXT: dict[type, str] = {
    Money: "amount currency",
    Page: "next_cursor",
    SavedItem: "name",
    FarmSettings: "name currency timezone locale",
    Overview: "user scopes missing_scopes",
    Attention: "topic message",
    Details: "warning",
    TypedText: "field text",  # The one exception, under a scope of its own.
    HistoryEvent: "action user app changed",
    Facts: "name customer flock grade unit",
    Transition: "blocked_by message",
}
