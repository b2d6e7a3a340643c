"""Writes a varied book through version 0.1.0, and keeps every request with its reply.

It runs with that commit's own source and test helpers on the path, never today's:

    story.py DATABASE_URL FOLDER

The same story is told to two farms, one through REST and one through the tools.
"""

import asyncio
import csv
import gzip
import io
import json
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from cluckwork.db.migrate import migrate
from cluckwork.identity import users
from tests.support.browser import Visitor
from tests.support.farm import PASSWORD, Farm
from tests.support.oauth import App
from tests.support.server import serving

PATHS = {
    "customer": "/customers",
    "product": "/products",
    "grade": "/grades",
    "unit": "/units",
    "flock": "/flocks",
    "sales_order": "/sales",
    "payment": "/payments",
    "daily_entry": "/daily-entries",
    "withdrawal": "/withdrawals",
    "egg_lot": "/stock/lots",
}
VERBS = {
    "archived": "archive",
    "active": "activate",
    "depleted": "deplete",
    "confirmed": "confirm",
    "cancelled": "cancel",
    "submitted": "submit",
    "voided": "void",
}
FREE_TEXT = ("reason", "note", "name")
CASH = {"method": "cash"}


def for_tool(value):
    if isinstance(value, dict):
        return {name.removesuffix("_id"): for_tool(each) for name, each in value.items()}
    return [for_tool(each) for each in value] if isinstance(value, list) else value


class Teller:
    def __init__(self, farm, by_tool):
        self.farm, self.by_tool, self.day = farm, by_tool, farm.day
        self.writes, self.reads = [], []

    async def send(self, request):
        return await self.farm.server.http.request(**request)

    def rest(self, method, path, **options):
        headers = self.farm.owner.headers | options.pop("headers", {})
        return {"method": method, "url": f"/api/v1{path}", "headers": headers, **options}

    def tool(self, name, arguments):
        params = {"name": f"cluckwork_{name}", "arguments": arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        headers = self.farm.owner.headers | {"MCP-Protocol-Version": "2025-11-25"}
        return {"method": "POST", "url": "/mcp", "headers": headers, "json": message}

    async def keep(self, calls, label, request, **more):
        response = await self.send(request)
        assert response.is_success, (label, response.text)
        if "csv" in response.headers.get("content-type", ""):
            reply = list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))
        else:
            reply = response.json() if response.content else None
        if request["url"] == "/mcp":
            assert not reply["result"].get("isError"), (label, reply)
            reply = reply["result"]["structuredContent"]
        calls.append({"label": label, "request": request, "reply": reply, **more})
        return reply

    async def write(self, route, tool, arguments, id=None, /, **body):
        """Also keeps the same key with other arguments, which must be refused."""
        method, path = route.split()
        key = f"key {len(self.writes)}"

        def request(id, body):
            if not self.by_tool:
                sent = {"json": body} if body else {}
                headers = {"Idempotency-Key": key}
                return self.rest(method, path.format(id=id), headers=headers, **sent)
            given = {name: id if v == "{id}" else v for name, v in arguments.items()}
            given |= {name: v for name, v in for_tool(body).items() if v is not None}
            if cleared := [name for name, value in body.items() if value is None]:
                given["clear"] = cleared
            given = {"items": [given]} if tool.startswith("save_") else given
            return self.tool(tool, given | {"idempotency_key": key})

        text = next((name for name in FREE_TEXT if body.get(name)), None)
        other = request(id, body | {text: "Other"}) if text else request(str(uuid4()), body)
        label = f"cluckwork_{tool}" if self.by_tool else route
        reply = await self.keep(self.writes, label, request(id, body), other=other)
        assert "idempotency_key_reused" in (await self.send(other)).text, label
        return reply and record_in(reply)

    async def add(self, kind, **body):
        return await self.write(f"POST {PATHS[kind]}", f"save_{kind}s", {}, **body)

    async def edit(self, kind, id, **body):
        tool = f"update_{kind}" if kind == "sales_order" else f"save_{kind}s"
        body["version"] = await self.version(kind, id)
        await self.write(f"PATCH {PATHS[kind]}/{{id}}", tool, {"id": "{id}"}, id, **body)

    async def move(self, kind, id, to, **body):
        path = f"{PATHS[kind]}/{{id}}"
        route = f"DELETE {path}" if to == "deleted" else f"POST {path}/{VERBS[to]}"
        await self.write(route, f"transition_{kind}", {"id": "{id}", "to": to}, id, **body)

    async def version(self, kind, id):
        return (await self.farm.owner.get(f"{PATHS[kind]}/{id}"))["version"]

    async def read(self, path, tool=None, arguments=None, id=None, /, **query):
        if not self.by_tool:
            request = self.rest("GET", path.format(id=id), params=query)
            return await self.keep(self.reads, f"GET {path}", request)
        if tool:
            request = self.tool(tool, (arguments or {}) | for_tool(query))
            return await self.keep(self.reads, f"cluckwork_{tool}", request)
        return None


