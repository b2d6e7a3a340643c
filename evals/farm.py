"""Hill Farm, on which every request is made. Its records are in farm.toml."""

import tomllib
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import httpx2

from cluckwork.core.access import SCOPES, Role
from cluckwork.core.context import Context
from cluckwork.core.transaction import transaction
from cluckwork.db.database import Database
from cluckwork.identity import farms, passwords, tokens, users
from cluckwork.oversight.farm import NewFarm, open_farm
from cluckwork.production.insights import standards
from cluckwork.transfer.imports import ImportOptions, import_file
from evals.endpoint import Endpoint
from evals.request import Call

NOW = datetime(2027, 1, 13, 17, tzinfo=UTC)  # A Wednesday.
FIRST_ENTRY, FALL_IN_LAY, LAST_ENTRY = date(2026, 12, 24), date(2027, 1, 9), date(2027, 1, 12)
STATEMENT = b"""Date,Description,Amount
2027-01-11,TRANSFER PRAIRIE WHOLESALE INV-00003,609.00
2027-01-12,TRANSFER MARIA LOPEZ,34.80
"""
ROLES: tuple[Role, ...] = ("owner", "manager", "sales", "worker", "read_only")


async def open_books(
    db: Database, http: httpx2.AsyncClient
) -> tuple[Context, dict[Role, Endpoint]]:
    password = passwords.generate()
    farm = NewFarm(
        code="hill",
        name="Hill Farm",
        currency="USD",
        timezone="UTC",
        owner="owner@hill.example",
        password=password,
    )
    await open_farm(db, farm)
    ctx = await farms.operate(db, farm.code)
    staff = {}
    for role in ROLES:
        email = f"{role}@hill.example"
        if role != "owner":
            await users.create(ctx, users.NewUser(email=email, role=role, password=password))
        token = await tokens.create(ctx, tokens.NewToken(user=email, scopes=list(SCOPES)))
        staff[role] = Endpoint(http, token.secret)
        await staff[role].connect()
    async with transaction(ctx) as tx:
        weeks = [standards.Week(age_week=week, lay_rate=0.88) for week in (20, 90)]
        await standards.store(tx, "Hill Amber", weeks)

    owner = staff["owner"]
    records = tomllib.loads(Path(__file__).with_name("farm.toml").read_text(encoding="utf-8"))
    await _make(owner, records["set_up"])
    for days in range((LAST_ENTRY - FIRST_ENTRY).days + 1):
        await _lay(owner, FIRST_ENTRY + timedelta(days))
    await _make(owner, records["trade"])
    await import_file(ctx, "bank", STATEMENT, ImportOptions())
    return ctx, staff


async def _make(owner: Endpoint, calls: list[object]) -> None:
    for call in map(Call.model_validate, calls):
        await owner.do(call.tool, **call.arguments)


async def _lay(owner: Endpoint, day: date) -> None:
    """House 1 falls from 90% to 78%. House 2 is steady, and its last day is not yet graded."""

    async def enter(flock: str, feed_kg: int, **eggs: object) -> None:
        feed = [{"supply": "Layer mash", "quantity": feed_kg}]
        await owner.do(
            "record_daily_entry", flock=flock, date=str(day), feed=feed, submit=True, **eggs
        )

    def graded(large: int, medium: int) -> list[object]:
        return [{"grade": "Large", "quantity": large}, {"grade": "Medium", "quantity": medium}]

    await enter("House 1", 120, grades=graded(600, 300) if day < FALL_IN_LAY else graded(500, 280))
    if day < LAST_ENTRY:
        await enter("House 2", 130, grades=graded(600, 330))
    else:
        await enter("House 2", 130, ungraded=[{"quantity": 942}])
