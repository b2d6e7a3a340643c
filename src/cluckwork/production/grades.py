"""Egg grades."""

from dataclasses import dataclass
from uuid import UUID

from pydantic import Field

from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE
from cluckwork.core.inputs import Name, Partial, Version
from cluckwork.core.kinds import RecordKind
from cluckwork.core.messages import msg
from cluckwork.core.named import NamedRecords, Status, archivable
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, from_row
from cluckwork.db.connection import Row
from cluckwork.db.schema import production as tables
from cluckwork.production import exports

STARTING_GRADES = ("Small", "Medium", "Large", "Jumbo", "Seconds")


class GradeFields(Partial):
    name: Name | None = Field(None, description="A unique name.")


class NewGrade(GradeFields):
    name: Name


class GradePatch(GradeFields):
    version: Version


@dataclass(slots=True)
class Grade:
    id: Id
    name: str
    status: Status
    version: int


class Grades(NamedRecords[Grade]):
    kind = RecordKind(
        name="grade",
        noun=msg("grade"),
        table=tables.grades,
        view=Grade,
        readers=ANY_ROLE,
        write_scope=FARM_MANAGE,
        moves=archivable(ADMIN_ONLY, ADMIN_ONLY),
        facts="name",
        exports=[exports.GRADES],
        api_path="/grades",
        page_path="/settings/grades",
    )
    select = "SELECT r.* FROM grades r WHERE r.farm_id = :farm"
    most = 50

    def show(self, tx: Tx, row: Row) -> Grade:
        return from_row(Grade, row)

    async def after_adding(self, tx: Tx, ids: list[UUID]) -> None:
        await tx.insert(tables.stock_levels, [{"grade_id": id} for id in ids])


grades = Grades()
