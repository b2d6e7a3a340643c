# ruff: noqa: E501
from tests.guards.calls import Row
from tests.guards.rows import (
    CASH,
    LINES,
    MANAGE,
    READ,
    SALES,
    WHY,
    named_rows,
    record_rows,
)

ORDER = 20
# fmt: off
ROWS = [
    Row("OMSW.", READ, "GET /customers", "list_customers"),
    Row("OMSW.", READ, "GET /customers/@customer", "get_customer customer=@customer"),
    Row("OMSW.", SALES, "POST /customers", "save_customers", {"name": "New"}),
    Row("OMSW.", SALES, "PATCH /customers/@spare_customer", "save_customers id=@spare_customer", {"version": 1, "name": "New"}),
    Row("OMSW.", SALES, "POST /customers/@customer/archive", "transition_customer id=@customer to=archived"),
    Row("OMSW.", SALES, "POST /customers/@archived_customer/activate", "transition_customer id=@archived_customer to=active"),
    Row("OM...", SALES, "DELETE /customers/@spare_customer", "transition_customer id=@spare_customer to=deleted"),
    Row("OMS..", READ, "GET /reports/sales", "read_sales_summary", {"group_by": "customer"}),
    Row("OMS..", READ, "GET /reports/sales", "read_sales_summary", {"group_by": "product"}),
    Row("OMSW.", READ, "GET /sales", "list_sales_orders"),
    Row("OMSW.", READ, "GET /sales", "list_sales_orders", {"customer_id": "@customer"}),
    Row("OMSW.", READ, "GET /sales/@order", "list_sales_orders order=@order"),
    Row("OMSW.", SALES, "POST /sales", "record_sale", {"customer_id": "@customer", "lines": LINES, "confirm": True}),
    Row("OMSW.", SALES, "PATCH /sales/@draft", "update_sales_order id=@draft", {"version": 2, "customer_id": "@debtor", "lines": LINES}),
    Row("OMSW.", SALES, "POST /sales/@draft/confirm", "transition_sales_order id=@draft to=confirmed", {"discount_reason": "volume"}),
    Row("OMSW.", SALES, "POST /sales/@draft/cancel", "transition_sales_order id=@draft to=cancelled"),
    Row("OMSW.", SALES, "DELETE /sales/@draft", "transition_sales_order id=@draft to=deleted"),
    Row("OM...", SALES, "POST /sales/@unpaid_order/void", "transition_sales_order id=@unpaid_order to=voided", WHY),
    Row("OM...", SALES, "POST /sales/@unpaid_order/correct", "correct_sale id=@unpaid_order", WHY | {"prices": [{"product_id": "@product", "unit_price": "110"}]}),
    Row("OMS..", READ, "GET /reports/sales", "read_sales_summary", {"group_by": "grade", "customer_id": "@customer"}),
    Row("OMSW.", READ, "GET /prices", "list_prices"),
    Row("OM...", MANAGE, "POST /prices", "save_prices", {"product_id": "@product", "customer_id": "@customer", "price": "95"}),
    Row("OMS..", READ, "GET /reports/tax", "read_tax_summary"),
    Row("OMSWR", READ, "GET /tax-rates", "list_tax_rates"),
    Row("OMSWR", READ, "GET /tax-rates/@tax_rate", "list_tax_rates"),
    Row("OM...", MANAGE, "POST /tax-rates", "save_tax_rates", {"name": "New", "percent": "5"}),
    Row("OM...", MANAGE, "PATCH /tax-rates/@spare_tax_rate", "save_tax_rates id=@spare_tax_rate", {"version": 1, "percent": "5"}),
    Row("OM...", MANAGE, "POST /tax-rates/@spare_tax_rate/archive", "transition_setup_record kind=tax_rate id=@spare_tax_rate to=archived"),
    Row("OM...", MANAGE, "POST /tax-rates/@archived_tax_rate/activate", "transition_setup_record kind=tax_rate id=@archived_tax_rate to=active"),
    Row("OM...", MANAGE, "DELETE /tax-rates/@spare_tax_rate", "transition_setup_record kind=tax_rate id=@spare_tax_rate to=deleted"),
    # The money tier, which the service decides and no declaration shows.
    Row("OMS..", READ, "GET /sales", "list_sales_orders", {"unpaid": True}),
    Row("OMS..", SALES, "POST /sales", "record_sale", {"customer_id": "@debtor", "lines": LINES, "confirm": True, "payment": CASH}),
    Row("OMS..", SALES, "POST /sales/@draft/confirm", "transition_sales_order id=@draft to=confirmed", {"discount_reason": "volume", "payment": CASH}),
    Row("OM...", SALES, "POST /customers", "save_customers", {"name": "New", "credit_limit": "9"}),
    Row("OM...", SALES, "POST /customers", "save_customers", {"name": "New", "payment_terms_days": 9}),
    Row("OM...", SALES, "POST /customers", "save_customers", {"name": "New", "tax_exempt": True}),
    Row("OMS..", SALES, "POST /sales", "record_sale", {"lines": LINES, "confirm": True, "payment": {"method": "cash"}}),
    *record_rows("OMSWR", "tax_rate", "/tax-rates/@tax_rate"),
    *named_rows("product", "list_products", grade_id="@grade", unit="tray", price="3"),
    *record_rows("OMSW.", "customer", "/customers/@customer"),
    *record_rows("OMSW.", "sales_order", "/sales/@order"),
    *record_rows("OMSW.", "sales_order", "/sales/@draft"),
    *record_rows("OMSWR", "product", "/products/@product"),
]
# fmt: on
PAGES = {
    "/settings/(products|tax-rates)(/ID(/history)?)?": "OMSWR",
    "/settings/(products|tax-rates|prices)/.*|/customers/ID/delete|/orders/ID/correct": "OM...",
    "/settings/prices|/orders/ID/void": "OMSW.",
    "/tax": "OMS..",
    "/(customers|orders)(/new|/names|/ID(/history|/edit)?)?": "OMSW.",
    "/customers/ID/(archive|activate)|/orders/ID/(confirm|cancel|delete)": "OMSW.",
}
PAGE_RECORDS = {
    "/customers": ["customer", "debtor"],
    "/orders": ["order", "draft"],
    "/settings/products": ["product"],
    "/settings/tax-rates": ["tax_rate"],
}
NOT_FREE_TEXT = {
    "customer_id",
    "product_id",
    "order_id",
    "price",
    "unit_price",
    "credit_limit",
    "discount_percent",
    "percent",
    "tax_rate_id",
    "repeat",
    "route",
    "language",
}
NOT_EXPORTED = {"number_series": "It is the last invoice and credit note number."}
# An order's `reference` is ours, while a payment's is typed. So these are reviewed one by one.
REVIEWED_TEXT = {
    "customer",
    "product",
    "invoice_number",
    "route",
    "tax_rate",
    "correct_sale reference",
    "record_sale payment.number",
    "correct_sale payment.number",
    "transition_sales_order payment.number",
    "list_sales_orders items[].reference",
    "record_sale reference",
    "update_sales_order reference",
    "transition_sales_order reference",
}


