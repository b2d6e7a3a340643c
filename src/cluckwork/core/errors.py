"""The kinds of refusal. Each adapter turns them into its own wire format in one place."""

from typing import Any

from cluckwork.core.messages import FOR_PROGRAMS, Message, Remedy, Wording, msg


class Refusal(Exception):
    """A call that was turned down and changed nothing.

    `code` is stable. `text` says what was wrong and what to do next, and each remedy is a way to
    repeat the call. All can reach a model, so the only stored text they may hold is a name.
    """

    def __init__(self, code: str, text: Message, *remedies: Remedy, **details: Any) -> None:
        super().__init__(code)
        self.code = code
        self.text = text
        self.remedies = remedies
        self.details = details

    def worded(self, wording: Wording) -> str:
        return " ".join([wording.value(self.text), *map(wording.remedy, self.remedies)])

    @property
    def message(self) -> str:
        return self.worded(FOR_PROGRAMS)

    def __str__(self) -> str:
        return self.message


class Invalid(Refusal):
    """Bad input, or a business rule that says no."""


class Conflict(Refusal):
    """The record's state, its version or an idempotency key stands in the way."""


class Forbidden(Refusal):
    """The caller is known and may not do this."""


class Unauthenticated(Refusal):
    """The caller is not known."""


class TooLarge(Refusal):
    """Input past a stated limit of size."""


class RateLimited(Refusal):
    """Too many calls; `details` has `retry_after_seconds`."""


class Unavailable(Refusal):
    """The database is down or too busy. The same call may work later."""


class NotFound(Refusal):
    """No such record. Another farm's record gets the very same answer."""

    def __init__(self, noun: Message, advice: Message | None = None) -> None:
        advice = advice or msg("Check the id, or look it up in a list.")
        super().__init__("not_found", msg("No such {noun}. {advice}", noun=noun, advice=advice))