def record_in(reply):
    """The id of the record that a write made, wherever its reply has it."""
    if isinstance(reply, dict) and "id" in reply:
        return reply["id"]
    parts = reply.values() if isinstance(reply, dict) else reply
    return next(filter(None, (record_in(p) for p in parts if isinstance(p, dict | list))), None)


async def named_records(t):
    version = (await t.farm.owner.get("/farm"))["version"]
    settings = {"name": "Høns & Søn", "payment_terms_days": 7, "max_discount_percent": "12.5"}
    await t.write("PATCH /farm", "update_farm", {}, version=version, **settings)
    placed = {"placement_date": t.day(-80), "initial_count": 900}
    kinds = {"customer": {}, "product": {}, "grade": {}, "unit": {"eggs": 6}, "flock": placed}
    for kind, fields in kinds.items():
        spare = await t.add(kind, name=f"Spare {kind}", **fields)
        await t.edit(kind, spare, name=f"Renamed {kind}")
        if kind == "flock":
            await t.move(kind, spare, "depleted")
        for to in ("archived", "active", "archived"):
            await t.move(kind, spare, to)
        await t.move(kind, await t.add(kind, name=f"Mistaken {kind}", **fields), "deleted")
    t.grade, t.flock = await t.add("grade", name="Blue"), await t.add("flock", name="A", **placed)
    t.tray = await t.add("product", name="Blue tray", price="9.95", grade_id=t.grade, unit="tray")
    t.manure = await t.add("product", name="Manure", price="3.05")
    details = {"phone": "555 0100", "email": "ana@farm.example", "address": "1 Lane", "note": "=1"}
    t.ana = await t.add("customer", name="Ana", credit_limit="900", **details)
    t.ben = await t.add("customer", name="Ben", payment_terms_days=30, note="Back door")
    await t.edit("customer", t.ben, note=None, phone="555 0101")
    await t.edit("product", t.tray, price="10.05")


async def production(t):
    async def lay(days_ago, eggs=600, **body):
        grades = [{"grade_id": t.grade, "quantity": eggs}]
        body.setdefault("submit", False)
        body |= {"flock_id": t.flock, "date": t.day(-days_ago), "grades": grades, "note": "Warm"}
        return await t.write("POST /daily-entries", "record_daily_entry", {}, **body)

    await lay(20, eggs=20, submit=True)  # Less than a tray, so that an order draws on two lots.
    await lay(19, eggs=850, cracked=4, dirty=2, deaths=1, submit=True)
    corrected, route = await lay(18, submit=True), "POST /daily-entries/{id}/correct"
    change = {"version": await t.version("daily_entry", corrected), "cracked": 3, "reason": "Miss"}
    await t.write(route, "correct_daily_entry", {"id": "{id}"}, corrected, **change)
    await t.move("daily_entry", await lay(17, submit=True), "voided", reason="Wrong flock")
    await t.move("daily_entry", await lay(5), "submitted")
    await t.move("daily_entry", await lay(3), "deleted")
    await lay(1, eggs=100)
    await lay(1, eggs=50, mode="add")

    bought = {"grade_id": t.grade, "quantity": 10, "unit": "tray", "source": "purchase"}
    lot = await t.write("POST /stock/lots", "add_egg_lot", {}, note="Market", **bought)
    for kind, eggs in {"breakage": 4, "own_use": 6, "disposal": 1, "recount": 280}.items():
        route, body = "POST /stock/lots/{id}/movements", {"kind": kind, "quantity": eggs}
        await t.write(route, "record_stock_movement", {"lot": "{id}"}, lot, reason="So", **body)
    of_flock = {"flock": "{id}"}, t.flock
    for kind, birds in {"cull": 2, "adjustment": -1}.items():
        route, body = "POST /flocks/{id}/movements", {"kind": kind, "birds": birds}
        await t.write(route, "record_bird_movement", *of_flock, reason="So", **body)
    for first, last in ((-5, -4), (-40, -30)):
        body = {"date_from": t.day(first), "date_to": t.day(last), "medicine": "X", "note": "Vet"}
        route = "POST /flocks/{id}/withdrawals"
        withdrawal = await t.write(route, "record_withdrawal", *of_flock, **body)
    await t.move("withdrawal", withdrawal, "voided", reason="Wrong dates")


