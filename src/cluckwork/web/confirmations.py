"""What a page says about the form before it. The address carries only a key, never the text."""

from dataclasses import dataclass

from cluckwork.core.messages import Message, msg


@dataclass(frozen=True, slots=True)
class Confirmation:
    text: Message
    tone: str


_BY_KEY: dict[str, Confirmation] = {}


def confirmations(**texts: Message) -> None:
    """Declare keys for `done`, beside the pages that use them."""
    _BY_KEY.update({key: Confirmation(text, "good") for key, text in texts.items()})


def warnings(**texts: Message) -> None:
    """Like `confirmations`, for an outcome that needs a second look."""
    _BY_KEY.update({key: Confirmation(text, "warn") for key, text in texts.items()})


def confirmation_of(key: str | None) -> Confirmation | None:
    return _BY_KEY.get(key, _BY_KEY["saved"]) if key else None


confirmations(
    saved=msg("Saved."),
    draft=msg("Saved as a draft."),
    confirmed=msg("Sale confirmed."),
    submitted=msg("Entry submitted."),
    payment=msg("Payment recorded."),
    credit_note=msg("Credit note recorded."),
    refund=msg("Refund recorded."),
    cancelled=msg("Cancelled."),
    voided=msg("Voided."),
    deleted=msg("Deleted."),
    archived=msg("Archived."),
    active=msg("Active again."),
    depleted=msg("Marked as depleted."),
)
warnings(over_limit=msg("Sale confirmed. It takes this customer over their credit limit."))
