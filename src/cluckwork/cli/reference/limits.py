"""The reference of fixed limits."""

from collections.abc import Iterator

from cluckwork.cli.reference.markdown import table
from cluckwork.commerce.orders import pricing
from cluckwork.core import inputs, money, text, upserts
from cluckwork.http import bodies
from cluckwork.production.entries import counts
from cluckwork.settings import Settings
from cluckwork.transfer.reading import table as files


def page() -> Iterator[str]:
    yield "# Limits"
    yield "Input past a limit is refused with the code shown, and nothing is written."
    limits = [
        ("Bytes in a request's body", bodies.MAX_BODY_BYTES, "body_too_large"),
        ("Levels of nesting in JSON", bodies.MAX_NESTING, "too_deep"),
        ("Lines in an order or a credit note", pricing.MAX_LINES, "invalid_input"),
        ("Grade lines in a daily entry", counts.MAX_LINES, "invalid_input"),
        ("Items in a batch", upserts.MAX_BATCH, "invalid_input"),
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
