"""The reference of fixed limits."""

from collections.abc import Iterator

from cluckwork.cli.reference.markdown import table
from cluckwork.commerce import promises
from cluckwork.commerce.orders import lines
from cluckwork.commerce.payments import opening
from cluckwork.core import inputs, money, text, upserts
from cluckwork.costs import spreading
from cluckwork.costs.expenses import recording as expenses
from cluckwork.documents.sharing import sharing
from cluckwork.http import bodies
from cluckwork.oversight import details
from cluckwork.production.entries import counts
from cluckwork.settings import Settings
from cluckwork.transfer.reading import table as files


def page() -> Iterator[str]:
    yield "# Limits"
    yield "Input past a limit is refused with the code shown, and nothing is written."
    limits = [
        ("Bytes in a request's body", bodies.MAX_BODY_BYTES, "body_too_large"),
        ("Levels of nesting in JSON", bodies.MAX_NESTING, "too_deep"),
        ("Lines in an order or a credit note", lines.MAX_LINES, "invalid_input"),
        ("Grade lines in a daily entry", counts.MAX_LINES, "invalid_input"),
        ("Items in a batch", upserts.MAX_BATCH, "invalid_input"),
        ("Lines in an expense", expenses.MAX_LINES, "invalid_input"),
        ("Months over which an expense is spread", spreading.MAX_MONTHS, "invalid_input"),
        ("Opening balances in one call", opening.MAX_ITEMS, "invalid_input"),
        ("Records in one read of details", details.MAX_RECORDS, "invalid_input"),
        ("Days ahead in a forecast", promises.MAX_DAYS_AHEAD, "invalid_input"),
        ("Days that a shared link lasts", sharing.MAX_LINK_DAYS, "invalid_input"),
        ("Characters in a name", text.MAX_NAME_LENGTH, "invalid_input"),
        ("Characters in a note or a reason", text.MAX_TEXT_LENGTH, "invalid_input"),
        ("A quantity or a count", inputs.MAX_COUNT, "invalid_input"),
        ("An amount, in the currency's smallest unit", money.MAX_MINOR, "amount_too_large"),
        ("Bytes in an imported file", files.MAX_FILE_BYTES, "body_too_large"),
    ]
    yield table(("What", "At most", "Code"), [(a, f"{n:,}", f"`{c}`") for a, n, c in limits])
    yield (
        f"Dates run from {inputs.EARLIEST} to {inputs.LATEST}. A token's calls are limited to "
        f"{Settings.model_fields['rate_limit'].default} unless `CLUCKWORK_RATE_LIMIT` says "
        "otherwise; past that it gets `rate_limited` with `Retry-After`."
    )