async def sales(t):
    async def sell(customer, trays, days_ago=0, price=None, **body):
        eggs = {"product_id": t.tray, "quantity": trays} | ({"unit_price": price} if price else {})
        body |= {"customer_id": customer, "order_date": t.day(-days_ago), "note": "By van"}
        body["lines"] = [eggs, {"product_id": t.manure, "quantity": 3}]
        body.setdefault("confirm", False)
        arguments = {"allow_duplicate": True} if trays == 1 else {}
        return await t.write("POST /sales", "record_sale", arguments, **body)

    async def pay(customer, amount, **body):
        route, body = "POST /customers/{id}/payments", CASH | {"amount": amount} | body
        return await t.write(route, "record_payment", {"customer": "{id}"}, customer, **body)

    async def credit(kind, customer, **body):
        route = f"POST /customers/{{id}}/{kind.replace('_', '-')}s"
        arguments = {"kind": kind, "customer": "{id}"}
        return await t.write(route, "record_credit", arguments, customer, reason="Agreed", **body)

    first = await sell(t.ana, 2, 16, confirm=True, payment=CASH | {"amount": "5"})
    second = await sell(t.ana, 3, 12, "9", confirm=True, discount_reason="volume")
    await sell(t.ana, 4, 9, confirm=True, discount_percent="7.5", discount_reason="damaged_stock")
    body = {"amount": "6.10", "method": "check", "reference": "0042", "payment_date": t.day(-11)}
    await t.write("POST /sales/{id}/payments", "record_payment", {"order": "{id}"}, second, **body)
    await pay(t.ana, "30", payment_date=t.day(-8), note="On account")
    await t.move("payment", await pay(t.ana, "1.23"), "voided", reason="Typed twice")
    await credit("credit_note", t.ana, amount="2.50")
    await credit(
        "credit_note", t.ana, order_id=first, lines=[{"product_id": t.tray, "quantity": 1}]
    )

    draft = await sell(t.ben, 5)
    await t.edit("sales_order", draft, lines=[{"product_id": t.tray, "quantity": 6}], note=None)
    await t.move("sales_order", draft, "confirmed", payment={"method": "card"})
    await t.move("sales_order", draft, "voided", reason="Lost", keep_payments_as_credit=True)
    await t.move("sales_order", await sell(t.ben, 1), "cancelled")
    await t.move("sales_order", await sell(t.ben, 1), "deleted")
    await t.move("sales_order", await sell(t.ben, 2), "confirmed")
    await sell(t.ben, 7)
    await pay(t.ben, "50", method="mobile_payment", keep_surplus_as_credit=True)
    await credit("refund", t.ben, amount="10", **CASH)


async def imports(t):
    await t.add("flock", name="B", placement_date=t.day(-70), initial_count=300)
    files = {
        "customers": "name,phone\nCleo,555 0102\nDov,\n",
        "products": "name,price\nFeathers,1.10\n",
        "daily-entries": f"flock,date,Blue,deaths\nB,{t.day(-7)},250,1\nB,{t.day(-6)},255,0\n",
        "invoices": "number,customer,date,due_date,amount\n"
        f"A-1,Cleo,{t.day(-200)},{t.day(-170)},120.50\nA-2,Dov,{t.day(-45)},{t.day(-40)},8\n",
        "payments": f"customer,date,amount,method\nCleo,{t.day(-150)},20,cash\n",
    }
    for kind, text in files.items():
        headers = {"Content-Type": "text/csv", "Idempotency-Key": kind}
        request = t.rest("POST", f"/imports/{kind}", headers=headers, content=text)
        other = request | {"content": text + "\n"}
        await t.keep(t.writes, "POST /imports/{kind}", request, other=other)


