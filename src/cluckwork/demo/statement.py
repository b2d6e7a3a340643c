"""The bank's statement of the last few weeks, which knows of some money that the books do not."""

import csv
import io

from cluckwork.commerce.cashbook.accounts import BANK
from cluckwork.costs.cash import position
from cluckwork.demo.day import Day, Steps
from cluckwork.transfer.imports import ImportOptions, import_file

DAYS_COVERED = 21
UNRECORDED = [
    (-6, "MONTHLY ACCOUNT FEE", "-12.00"),
    (-3, "TRANSFER FROM BLUE DOOR CAFE", "100.00"),
    (-1, "CARD FAIRMEADOW HARDWARE", "-38.75"),
]


def steps(day: Day) -> Steps:
    if day.number == -1:
        yield _import(day)


async def _import(day: Day) -> None:
    ctx = day.staff["owner"]
    recent = position.MovementQuery(date_from=day.plus(-DAYS_COVERED), limit=100)
    lines = [(day.plus(days), text, amount) for days, text, amount in UNRECORDED]
    for moved in (await position.movements(ctx, BANK, recent)).items:
        sign = "-" if moved.direction == "out" else ""
        lines.append((moved.date, (moved.name or "Transfer").upper(), sign + moved.amount.amount))
    file = io.StringIO()
    csv.writer(file).writerows([("Date", "Description", "Amount"), *sorted(lines)])
    await import_file(ctx, "bank", file.getvalue().encode(), ImportOptions())
