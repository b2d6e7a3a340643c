"""The table in which eggs are counted: for each grade, whole packs of one unit and loose eggs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from cluckwork.core.messages import Message, msg
from cluckwork.oversight.farm import overview
from cluckwork.production.units import Unit
from cluckwork.web.forms import Form

USUAL_PACK_EGGS = 30
UNGRADED = "ungraded"


@dataclass(frozen=True, slots=True)
class TallyRow:
    key: str
    name: Message | str
    packs: str | int
    loose: str | int


@dataclass(frozen=True, slots=True)
class Tally:
    packs: list[Unit]
    rows: list[TallyRow]


def graded(form: Form) -> list[dict[str, Any]]:
    return [{"grade": key} | count for key, count in _counts(form) if key != UNGRADED]


def ungraded(form: Form) -> list[dict[str, Any]]:
    return [count for key, count in _counts(form) if key == UNGRADED]


def _counts(form: Form) -> list[tuple[str, dict[str, Any]]]:
    return [
        (row["grade"], {"quantity": row[column], "unit": unit})
        for row in form.rows("grade", "packs", "loose")
        for column, unit in (("packs", form.typed.get("pack")), ("loose", None))
        if row[column]
    ]


async def table(form: Form, eggs: Mapping[UUID | None, int], *, with_ungraded: bool) -> Tally:
    """What was typed, or else these eggs by grade."""
    farm = await overview(form.ctx)
    packs = [unit for unit in farm.units if unit.status == "active" and unit.eggs > 1]
    usual = min(packs, key=lambda unit: abs(unit.eggs - USUAL_PACK_EGGS), default=None)
    form.prefill(pack=usual and usual.name)
    names: dict[UUID | None, Message | str] = {
        grade.id: grade.name
        for grade in farm.grades
        if grade.status == "active" or grade.id in eggs
    }
    if with_ungraded:
        names[None] = msg("Not graded")
    typed = {row["grade"]: row for row in form.rows("grade", "packs", "loose")}
    rows = []
    for id, name in names.items():
        key, count = str(id or UNGRADED), eggs.get(id, 0)
        whole, loose = divmod(count, usual.eggs) if usual else (0, count)
        if row := typed.get(key):
            rows.append(TallyRow(key, name, row["packs"], row["loose"]))
        else:
            rows.append(TallyRow(key, name, whole or "", loose or ""))
    return Tally(packs, rows)
