"""What a caller says to record or correct a day, and turning its grade lines into eggs."""

from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import AfterValidator, Field

from cluckwork.core.inputs import (
    MAX_COUNT,
    AnyCase,
    Count,
    Day,
    Input,
    Ref,
    Text,
    Version,
    WithReason,
)
from cluckwork.core.money import Amount
from cluckwork.core.transaction import Tx
from cluckwork.production.entries.counts import MAX_LINES, Counts, GradeLine, mismatch
from cluckwork.production.grades import grades
from cluckwork.production.supplies import usage
from cluckwork.production.supplies.measures import plain
from cluckwork.production.units import UnitChoice, units


class GradeCount(Input):
    grade: Ref = Field(validation_alias="grade_id", description="Name or id.")
    quantity: Count = Field(description="How many of `unit`.")
    unit: UnitChoice = None


class EggCount(Input):
    quantity: Count = Field(description="How many of `unit`.")
    unit: UnitChoice = None


GradeCounts = Annotated[list[GradeCount], Field(max_length=MAX_LINES)]
EggCounts = Annotated[list[EggCount], Field(max_length=MAX_LINES)]


def _ordinary(litres: Decimal) -> Decimal:
    if litres > MAX_COUNT:
        raise ValueError("is more than any flock drinks")
    return plain(round(litres, 3))


Litres = Annotated[Amount, AfterValidator(_ordinary)]


class NewEntry(Input):
    flock: Ref = Field(validation_alias="flock_id", description="Name or id.")
    date: Day | None = Field(None, description="The day laid. Default: today.")
    grades: GradeCounts = Field([], description="Good eggs. A grade may repeat in other units.")
    ungraded: EggCounts = Field([], description="Good eggs to be graded later.")
    total_eggs: Count | None = Field(None, description="Single eggs. Default: good plus lost.")
    cracked: Count = Field(0, description="Single eggs lost.")
    dirty: Count = Field(0, description="Single eggs lost.")
    discarded: Count = Field(0, description="Single eggs lost.")
    deaths: Count = Field(0, description="Birds that died.")
    feed: usage.FeedLines = Field([], description="Given that day.")
    water_litres: Litres | None = Field(None, description="Drunk that day.")
    note: Text | None = Field(None, description="Free text.")
    submit: bool = Field(False, description="True puts the eggs in stock; false keeps a draft.")
    mode: Annotated[Literal["add", "replace"], AnyCase] | None = Field(
        None,
        description="If the day has an entry: `add` another collection (also to a submitted "
        "entry of today or yesterday), or `replace` its draft.",
    )
    version: Version | None = Field(None, description="Optional with `mode`; a stale one fails.")


class Correction(WithReason):
    version: Version
    grades: GradeCounts | None = Field(None, description="Replaces all of the grade lines.")
    ungraded: EggCounts | None = Field(None, description="Replaces the eggs not yet graded.")
    total_eggs: Count | None = Field(None, description="Single eggs, with the losses.")
    cracked: Count | None = Field(None, description="The right number.")
    dirty: Count | None = Field(None, description="The right number.")
    discarded: Count | None = Field(None, description="The right number.")
    deaths: Count | None = Field(None, description="The right number.")
    feed: usage.FeedLines | None = Field(None, description="Replaces all of the feed.")
    water_litres: Litres | None = Field(None, description="The right number; 0 for none.")


async def counts_of(
    tx: Tx, lines: Sequence[GradeLine], ungraded: Sequence[EggCount] | None, **numbers: Any
) -> Counts:
    """A total that is given with `ungraded` must agree with it."""
    eggs = sum([(await units.count(tx, each.quantity, each.unit)).eggs for each in ungraded or ()])
    counts = Counts.of(lines, ungraded=eggs, **numbers)
    if ungraded is not None and counts.ungraded() != eggs:
        raise mismatch(counts.graded() + eggs, counts)
    return counts


async def grade_lines(
    tx: Tx, given: Sequence[GradeCount], in_use: Collection[UUID] = ()
) -> list[GradeLine]:
    """An archived grade is refused, unless the entry has it `in_use` already."""
    found = {}
    for ref in dict.fromkeys(line.grade for line in given):
        row = await grades.find(tx, ref)
        found[ref] = row if row["id"] in in_use else grades.refuse_archived(row)
    sizes = {ref: await units.measure(tx, ref) for ref in dict.fromkeys(g.unit for g in given)}
    return [
        GradeLine.of(found[g.grade]["id"], found[g.grade]["name"], g.quantity, *sizes[g.unit])
        for g in given
    ]
