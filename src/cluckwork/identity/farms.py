"""Farms and their settings."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Annotated, Any
from zoneinfo import available_timezones

import asyncpg
import babel
from pydantic import AfterValidator, Field

from cluckwork.core.access import OWNER_ONLY, SCOPES, Caller
from cluckwork.core.context import Context, Farm
from cluckwork.core.errors import Conflict, Invalid
from cluckwork.core.inputs import Name, Partial, TermsDays, Text, Version, Whole
from cluckwork.core.kinds import check_version
from cluckwork.core.messages import FieldName, msg
from cluckwork.core.money import Currency, Percent
from cluckwork.core.service import reads, writes
from cluckwork.core.stored import Formerly
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, from_row
from cluckwork.db.connection import Row
from cluckwork.db.database import Database
from cluckwork.db.schema.identity import farms

DEFAULT_SHELF_LIFE_DAYS = 28

OPERATOR = Caller(None, "Command line", "owner", frozenset(SCOPES), "command_line")

# What `farm_of` needs, from `farms f`.
FARM_COLUMNS = """
    f.id, f.code, f.name, f.currency, f.currency_digits, f.currency_locked, f.timezone, f.locale,
    f.payment_terms_days, f.max_discount_percent, f.own_corrections, f.prices_include_tax,
    f.shelf_life_days, f.closed_through
