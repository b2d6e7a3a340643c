from cluckwork.commerce.deliveries.records import ComingDraft, StandingLine, StandingOrder
from cluckwork.commerce.deliveries.rounds import DeliveryStop, Goods, Shortage

SHOWN_TEXT: dict[type, str] = {
    StandingOrder: "customer",
    StandingLine: "product unit",
    ComingDraft: "reference",
    DeliveryStop: "reference customer route",
    Goods: "product unit",
    Shortage: "grade",
}
LEFT_OUT: dict[type, str] = {StandingLine: "product_id", Shortage: "grade_id"}
