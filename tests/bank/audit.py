"""Beancount as an outside auditor: its balances from the journal, against our own reports."""

import io
from collections import Counter
from decimal import Decimal
from zipfile import ZipFile

from beancount import loader
from beancount.core.data import Transaction

from tests.transfer.books import table


async def _download(owner, name, **options):
    response = await owner.request("GET", f"/exports/{name}", params=options)
    assert response.status_code == 200, response.text
    return response.content


async def transactions(owner, **dates):
    text = await _download(owner, "journal", format="beancount", **dates)
    entries, errors, _ = loader.load_string(text.decode())
    assert errors == []
    return [each for each in entries if isinstance(each, Transaction)]


async def pack(owner, **dates):
    with ZipFile(io.BytesIO(await _download(owner, "accountant", **dates))) as archive:
        return {name[:-4]: table(archive.read(name)) for name in archive.namelist()}


def _figure(money):
    return Decimal(money["amount"])


async def audit(owner, date_from, date_to, until_today=False):
    """Returns the journal's balances."""
    dates = {"date_from": date_from, "date_to": date_to}
    held, moved = Counter(), Counter()
    for each in await transactions(owner, **dates):
        assert sum(posting.units.number for posting in each.postings) == 0
        for posting in each.postings:
            held[posting.account] += posting.units.number
            moved[posting.account] += posting.units.number * (str(each.date) >= date_from)

    def total(*prefixes, of=held):
        return sum(amount for account, amount in of.items() if account.startswith(prefixes))

    aging = await owner.get("/reports/aging", as_of=date_to)
    assert total("Assets:Receivables") == _figure(aging["totals"]["outstanding"])
    profit = (await owner.get("/reports/profit", **dates))["totals"]
    assert -total("Income") == _figure(profit["sales"])
    assert -total("Income", "Expenses") == _figure(profit["profit"])
    tax = await owner.get("/reports/tax", **dates)
    assert -total("Liabilities:Tax:On-sales", of=moved) == _figure(tax["sales"]["tax"])
    assert -total("Liabilities:Tax", of=moved) == _figure(tax["tax_due"])
    for account in (await owner.get("/reports/cash", date=date_to))["items"]:
        name = "Assets:Money:" + account["account"].replace(" ", "-")
        assert held[name] == _figure(account["balance"]), name
    if until_today:
        bills = (await owner.get("/expenses", unpaid=True, limit=100))["items"]
        owed = [_figure(each["owed"]) for each in (await owner.get("/suppliers"))["items"]]
        owed += [_figure(each["outstanding"]) for each in bills if not each["supplier"]]
        assert -total("Liabilities:Payables") == sum(owed)

    tables = await pack(owner, **dates)

    def column(name, title):
        return sum(Decimal(row[title] or 0) for row in tables[name])

    summary = {row["item"]: row["value"] for row in tables["summary"]}
    assert (summary["date_from"], summary["date_to"]) == (date_from, date_to)
    assert Decimal(summary["profit"]) == _figure(profit["profit"])
    assert column("sales", "net") == -total("Income")
    assert column("sales", "tax") - column("purchases", "tax") == Decimal(summary["tax_due"])
    assert column("tax", "net") == column("sales", "net") + column("purchases", "net")
    assert column("receivables", "owed") == total("Assets:Receivables")
    assert column("payables", "owed") == -total("Liabilities:Payables")
    assert column("accounts", "balance") == total("Assets:Money")
    assert column("journal", "debit") == column("journal", "credit")
    return held
