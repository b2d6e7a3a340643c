"""The kinds of refusal. Each adapter turns them into its own wire format in one place."""

from typing import Any


class Refusal(Exception):
    """A call that was turned down and changed nothing.

    `code` is stable. `message` says what was wrong and what to do next. Both it and `details`
    can reach a model, so the only stored text they may hold is a name.
    """

    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.details = details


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

    def __init__(self, noun: str, remedy: str = "Check the id, or look it up in a list.") -> None:
        super().__init__("not_found", f"No such {noun}. {remedy}")
