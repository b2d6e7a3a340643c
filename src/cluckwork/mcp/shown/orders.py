from cluckwork.commerce.customers import Customer, CustomerName
from cluckwork.commerce.orders.records import Order, OrderLine
from cluckwork.commerce.price_list import DatedPrice
from cluckwork.commerce.products import Product
from cluckwork.commerce.receivables.summary import SalesGroup
from cluckwork.commerce.tax_rates import TaxRate
from cluckwork.costs.tax_summary import RateTotal
from cluckwork.oversight.history import Facts

SHOWN_TEXT: dict[type, str] = {
    CustomerName: "name",
    Customer: "route",
    Product: "name grade unit tax_rate",
    DatedPrice: "product customer unit",
    TaxRate: "name",
    RateTotal: "tax_rate",
    Facts: "invoice_number route tax_rate",
    Order: "reference invoice_number customer",
    OrderLine: "product unit",
    SalesGroup: "name",
}
# Safe, but not worth their tokens on every line of a page of orders.
LEFT_OUT: dict[type, str] = {
    Order: "tax_by_rate prices_include_tax",
    OrderLine: "grade_id flock_id list_price tax_percent",
    DatedPrice: "product_id",
}
