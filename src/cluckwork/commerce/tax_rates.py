"""Tax rates. A line freezes its rate, so changing one leaves past orders alone."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, Field

from cluckwork.commerce import redrafting
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE
from cluckwork.core.data_sets import DataSet
from cluckwork.core.inputs import Name, Partial, Version
from cluckwork.core.kinds import RecordKind
from cluckwork.core.messages import msg
from cluckwork.core.money import Amount
from cluckwork.core.named import Changes, NamedRecords, Status, archivable
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.db.schema import commerce as tables

MAX_RATES = 50


def _rate(percent: Decimal) -> Decimal:
    if percent > 100 or percent != round(percent, 4):
        raise ValueError("must be from 0 to 100, with at most four decimals")
    return percent


TaxPercent = Annotated[Amount, AfterValidator(_rate)]


class TaxRateFields(Partial):
    name: Name | None = Field(None, description="A unique name, such as VAT.")
    percent: TaxPercent | None = Field(None, description="20 for 20%.")


class NewTaxRate(TaxRateFields):
    name: Name
    percent: TaxPercent


class TaxRatePatch(TaxRateFields):
    version: Version


@dataclass(slots=True)
class TaxRate:
    id: Id
    name: str
    percent: float
    status: Status
    version: int


class TaxRates(NamedRecords[TaxRate]):
    kind = RecordKind(
        name="tax_rate",
        noun=msg("tax rate"),
        table=tables.tax_rates,
        view=TaxRate,
        readers=ANY_ROLE,
        write_scope=FARM_MANAGE,
        moves=archivable(ADMIN_ONLY, ADMIN_ONLY),
        facts="name percent",
        exports=[
            DataSet(
                name="tax-rates",
                about=msg("Each tax rate and its percent."),
                table="tax_rates",
                columns="r.id, r.name, r.percent, r.status",
            )
        ],
        api_path="/tax-rates",
        page_path="/settings/tax-rates",
    )
    select = "SELECT r.* FROM tax_rates r WHERE r.farm_id = :farm"
    required = ("name", "percent")
    most = MAX_RATES

    def show(self, tx: Tx, row: Row) -> TaxRate:
        return TaxRate(
            id=row["id"],
            name=row["name"],
            percent=float(row["percent"]),
            status=row["status"],
            version=row["version"],
        )

    async def store(self, tx: Tx, current: Row, values: Changes, action: str) -> Row:
        await redrafting.request(tx)
        return await super().store(tx, current, values, action)


tax_rates = TaxRates()