async def questions(t):
    days, page = {"date_from": t.day(-300), "date_to": t.day()}, {"limit": 100}
    for kind in (*PATHS, "farm", "user", "token", "import"):
        await t.read("/audit", kind=kind, **page)
    await t.read("/farm", "get_farm")
    await t.read("/stock", "read_stock")
    await t.read("/customers/balances", "list_customer_balances")
    await t.read("/trace", "trace_eggs", flock_id=t.flock, **days)
    for days_ago in (0, 10, 160):
        await t.read("/reports/aging", "read_aging", as_of=t.day(-days_ago))
    for group in ("customer", "product", "month"):
        await t.read("/reports/sales", "read_sales_summary", group_by=group, **days)
    for group in ("flock", "week"):
        await t.read("/reports/production", "read_production", group_by=group, **days)
    for kind, path in PATHS.items():
        lister = {"grade": None, "unit": None, "daily_entry": "list_daily_entries"}
        await t.read(path, lister.get(kind, f"list_{kind}s"), **page)
        listed = await t.farm.owner.get(path, **page)
        made = {record_in(call["reply"] or {}) for call in t.writes}
        archived = []
        if kind in ("customer", "product", "grade", "unit", "flock"):
            archived = (await t.farm.owner.get(path, status="archived"))["items"]
        for id in dict.fromkeys(each["id"] for each in listed["items"] + archived):
            if kind in ("grade", "unit") and id not in made:
                continue
            which = {"kind": kind, "id": id}
            await t.read(f"{path}/{{id}}", None, None, id)
            await t.read(f"{path}/{{id}}/history", "read_history", which, id)
            if kind in ("flock", "egg_lot"):
                await t.read(f"{path}/{{id}}/movements", "list_movements", which, id)
            if kind == "customer":
                await t.read(f"{path}/{{id}}/statement", "read_statement", {kind: id}, id, **days)
            if kind == "sales_order":
                await t.read(f"{path}/{{id}}/payments", "list_order_payments", {"order": id}, id)
    for data_set in (await t.farm.owner.get("/exports"))["items"]:
        if "audit" not in data_set["name"]:  # Each export adds to it.
            await t.read(f"/exports/{data_set['name']}", format="csv")


async def people(farm):
    worker, left = await farm.client("worker"), await farm.client("manager")
    await users.set_disabled(farm.ctx, left.user_id, True)
    async with Visitor(farm.server) as visitor:
        await visitor.sign_in(farm.owner.email)
        app = await App.register(visitor)
        return {
            "email": farm.owner.email,
            "password": PASSWORD,
            "cookies": dict(visitor.cookies),
            "worker_token": worker.token,
            "disabled_token": left.token,
            "client_id": app.client_id,
            "app_tokens": await app.connect(),
        }


def assert_every_write_was_made(app, made):
    routes = {
        f"{method.upper()} {path.removeprefix('/api/v1')}"
        for path, methods in app.openapi()["paths"].items()
        for method in methods
        if method != "get"
    }
    verbs = ("get", "list", "read", "trace")
    tools = {name for name in app.state.tools if name.split("_")[1] not in verbs}
    assert routes | tools == {call["label"] for call in made}


async def tell(url):
    await migrate(url)
    hours_from_noon = datetime.now(UTC).hour - 12  # So that no story runs over midnight.
    async with serving(url) as server:
        book = {"writes": [], "reads": []}
        for by_tool in (False, True):
            farm = await Farm.open(server, timezone=f"Etc/GMT{hours_from_noon:+}")
            teller = Teller(farm, by_tool)
            for part in (named_records, production, sales, imports, questions):
                await part(teller)
            book["writes"] += teller.writes
            book["reads"] += teller.reads
        assert_every_write_was_made(server.app, book["writes"])
        return book | {"people": await people(farm), "at": datetime.now(UTC).isoformat()}


if __name__ == "__main__":
    database_url, folder = sys.argv[1], Path(sys.argv[2])
    told = json.dumps(asyncio.run(tell(database_url))).encode()
    (folder / "calls.json.gz").write_bytes(gzip.compress(told, mtime=0))
    subprocess.run([sys.executable, "-m", "cluckwork", "backup", folder / "book.dump"], check=True)
