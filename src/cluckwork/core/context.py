"""What a service is given: the database, the farm and the caller."""

from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from typing import Annotated
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import Field

from cluckwork.core import clock
from cluckwork.core.access import Caller
from cluckwork.core.money import Currency
from cluckwork.db.database import Database

IdempotencyKey = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]+$")]


@dataclass(frozen=True, slots=True)
class Farm:
    id: UUID
    code: str
    name: str
    currency: Currency
    currency_locked: bool
    timezone: str
    locale: str
    payment_terms_days: int
    max_discount_percent: Decimal | None
    own_corrections: bool
    prices_include_tax: bool
    shelf_life_days: int
    closed_through: date | None

    def today(self) -> date:
        return clock.now().astimezone(ZoneInfo(self.timezone)).date()


@dataclass(slots=True)
class Attempt:
    """How one write is to run. The service sets `replayed` when the key had been used."""

    key: str | None = None
    dry_run: bool = False
    holds_unusual: bool = False
    holds_duplicates: bool = False
    names_by_word: bool = False  # A word that fits one record finds it. Only reading tools set it.
    replayed: bool = False
    reason: str | None = None  # Given for a move that needs none, and kept in the audit trail.


@dataclass(frozen=True, slots=True)
class Context:
    db: Database
    farm: Farm
    caller: Caller
    attempt: Attempt = field(default_factory=Attempt)
    bearer: str | None = field(default=None, repr=False)  # The caller's token, stored nowhere.

    def attempting(
        self,
        key: str | None = None,
        dry_run: bool = False,
        *,
        holds_unusual: bool = False,
        holds_duplicates: bool = False,
    ) -> "Context":
        return replace(self, attempt=Attempt(key, dry_run, holds_unusual, holds_duplicates))
