from cluckwork.oversight.history import Facts
from cluckwork.production.supplies.catalogue import Supply
from cluckwork.production.supplies.measures import Pack
from cluckwork.production.supplies.records import SupplyUse
from cluckwork.production.supplies.usage import FeedLine

SHOWN_TEXT: dict[type, str] = {
    Supply: "name unit",
    Pack: "name",
    SupplyUse: "supply unit flock",
    FeedLine: "supply unit",
    Facts: "supply",
}
