"""Who and what is on the sample farm. Days are counted from the day that it was first run."""

from dataclasses import dataclass, field

from cluckwork.commerce.payments.records import Method
from cluckwork.core.access import Role

CODE, NAME, CURRENCY, TIMEZONE = "demo", "Willow Creek Eggs", "USD", "America/Chicago"
HISTORY_DAYS = 365
MON, TUE, WED, THU, FRI, SAT = range(6)

STAFF: dict[Role, str] = {
    "owner": "Ruth Okafor",
    "manager": "Daniel Reyes",
    "sales": "Priya Nair",
    "worker": "Sam Whitlock",
    "read_only": "Helen Marsh",
}

# Dollars for a tray of thirty. The product is named "<grade> eggs".
TRAY_PRICES = {
    "Small": "5.40",
    "Medium": "7.20",
    "Large": "8.70",
    "Jumbo": "9.90",
    "Seconds": "3.60",
}
WHOLESALE_DISCOUNT_PERCENT = 15


def email_of(role: Role) -> str:
    return f"{role}@demo.example"


@dataclass(frozen=True)
class Flock:
    name: str
    breed: str
    birds: int
    placed: int
    depleted: int | None = None


FLOCKS = [
    Flock("Old barn", "Rhode Island Red", 700, placed=-590, depleted=-165),
    Flock("House 1", "ISA Brown", 1200, placed=-400),
    Flock("House 2", "Lohmann Brown", 800, placed=-150),
]


@dataclass(frozen=True)
class Buyer:
    name: str
    weekdays: tuple[int, ...]
    trays: dict[str, int] = field(default_factory=dict)  # The usual order. Empty: the surplus.
    method: Method = "cash"
    terms_days: int = 0  # With none, they pay on the spot.
    days_late: int = 0
    credit_limit: int | None = None
    last_order: int | None = None
    last_payment: int | None = None


# In the order that they are served, so that the wholesaler gets what is left.
BUYERS = [
    Buyer("Maria Santos", (TUE,), {"Large": 6, "Medium": 4}, "mobile_payment", 7, credit_limit=400),
    Buyer("María López", (FRI,), {"Medium": 5, "Small": 2}, "cash", 14, days_late=12),
    Buyer("Sunrise Bakery", (MON,), {"Large": 30, "Seconds": 6}, "bank_transfer", 14, days_late=9),
    Buyer("Oak Street Grocer", (WED,), {"Large": 28, "Medium": 20, "Jumbo": 5}, "check", 30),
    Buyer("Lakeview Hotel", (THU,), {"Large": 22, "Jumbo": 4}, "bank_transfer", 30, days_late=35),
    Buyer("Blue Door Café", (TUE,), {"Medium": 9}, "check", 14, last_order=-50, last_payment=-125),
    Buyer("Route 9 Diner", (FRI,), {"Large": 12}, "card", last_order=-70),
    Buyer("Saturday market", (SAT,), {"Large": 18, "Medium": 12, "Jumbo": 5, "Small": 4}),
    Buyer("Prairie Wholesale", (MON, THU), {}, "bank_transfer", 21),
]