async def write_up(books):
    await books.add_named("customer")
    await books.add_named("product")
    await books.add_named("tax_rate", "/tax-rates", percent="10")
    eggs = {"grade_id": books.ids["grade"], "unit": "tray", "price": "100"}
    await books.write(f"/products/{books.ids['product']}", "PATCH", version=1, **eggs)
    await books.write(
        f"/customers/{books.ids['customer']}", "PATCH", version=1, credit_limit="5000"
    )
    ids, cash = books.ids, {"amount": "10", "method": "cash"}
    lines = [{"product_id": ids["product"], "quantity": 2, "unit_price": "90"}]
    order = {"lines": lines, "discount_reason": "other"}

    async def sell(customer, **more):
        return await books.write("/sales", customer_id=ids[customer], **order, **more)

    ids["order"] = await sell("customer", confirm=True, payment=dict(cash))
    ids["draft"] = await sell("customer")
    await books.write(f"/sales/{ids['draft']}", "PATCH", version=1)
    confirmation = {"discount_reason": "other", "payment": dict(cash)}
    await books.write(f"/sales/{await sell('customer')}/confirm", **confirmation)

    for part in ("debtor", "creditor"):
        ids[part] = await books.write("/customers", name=books.name(part))
    await books.write(f"/sales/{await sell('debtor', confirm=True)}/void")
    ids["unpaid_order"] = await sell("debtor", confirm=True)
    await books.write(f"/sales/{ids['unpaid_order']}/correct")
    ahead = {"product_id": ids["product"], "price": "120", "date_from": books.farm.day(400)}
    await books.write("/prices", **ahead)
    await books.write("/prices", **ahead, customer_id=ids["customer"])


async def fill_site(farm, markup):
    post = farm.owner.post
    await post("/tax-rates", name=markup, percent="8.875")
    await post(f"/tax-rates/{(await post('/tax-rates', name='Old', percent='5'))['id']}/archive")
    goods = await post("/products", name=f"{markup} 2", unit=f"{markup} 2", tax_rate_id=markup)
    await post("/prices", product_id=goods["id"], price="33.33")
    await post("/prices", product_id=goods["id"], price="30", customer_id=markup)
    lines = [{"product_id": goods["id"], "quantity": 1.5}]
    await post("/sales", lines=lines, confirm=True, payment={"method": "cash"})
