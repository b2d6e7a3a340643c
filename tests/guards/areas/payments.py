# ruff: noqa: E501
from tests.guards.calls import Row
from tests.guards.rows import (
    CASH,
    READ,
    SALES,
    WHY,
    record_rows,
)

ORDER = 30
# fmt: off
ROWS = [
    Row("OMS..", READ, "GET /customers/balances", "list_customer_balances"),
    Row("OMS..", READ, "GET /customers/balances", "list_customer_balances", {"customer_id": "@customer"}),
    Row("OMS..", READ, "GET /customers/@customer/statement", "read_statement customer=@customer"),
    Row("OMS..", READ, "GET /reports/aging", "read_aging"),
    Row("OMS..", READ, "GET /reports/aging", "read_aging", {"customer_id": "@customer"}),
    Row("OMS..", READ, "GET /payments", "list_payments"),
    Row("OMS..", READ, "GET /payments", "list_payments", {"customer_id": "@customer"}),
    Row("OMS..", READ, "GET /payments/@payment", "list_payments"),
    Row("OMS..", READ, "GET /sales/@order/payments", "list_order_payments order=@order"),
    Row("OMS..", SALES, "POST /sales/@order/payments", "record_payment order=@order", CASH),
    Row("OMS..", SALES, "POST /customers/@customer/payments", "record_payment customer=@customer", CASH),
    Row("OM...", SALES, "POST /customers/@customer/credit-notes", "record_credit kind=credit_note customer=@customer", {"order_id": "@order", "amount": "7"} | WHY),
    Row("OM...", SALES, "POST /customers/@creditor/refunds", "record_credit kind=refund customer=@creditor", CASH | WHY),
    Row("OM...", SALES, "POST /customers/@customer/write-offs", "record_credit kind=write_off customer=@customer", {"amount": "2"} | WHY),
    Row("OM...", SALES, "POST /opening-balances", "record_opening_balances", {"items": [{"customer_id": "@customer", "amount": "13"}]}),
    Row("OM...", SALES, "POST /customers/merge", "merge_customers", {"keep_id": "@customer", "merge_id": "@creditor"}),
    Row("OMS..", SALES, "POST /payments/@own_payment/void", "transition_payment id=@own_payment to=voided", WHY),
    Row("OM...", SALES, "POST /payments/@payment/return", "transition_payment id=@payment to=returned"),
    Row("OM...", SALES, "POST /payments/@returned_payment/restore", "transition_payment id=@returned_payment to=recorded"),
    *record_rows("OMS..", "payment", "/payments/@payment"),
]
# fmt: on
PAGES = {
    "/customers/ID/(credit-note|refund|write-off|merge)|/orders/ID/credit-note": "OM...",
    "/payments/ID/(return|restore)|/owed/opening": "OM...",
    "/owed|/payments.*|/customers/ID/statement|/orders/ID/pay": "OMS..",
}
PAGE_RECORDS = {"/payments": ["payment"]}
REVIEWED_TEXT = {
    "record_payment allocations[].reference",
    "record_credit allocations[].reference",
    "transition_payment allocations[].reference",
    "read_statement items[].reference",
    # Cluckwork writes these numbers itself.
    *[
        f"{tool} items[].number"
        for tool in ("list_order_payments", "list_payments", "read_statement")
    ],
    *[
        f"{tool} {field}"
        for tool in ("record_payment", "record_credit", "transition_payment")
        for field in ("number", "allocations[].invoice_number")
    ],
    "merge_customers merged",  # A customer's name.
}
NOT_FREE_TEXT = {"keep_id", "merge_id"}
NOT_EXPORTED = {"payment_totals": "It follows from the payments."}


async def write_up(books):
    ids, cash = books.ids, {"amount": "10", "method": "cash"}
    ids["payment"] = await books.write(f"/sales/{ids['order']}/payments", **cash)
    await books.write(f"/customers/{ids['customer']}/credit-notes", amount="5")
    await books.write(f"/customers/{ids['customer']}/write-offs", amount="1")
    mistaken = await books.write(f"/customers/{ids['customer']}/payments", **cash)
    await books.write(f"/payments/{mistaken}/void")
    bounced = ids["returned_payment"] = await books.write(f"/sales/{ids['order']}/payments", **cash)
    await books.write(f"/payments/{bounced}/return")
    sales = books.staff["sales"]
    paid = await sales.post(f"/sales/{ids['order']}/payments", amount="1", method="card")
    ids["own_payment"] = paid["id"]
    creditor = f"/customers/{ids['creditor']}"
    await books.write(
        f"{creditor}/payments", amount="50", method="card", keep_surplus_as_credit=True
    )
    await books.write(f"{creditor}/refunds", **cash)


async def fill_site(farm, markup):
    post = farm.owner.post
    opening = {"customer": "Old debtor", "amount": "40", "date": farm.day(-200)}
    (debt,) = (await post("/opening-balances", items=[opening]))["items"]
    account = f"/customers/{debt['customer_id']}"
    cheque = await post(f"{account}/payments", amount="30", method="check")
    await post(f"/payments/{cheque['id']}/return", reason=markup)
    await post(f"{account}/write-offs", amount="10", reason=markup)


async def move_money(books):
    """Take two customers from debt into credit by every means, and change nothing else."""
    owner, ids = books.farm.owner, books.ids
    await owner.post(f"/payments/{ids['payment']}/void", reason="It bounced")
    for customer in ("customer", "debtor"):
        account = f"/customers/{ids[customer]}"
        await owner.post(f"{account}/credit-notes", amount="3")
        paid = {"amount": "900", "method": "cash", "keep_surplus_as_credit": True}
        await owner.post(f"{account}/payments", **paid)
        await owner.post(f"{account}/refunds", amount="1", method="cash")