"""
_OWN_FARM = "SELECT * FROM farms WHERE id = :farm"


def _code(code: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", code.lower()):
        raise ValueError("must be up to 40 letters, digits, hyphens or underscores")
    return code.lower()


@cache
def _time_zones() -> dict[str, str]:
    return {zone.lower(): zone for zone in available_timezones() - {"localtime", "Factory"}}


def _time_zone(name: str) -> str:
    if name.lower() not in _time_zones():
        raise ValueError("must be an IANA time zone, such as Asia/Manila")
    return _time_zones()[name.lower()]


def _locale(name: str) -> str:
    try:
        return str(babel.Locale.parse(name.replace("-", "_")))
    except (ValueError, babel.UnknownLocaleError):
        raise ValueError("must be a locale, such as en_US or es_MX") from None


FarmCode = Annotated[Name, AfterValidator(_code)]
TimeZone = Annotated[Name, AfterValidator(_time_zone)]
Locale = Annotated[Name, AfterValidator(_locale)]
ShelfLife = Annotated[int, Field(ge=1, le=3650), Whole]


class FarmPatch(Partial):
    version: Version
    name: Name | None = Field(None, description="The farm's name.")
    currency: Name | None = Field(None, description="ISO 4217 code. Locked once money is stored.")
    timezone: TimeZone | None = Field(None, description="IANA time zone, which decides today.")
    locale: Locale | None = Field(None, description="Such as en_US.")
    payment_terms_days: TermsDays | None = Field(
        None, description="Days to pay, unless a customer has its own."
    )
    max_discount_percent: Percent | None = Field(
        None, description="The most that staff may take off a list price."
    )
    own_corrections: bool | None = Field(None, description="Staff may undo their own fresh slips.")
    prices_include_tax: bool | None = Field(None, description="For orders taken from now on.")
    shelf_life_days: ShelfLife | None = Field(None, description="Days from laying that eggs keep.")
    address: Text | None = Field(None, description="Printed on documents.")
    tax_number: Name | None = Field(None, description="Printed on documents.")
    how_to_pay: Text | None = Field(None, description="Bank or mobile-money details for invoices.")


@dataclass(slots=True)
class FarmSettings:
    id: Id
    code: str
    name: str
    currency: str
    currency_locked: bool
    timezone: str
    locale: str
    payment_terms_days: int
    max_discount_percent: float | None
    own_corrections: bool
    prices_include_tax: bool
    shelf_life_days: Annotated[int, Formerly(lambda _: DEFAULT_SHELF_LIFE_DAYS)]
    address: str | None
    tax_number: str | None
    how_to_pay: str | None
    closed_through: date | None
    connected_apps_enabled: bool
    version: int


@dataclass(frozen=True, slots=True)
class Starter:
    """Declared by a feature whose records every new farm starts with."""

    fill: Callable[[Tx], Awaitable[object]]


def farm_of(row: Row) -> Farm:
    return Farm(
        currency=Currency(row["currency"], row["currency_digits"]),
        **{name: row[name] for name in Farm.__dataclass_fields__ if name != "currency"},
    )


async def operate(db: Database, code: str) -> Context:
    """The context of someone at the command line, who may do what an owner may."""
    row = await db.look_up(f"SELECT {FARM_COLUMNS} FROM farms f WHERE code = :c", c=code.lower())
    if row is None:
        raise Invalid(
            "unknown_farm",
            msg("No farm has the code '{code}'. See `cluckwork farm list`.", code=code),
        )
    return Context(db, farm_of(row), OPERATOR)


async def list_all(db: Database) -> list[Row]:
    async with db.across_farms() as connection:
        return await connection.all(f"SELECT {FARM_COLUMNS}, suspended FROM farms f ORDER BY code")


async def add(tx: Tx) -> None:
    """Store the farm that the transaction was opened for."""
    farm = tx.farm
    row = {name: getattr(farm, name) for name in ("id", "code", "name", "timezone", "locale")}
    try:
        await tx.insert(farms, [row | _currency_columns(farm.currency)])
    except asyncpg.UniqueViolationError:
        raise Conflict(
            "code_taken", msg("A farm with the code {code} exists.", code=farm.code)
        ) from None
    tx.audit("farm", farm.id, "created", after=await load(tx))


async def load(tx: Tx) -> FarmSettings:
    return _settings(await tx.one(_OWN_FARM))


get = reads(load)


async def lock(tx: Tx) -> Row:
    return await tx.one(f"{_OWN_FARM} FOR NO KEY UPDATE")


@writes("farm.update")
async def update(tx: Tx, data: FarmPatch) -> FarmSettings:
    current = await lock(tx)
    check_version(current["version"], data.version)
    values = data.changes()
    for name, value in values.items():
        if value is None and not farms.c[name].nullable:
            raise Invalid(
                "invalid_input", msg("{field}: a farm must have one.", field=FieldName(name))
            )
    if code := values.pop("currency", None):
        currency = Currency.of(code)
        if currency.code != current["currency"]:
            if current["currency_locked"]:
                raise Conflict(
                    "currency_locked",
                    msg(
                        "The currency stays {currency}: prices, orders or payments are "
                        "stored in it. Create another farm for another currency.",
                        currency=current["currency"],
                    ),
                )
            values |= _currency_columns(currency)
    return await store(tx, current, values)


@writes("farm.set_suspended")
async def set_suspended(tx: Tx, suspended: bool) -> None:
    tx.require(OWNER_ONLY)
    await tx.execute("UPDATE farms SET suspended = :to WHERE id = :farm", to=suspended)
    tx.audit("farm", tx.farm.id, "suspended" if suspended else "resumed")


async def store(tx: Tx, current: Row, values: dict[str, Any]) -> FarmSettings:
    changes = [
        f"{farms.c[name].name} = :{name}" for name in values if values[name] != current[name]
    ]
    if not changes:
        return _settings(current)
    row = await tx.one(
        f"UPDATE farms SET {', '.join(changes)}, version = version + 1 "
        "WHERE id = :farm RETURNING *",
        **values,
    )
    tx.audit("farm", tx.farm.id, "updated", _settings(current), _settings(row))
    return _settings(row)


def _currency_columns(currency: Currency) -> dict[str, Any]:
    return {"currency": currency.code, "currency_digits": currency.digits}


def _settings(row: Row) -> FarmSettings:
    settings = from_row(FarmSettings, row)
    if settings.max_discount_percent is not None:
        settings.max_discount_percent = float(settings.max_discount_percent)
    return settings
