"""Who may do what, written out by hand rather than read from the declarations.

A row gives the roles (Owner, Manager, Sales, Worker, Read-only), the scope, a REST request, and the
tool call that does the same. `@order` stands for that record's id in `Books.ids`.
"""

# ruff: noqa: E501
from tests.guards.calls import Row

READ, ENTRIES, SALES, MANAGE = "farm:read", "daily-entries:write", "sales:write", "farm:manage"
CASH = {"amount": "7", "method": "cash"}
WHY = {"reason": "A mistake"}
LINES = [{"product_id": "@product", "quantity": 1}]
GRADES = [{"grade_id": "@grade", "quantity": 20, "unit": "tray"}]
PLACED = {"placement_date": "2020-01-01", "initial_count": 10}
DAYS = {"date_from": "@today", "date_to": "@today"}

# fmt: off
_FARM = [
    Row("OMSWR", READ, "GET /farm", "get_farm"),
    Row("O....", MANAGE, "PATCH /farm", "update_farm", {"version": "@farm_version", "name": "Two"}),
    Row("OM...", READ, "GET /audit"),
    Row("OM...", READ, "GET /imports"),
    Row("OM...", READ, "GET /exports"),
    Row("OM...", READ, "GET /exports/customers"),
    Row("OM...", MANAGE, "POST /imports/customers", None, b"name\nMaria\n"),
]

_CUSTOMERS = [
    Row("OMSW.", READ, "GET /customers", "list_customers"),
    Row("OMSW.", READ, "GET /customers/@customer", "get_customer customer=@customer"),
    Row("OMSW.", SALES, "POST /customers", "save_customers", {"name": "New"}),
    Row("OMSW.", SALES, "PATCH /customers/@spare_customer", "save_customers id=@spare_customer", {"version": 1, "name": "New"}),
    Row("OMSW.", SALES, "POST /customers/@customer/archive", "transition_customer id=@customer to=archived"),
    Row("OMSW.", SALES, "POST /customers/@archived_customer/activate", "transition_customer id=@archived_customer to=active"),
    Row("OM...", SALES, "DELETE /customers/@spare_customer", "transition_customer id=@spare_customer to=deleted"),
    Row("OMS..", READ, "GET /customers/balances", "list_customer_balances"),
    Row("OMS..", READ, "GET /customers/balances", "list_customer_balances", {"customer_id": "@customer"}),
    Row("OMS..", READ, "GET /customers/@customer/statement", "read_statement customer=@customer"),
    Row("OMS..", READ, "GET /reports/aging", "read_aging"),
    Row("OMS..", READ, "GET /reports/aging", "read_aging", {"customer_id": "@customer"}),
    Row("OMS..", READ, "GET /reports/sales", "read_sales_summary", {"group_by": "customer"}),
    Row("OMS..", READ, "GET /reports/sales", "read_sales_summary", {"group_by": "product"}),
]

_ORDERS = [
    Row("OMSW.", READ, "GET /sales", "list_sales_orders"),
    Row("OMSW.", READ, "GET /sales", "list_sales_orders", {"customer_id": "@customer"}),
    Row("OMSW.", READ, "GET /sales/@order", "list_sales_orders order=@order"),
    Row("OMSW.", SALES, "POST /sales", "record_sale", {"customer_id": "@customer", "lines": LINES, "confirm": True}),
    Row("OMSW.", SALES, "PATCH /sales/@draft", "update_sales_order id=@draft", {"version": 2, "customer_id": "@debtor", "lines": LINES}),
    Row("OMSW.", SALES, "POST /sales/@draft/confirm", "transition_sales_order id=@draft to=confirmed", {"discount_reason": "volume"}),
    Row("OMSW.", SALES, "POST /sales/@draft/cancel", "transition_sales_order id=@draft to=cancelled"),
    Row("OMSW.", SALES, "DELETE /sales/@draft", "transition_sales_order id=@draft to=deleted"),
    Row("OM...", SALES, "POST /sales/@unpaid_order/void", "transition_sales_order id=@unpaid_order to=voided", WHY),
    # The money tier, which the service decides and no declaration shows.
    Row("OMS..", READ, "GET /sales", "list_sales_orders", {"unpaid": True}),
    Row("OMS..", SALES, "POST /sales", "record_sale", {"customer_id": "@debtor", "lines": LINES, "confirm": True, "payment": CASH}),
    Row("OMS..", SALES, "POST /sales/@draft/confirm", "transition_sales_order id=@draft to=confirmed", {"discount_reason": "volume", "payment": CASH}),
    Row("OM...", SALES, "POST /customers", "save_customers", {"name": "New", "credit_limit": "9"}),
    Row("OM...", SALES, "POST /customers", "save_customers", {"name": "New", "payment_terms_days": 9}),
]

_PAYMENTS = [
    Row("OMS..", READ, "GET /payments", "list_payments"),
    Row("OMS..", READ, "GET /payments", "list_payments", {"customer_id": "@customer"}),
    Row("OMS..", READ, "GET /payments/@payment", "list_payments"),
    Row("OMS..", READ, "GET /sales/@order/payments", "list_order_payments order=@order"),
    Row("OMS..", SALES, "POST /sales/@order/payments", "record_payment order=@order", CASH),
    Row("OMS..", SALES, "POST /customers/@customer/payments", "record_payment customer=@customer", CASH),
    Row("OM...", SALES, "POST /customers/@customer/credit-notes", "record_credit kind=credit_note customer=@customer", {"order_id": "@order", "amount": "7"} | WHY),
    Row("OM...", SALES, "POST /customers/@creditor/refunds", "record_credit kind=refund customer=@creditor", CASH | WHY),
    Row("OM...", SALES, "POST /payments/@payment/void", "transition_payment id=@payment to=voided", WHY),
]

