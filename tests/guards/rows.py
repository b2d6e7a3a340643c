"""What the rows of the access matrix are written with."""

# ruff: noqa: E501
from tests.guards.calls import Row

READ, ENTRIES, SALES, MANAGE = "farm:read", "daily-entries:write", "sales:write", "farm:manage"
CASH = {"amount": "7", "method": "cash"}
WHY = {"reason": "A mistake"}
LINES = [{"product_id": "@product", "quantity": 1}]
GRADES = [{"grade_id": "@grade", "quantity": 20, "unit": "tray"}]
PLACED = {"placement_date": "2020-01-01", "initial_count": 10}
DAYS = {"date_from": "@today", "date_to": "@today"}
COSTS_READ, COSTS_WRITE, DETAILS = "costs:read", "costs:write", "details:read"


# fmt: off
def named_rows(kind, lister, **new):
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


# A row whose tool needs two scopes names both, its route's last: "farm:read costs:read".
def record_rows(roles, kind, path, moves=True, scope=READ):
    which = f"kind={kind} id={path.rpartition('/')[2]}"
    history = Row(roles, scope, f"GET {path}/history", f"read_history {which}")
    allowed = Row(roles, scope, f"GET {path}/transitions", f"list_allowed_transitions {which}")
    return [history, allowed] if moves else [history]
# fmt: on
