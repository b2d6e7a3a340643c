"""Who and what is on the sample farm. Days are counted from the day that it was first run."""

from dataclasses import dataclass, field

from cluckwork.commerce.payments.records import Method
from cluckwork.core.access import Role

CODE, NAME, CURRENCY, TIMEZONE = "demo", "Willow Creek Eggs", "USD", "America/Chicago"
HISTORY_DAYS = 365
MON, TUE, WED, THU, FRI, SAT, SUN = range(7)
ADDRESS = "4120 Willow Creek Road\nFairmeadow, IL 60000"
HOW_TO_PAY = "By check to Willow Creek Eggs, or by transfer to account 0000 1234 5678."

STAFF: dict[Role, str] = {
    "owner": "Ruth Okafor",
    "manager": "Daniel Reyes",
    "sales": "Priya Nair",
    "worker": "Sam Whitlock",
    "read_only": "Helen Marsh",
}

# Dollars for a tray of thirty, before and after the rise. The product is named "<grade> eggs".
TRAY_PRICES = {
    "Small": ("5.10", "5.40"),
    "Medium": ("6.80", "7.20"),
    "Large": ("8.20", "8.70"),
    "Jumbo": ("9.30", "9.90"),
    "Seconds": ("3.40", "3.60"),
}
PRICE_RISE = -120
WHOLESALE_DISCOUNT_PERCENT = 15  # Until the rise, when the wholesaler's own prices begin.
OWN_PRICES = {
    "Prairie Wholesale": {
        "Small": "4.60",
        "Medium": "6.10",
        "Large": "7.40",
        "Jumbo": "8.40",
        "Seconds": "3.00",
    },
    "Lakeview Hotel": {"Large": "8.40"},
}
MANURE, HENS = "Bagged manure", "Spent hens"
OLD_DEBTS = {"Oak Street Grocer": "412.50", "Miller's Deli": "186.40"}

MILL, HATCHERY, VET = "Valley Mill", "Cedar Hatchery", "Fairmeadow Vets"
SUPPLIER_TERMS_DAYS = {MILL: 21, HATCHERY: 0, VET: 14}
FEED, KG_A_BAG = "Layer mash", 25
BREED = "Willow Amber"  # Made up, as is its standard.
DAYS_OLD_WHEN_HOUSED = 126


def email_of(role: Role) -> str:
    return f"{role}@demo.example"


@dataclass(frozen=True)
class Flock:
    name: str
    house: str
    birds: int
    placed: int
    depleted: int | None = None
    unwell: range = range(0)
    graded_next_day_from: int | None = None

    def is_housed(self, number: int) -> bool:
        return self.placed <= number <= (self.depleted or number)

    def is_graded_next_day(self, number: int) -> bool:
        return self.graded_next_day_from is not None and number >= self.graded_next_day_from


FLOCKS = [
    Flock("Old reds", "House 2", 700, placed=-590, depleted=-165),
    Flock("House 1", "House 1", 1200, placed=-400),
    Flock("House 2", "House 2", 800, placed=-150, unwell=range(-4, 3), graded_next_day_from=-14),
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
    first_order: int = -HISTORY_DAYS
    last_order: int | None = None
    last_payment: int | None = None


# In the order that they are served, so that the wholesaler gets what is left.
BUYERS = [
    Buyer("Maria Santos", (TUE,), {"Large": 6, "Medium": 4}, "mobile_payment", 7, credit_limit=400),
    Buyer("María López", (FRI,), {"Medium": 5, "Small": 2}, "cash", 14, days_late=12),
    Buyer("Sunrise Bakery", (MON,), {"Large": 30, "Seconds": 6}, "bank_transfer", 14, days_late=9),
    Buyer("Oak Street Grocer", (WED,), {"Large": 28, "Medium": 20, "Jumbo": 5}, "check", 30),
    Buyer("Lakeview Hotel", (THU,), {"Large": 22, "Jumbo": 4}, "bank_transfer", 30, days_late=35),
    Buyer("Corner Shop", (MON, WED, FRI, SUN), {"Medium": 3}, "cash", 7, first_order=-30),
    Buyer("Elm Care Home", (TUE, THU, SAT), {"Medium": 4}, "bank_transfer", 14, first_order=-30),
    Buyer("Blue Door Café", (TUE,), {"Medium": 9}, "check", 14, last_order=-50, last_payment=-125),
    Buyer("Route 9 Diner", (FRI,), {"Large": 12}, "card", last_order=-70),
    Buyer("Saturday market", (SAT,), {"Large": 18, "Medium": 12, "Jumbo": 5, "Small": 4}),
    Buyer("Prairie Wholesale", (MON, THU), {}, "bank_transfer", 21),
]

# In stop order. Each has a standing order, and between them there is a delivery on every day.
ROUTES = {
    "North": ["Sunrise Bakery", "Corner Shop", "Oak Street Grocer"],
    "Lakeside": ["Elm Care Home", "Lakeview Hotel"],
}
STOPS = {name: (route, n) for route, names in ROUTES.items() for n, name in enumerate(names, 1)}
