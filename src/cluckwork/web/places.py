"""Where each kind of record lives, and the sections of the site."""

from dataclasses import dataclass

from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, SALES_ACCESS, SALES_FLOW, Policy
from cluckwork.oversight.kinds import KINDS

PATHS = {name: kind.page_path for name, kind in KINDS.items()}


@dataclass(frozen=True, slots=True)
class Section:
    name: str
    path: str
    policy: Policy


# A phone's bar has room for the first four that a person may open.
SECTIONS = (
    Section("Today", "/", ANY_ROLE),
    Section("Orders", "/orders", SALES_FLOW),
    Section("Customers", "/customers", SALES_FLOW),
    Section("Entries", "/entries", ANY_ROLE),
    Section("Payments", "/payments", SALES_ACCESS),
    Section("Owed", "/owed", SALES_ACCESS),
    Section("Stock", "/stock", ANY_ROLE),
    Section("Flocks", "/flocks", ANY_ROLE),
    Section("Activity", "/activity", ADMIN_ONLY),
)


def path_of(kind: str, id: object) -> str:
    return f"{PATHS[kind]}/{id}"
