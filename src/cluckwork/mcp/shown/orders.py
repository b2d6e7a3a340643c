from cluckwork.commerce.customers import CustomerName
from cluckwork.commerce.orders.records import Order, OrderLine
from cluckwork.commerce.products import Product
from cluckwork.commerce.receivables.summary import SalesGroup

SHOWN_TEXT: dict[type, str] = {
    CustomerName: "name",
    Product: "name grade unit",
    Order: "reference customer",
    OrderLine: "product unit",
    SalesGroup: "name",
}
# Safe, but not worth their tokens on every line of a page of orders.
LEFT_OUT: dict[type, str] = {OrderLine: "grade_id list_price"}