_PRODUCTION = [
    Row("OMSWR", READ, "GET /daily-entries", "list_daily_entries"),
    Row("OMSWR", READ, "GET /daily-entries/@entry", "list_daily_entries flock=@flock"),
    Row("OM.W.", ENTRIES, "POST /daily-entries", "record_daily_entry", {"flock_id": "@flock", "grades": GRADES, "submit": True}),
    Row("OM.W.", ENTRIES, "POST /daily-entries/@draft_entry/submit", "transition_daily_entry id=@draft_entry to=submitted"),
    Row("OM.W.", ENTRIES, "DELETE /daily-entries/@draft_entry", "transition_daily_entry id=@draft_entry to=deleted"),
    Row("OM...", ENTRIES, "POST /daily-entries/@entry/void", "transition_daily_entry id=@entry to=voided", WHY),
    Row("OM...", ENTRIES, "POST /daily-entries/@entry/correct", "correct_daily_entry id=@entry", {"version": 1, "deaths": 1} | WHY),
    Row("OMSWR", READ, "GET /reports/production", "read_production", {"group_by": "flock"}),
    Row("OMSWR", READ, "GET /reports/production", "read_production", {"group_by": "day", "flock_id": "@flock"}),
    Row("OMSWR", READ, "GET /withdrawals", "list_withdrawals"),
    Row("OMSWR", READ, "GET /withdrawals/@withdrawal", "list_withdrawals flock=@flock"),
    Row("OM.W.", ENTRIES, "POST /flocks/@flock/withdrawals", "record_withdrawal flock=@flock", DAYS),
    Row("OM...", ENTRIES, "POST /withdrawals/@withdrawal/void", "transition_withdrawal id=@withdrawal to=voided", WHY),
    Row("OMSWR", READ, "GET /flocks/@flock/movements", "list_movements kind=flock id=@flock"),
    Row("OM...", MANAGE, "POST /flocks/@flock/movements", "record_bird_movement flock=@flock", {"kind": "cull", "birds": 1} | WHY),
    Row("OM...", MANAGE, "POST /flocks/@spare_flock/deplete", "transition_flock id=@spare_flock to=depleted"),
    Row("OMSWR", READ, "GET /stock", "read_stock"),
    Row("OMSWR", READ, "GET /stock/lots", "list_egg_lots"),
    Row("OMSWR", READ, "GET /stock/lots/@lot", "list_egg_lots grade=@grade"),
    Row("OM...", MANAGE, "POST /stock/lots", "add_egg_lot", {"grade_id": "@grade", "quantity": 5}),
    Row("OMSWR", READ, "GET /stock/lots/@lot/movements", "list_movements kind=egg_lot id=@lot"),
    Row("OM...", MANAGE, "POST /stock/lots/@lot/movements", "record_stock_movement lot=@lot", {"kind": "own_use", "quantity": 1} | WHY),
    Row("OMSW.", READ, "GET /trace", "trace_eggs", {"flock_id": "@flock"}),
    Row("OMSW.", READ, "GET /trace", "trace_eggs", {"order_id": "@order"}),
]


def _register(kind, lister, **new):
    many, spare, old = f"/{kind}s", f"@spare_{kind}", f"@archived_{kind}"
    return [
        Row("OMSWR", READ, f"GET {many}", lister),
        Row("OMSWR", READ, f"GET {many}/@{kind}", lister),
        Row("OM...", MANAGE, f"POST {many}", f"save_{kind}s", {"name": "New"} | new),
        Row("OM...", MANAGE, f"PATCH {many}/{spare}", f"save_{kind}s id={spare}", {"version": 1, "name": "New"}),
        Row("OM...", MANAGE, f"POST {many}/{spare}/archive", f"transition_{kind} id={spare} to=archived"),
        Row("OM...", MANAGE, f"POST {many}/{old}/activate", f"transition_{kind} id={old} to=active"),
        Row("OM...", MANAGE, f"DELETE {many}/{spare}", f"transition_{kind} id={spare} to=deleted"),
    ]


def _record(roles, kind, path, moves=True):
    which = f"kind={kind} id={path.rpartition('/')[2]}"
    history = Row(roles, READ, f"GET {path}/history", f"read_history {which}")
    allowed = Row(roles, READ, f"GET {path}/transitions", f"list_allowed_transitions {which}")
    return [history, allowed] if moves else [history]


MATRIX = [
    *_FARM, *_CUSTOMERS, *_ORDERS, *_PAYMENTS, *_PRODUCTION,
    *_register("product", "list_products", grade_id="@grade", unit="tray", price="3"),
    *_register("grade", "get_farm"),
    *_register("unit", "get_farm", eggs=18),
    *_register("flock", "list_flocks", **PLACED),
    *_record("OMSW.", "customer", "/customers/@customer"),
    *_record("OMSW.", "sales_order", "/sales/@order"),
    *_record("OMSW.", "sales_order", "/sales/@draft"),
    *_record("OMS..", "payment", "/payments/@payment"),
    *_record("OMSWR", "product", "/products/@product"),
    *_record("OMSWR", "grade", "/grades/@grade"),
    *_record("OMSWR", "unit", "/units/@unit"),
    *_record("OMSWR", "flock", "/flocks/@flock"),
    *_record("OMSWR", "daily_entry", "/daily-entries/@entry"),
    *_record("OMSWR", "withdrawal", "/withdrawals/@withdrawal"),
    *_record("OMSWR", "egg_lot", "/stock/lots/@lot", moves=False),
]
# fmt: on

TOOL_ROWS = [row for row in MATRIX if row.call]


def rows_of(tool):
    return [row for row in TOOL_ROWS if row.call.split()[0] == tool]
