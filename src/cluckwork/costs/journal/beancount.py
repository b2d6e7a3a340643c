"""The journal in Beancount's syntax."""

from collections.abc import AsyncIterator

from cluckwork.core.periods import Period
from cluckwork.core.transaction import Tx
from cluckwork.costs.journal import entries


def _quoted(text: str) -> str:
    """On one line, so that nothing a person typed can end the string or start a directive."""
    return '"' + " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"') + '"'


async def records(tx: Tx, period: Period, title: str) -> AsyncIterator[str]:
    """Each account is opened on the day of its first entry."""
    currency, opened = tx.farm.currency.code, set[str]()
    yield f'option "title" {_quoted(title)}\noption "operating_currency" "{currency}"\n'
    async for entry in entries.of_period(tx, period):
        postings = {account: minor for account, minor in entry.postings.items() if minor}
        lines = [f"{entry.day} open {each} {currency}" for each in postings if each not in opened]
        opened.update(postings)
        payee = f"{_quoted(entry.party)} " if entry.party else ""
        what = f"{entry.kind.replace('_', ' ').capitalize()} {entry.reference or ''}"
        lines.append(f"{entry.day} * {payee}{_quoted(what)}")
        if entry.record_id:
            lines.append(f'  record: "{entry.record_id}"')
        lines += [f"  {account}  {tx.money(minor)}" for account, minor in postings.items()]
        yield "\n" + "\n".join(lines) + "\n"
