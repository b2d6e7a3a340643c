"""The words that people and other programs use for our methods, kinds and states."""

import re
from collections.abc import Callable, Collection
from typing import get_args

from cluckwork.commerce.payments.records import Method

NEVER_HAPPENED = {
    "draft",
    "void",
    "voided",
    "cancelled",
    "canceled",
    "deleted",
    "failed",
    "bounced",
}

STILL_OWED = {"open", "unpaid", "due", "overdue", "awaiting_payment", "partial", "partially_paid"}

_ALSO_CALLED: dict[Method, str] = {
    "check": "cheque chq",
    "card": "credit_card debit_card visa mastercard",
    "bank_transfer": "bank transfer wire wire_transfer eft ach bacs sepa direct_deposit",
    "mobile_payment": "mobile mobile_money mpesa m_pesa momo gcash upi",
}
METHODS: dict[str, Method] = {method: method for method in get_args(get_args(Method)[0])} | {
    word: method for method, others in _ALSO_CALLED.items() for word in others.split()
}
_KINDS = {
    **dict.fromkeys(["payment", "receipt"], "payment"),
    **dict.fromkeys(["credit_note", "credit_memo", "credit"], "credit_note"),
    "refund": "refund",
}
_STATUSES = {"active": "active", "archived": "archived", "inactive": "archived"}
_TERMS = re.compile(r"(?:net ?)?(\d{1,9})(?:[.,]0+)?(?: ?days?)?", re.IGNORECASE)


def plain(text: str) -> str:
    """`Bank transfer` and `bank-transfer` are both `bank_transfer`."""
    return "_".join(re.findall(r"[^\W_]+", text.casefold()))


def one_of(field: str, accepted: str, others: Collection[str] = ()) -> Callable[[str], str]:
    """A word that is not known may mean that the row is no money at all, so it is refused."""
    known = {*accepted.split(), *others}
    listed = ", ".join([*accepted.split(), *sorted(others)]).replace("_", " ")

    def check(word: str) -> str:
        if word not in known:
            raise ValueError(
                f"is not one of: {listed}. Change it or take the row out. "
                f"--map {field}= ignores the column"
            )
        return word

    return check


invoice_kind = one_of("kind", "invoice sales_invoice sale order debt opening_balance accrec")
invoice_status = one_of(
    "status",
    "confirmed open unpaid due overdue sent approved authorised awaiting_payment partial "
    "partially_paid paid",
    NEVER_HAPPENED,
)
payment_status = one_of(
    "status",
    "recorded paid received completed cleared reconciled settled successful",
    NEVER_HAPPENED,
)
entry_status = one_of("status", "submitted", NEVER_HAPPENED)


def payment_kind(text: str) -> str:
    if plain(text) not in _KINDS:
        raise ValueError("is not payment, credit note or refund. --map kind= ignores the column")
    return _KINDS[plain(text)]


def register_status(text: str) -> str:
    if plain(text) not in _STATUSES:
        raise ValueError("is not active or archived. --map status= ignores the column")
    return _STATUSES[plain(text)]


def days_to_pay(text: str) -> int:
    if plain(text) in ("cash", "cod", "due_on_receipt"):
        return 0
    if terms := _TERMS.fullmatch(text):
        return int(terms[1])
    raise ValueError("is not a number of days, such as 30 or Net 30")


def method_of(word: str | None, notes: list[str]) -> Method:
    note = "Payment methods that were not recognised came in as `other`."
    if word and word not in METHODS and note not in notes:
        notes.append(note)
    return METHODS.get(word or "", "other")
