"""The names of the journal's accounts, in the form that accounting programs take."""

import unicodedata
from uuid import UUID

from cluckwork.core.transaction import Tx

Key = tuple[str, UUID | None]

EARLIER_PROFIT = "Equity:Earlier-profit"
_FIXED = {
    "receivables": "Assets:Receivables",
    "supplies": "Assets:Supplies",
    "prepaid": "Assets:Prepaid",
    "payables": "Liabilities:Payables",
    "tax_charged": "Liabilities:Tax:On-sales",
    "tax_paid": "Liabilities:Tax:On-purchases",
    "opening": "Equity:Opening-balances",
    "deposit": "Equity:Deposits",
    "drawing": "Equity:Drawings",
    "count": "Equity:Counted-differences",
    "earlier_profit": EARLIER_PROFIT,
    "sales": "Income:Sales",
    "credit_note": "Income:Credit-notes",
    "write_off": "Expenses:Written-off",
}
_NAMED = {
    "money": ("Assets:Money", "money_accounts"),
    "category": ("Expenses", "expense_categories"),
}


async def accounts(tx: Tx) -> dict[Key, str]:
    """Two names that differ only in their signs get different accounts."""
    found: dict[Key, str] = {(key, None): name for key, name in _FIXED.items()}
    for key, (parent, table) in _NAMED.items():
        for id, name in await tx.all(
            f"SELECT id, name FROM {table} WHERE farm_id = :farm ORDER BY id"
        ):
            account, number = (first := f"{parent}:{_component(name)}"), 1
            while account in found.values():
                account = f"{first}-{(number := number + 1)}"
            found[key, id] = account
    return found


def _component(name: str) -> str:
    """Letters, digits and hyphens, starting with a capital or a digit."""
    kept = "-".join("".join(c if c.isalpha() or c.isdecimal() else " " for c in name).split())
    first = kept[:1].upper()
    if len(first) == 1 and unicodedata.category(first) in ("Lu", "Nd"):
        return first + kept[1:]
    return f"X-{kept}".rstrip("-")
