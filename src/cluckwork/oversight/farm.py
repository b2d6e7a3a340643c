"""Opening a farm, and the overview with which a caller starts."""

from dataclasses import asdict, dataclass
from datetime import date

from cluckwork.core import clock
from cluckwork.core.access import SCOPES, Role
from cluckwork.core.context import Context, Farm
from cluckwork.core.discovery import SERVICE_PACKAGES, declared
from cluckwork.core.inputs import Input, Name
from cluckwork.core.money import Currency
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx, transaction
from cluckwork.db.database import Database
from cluckwork.identity import farms, users
from cluckwork.identity.farms import Starter
from cluckwork.production.grades import STARTING_GRADES, Grade, grades
from cluckwork.production.units import STARTING_UNITS, Unit, units


class NewFarm(Input):
    code: farms.FarmCode
    name: Name
    currency: Name
    timezone: farms.TimeZone
    locale: farms.Locale = "en_US"
    owner: users.Email
    owner_name: Name | None = None
    password: str | None = None


@dataclass(slots=True)
class Overview(farms.FarmSettings):
    today: date
    grades: list[Grade]
    units: list[Unit]
    user: str
    role: Role
    scopes: list[str]
    missing_scopes: list[str]  # Those that the role could use and the token lacks.


async def open_farm(db: Database, data: NewFarm) -> users.Credentials:
    farm = Farm(
        id=clock.new_id(),
        code=data.code,
        name=data.name,
        currency=Currency.of(data.currency),
        currency_locked=False,
        timezone=data.timezone,
        locale=data.locale,
        payment_terms_days=0,
        max_discount_percent=None,
        own_corrections=True,
        prices_include_tax=False,
        shelf_life_days=farms.DEFAULT_SHELF_LIFE_DAYS,
        closed_through=None,
    )
    owner = users.NewUser(
        email=data.owner, role="owner", name=data.owner_name, password=data.password
    )
    async with transaction(Context(db, farm, farms.OPERATOR)) as tx:
        await farms.add(tx)
        await grades.add(tx, [{"name": name} for name in STARTING_GRADES])
        await units.add(tx, [{"name": name, "eggs": n} for name, n in STARTING_UNITS.items()])
        for start in declared(Starter, *SERVICE_PACKAGES):
            await start.fill(tx)
        return await users.add(tx, owner)


@reads
async def overview(tx: Tx) -> Overview:
    settings, caller = await farms.load(tx), tx.caller
    return Overview(
        **asdict(settings),
        today=tx.today,
        grades=await grades.load_all(tx),
        units=await units.load_all(tx),
        user=caller.name,
        role=caller.role,
        scopes=[name for name, scope in SCOPES.items() if caller.holds(scope)],
        missing_scopes=[
            name
            for name, scope in SCOPES.items()
            if caller.may(scope.usable_by) and not caller.holds(scope)
        ],
    )
