"""What a caller says to record or correct a day, and turning its grade lines into eggs."""

from collections.abc import Collection, Sequence
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.core.inputs import AnyCase, Count, Day, Input, Ref, Text, Version, WithReason
from cluckwork.core.transaction import Tx
from cluckwork.production.entries.counts import MAX_LINES, GradeLine
from cluckwork.production.grades import grades
from cluckwork.production.units import UnitChoice, units


class GradeCount(Input):
    grade: Ref = Field(validation_alias="grade_id", description="Name or id.")
    quantity: Count = Field(description="How many of `unit`.")
    unit: UnitChoice = None


GradeCounts = Annotated[list[GradeCount], Field(max_length=MAX_LINES)]


class NewEntry(Input):
    flock: Ref = Field(validation_alias="flock_id", description="Name or id.")
    date: Day | None = Field(None, description="The day laid. Default: today.")
    grades: GradeCounts = Field([], description="Good eggs. A grade may repeat in other units.")
    total_eggs: Count | None = Field(None, description="Single eggs. Default: grades plus losses.")
    cracked: Count = Field(0, description="Single eggs lost.")
    dirty: Count = Field(0, description="Single eggs lost.")
    discarded: Count = Field(0, description="Single eggs lost.")
    deaths: Count = Field(0, description="Birds that died.")
    note: Text | None = Field(None, description="For people to read.")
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
    total_eggs: Count | None = Field(None, description="Single eggs. Default: grades plus losses.")
    cracked: Count | None = Field(None, description="The right number.")
    dirty: Count | None = Field(None, description="The right number.")
    discarded: Count | None = Field(None, description="The right number.")
    deaths: Count | None = Field(None, description="The right number.")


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
