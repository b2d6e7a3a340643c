"""Closing the books through a date. `Tx.post_on` then refuses whatever would change their money."""

from dataclasses import dataclass
from datetime import date

from pydantic import Field

from cluckwork.core.access import ADMIN_ONLY, OWNER_ONLY
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Day, Input, Reason
from cluckwork.core.messages import FieldName, msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.identity import farms


class Closing(Input):
    through: Day = Field(description="The last day to close. An earlier one than now reopens.")
    reason: Reason | None = Field(None, description="Why. Needed to reopen.")


@dataclass(slots=True)
class ClosedPeriod:
    closed_through: date
    previously: date | None


@writes("farm.close_books")
async def close(tx: Tx, data: Closing) -> ClosedPeriod:
    tx.require(ADMIN_ONLY, msg("close the books"))
    tx.not_in_future(data.through, "through")
    before: date | None = (await farms.lock(tx))["closed_through"]
    reopening = before is not None and data.through < before
    if reopening:
        tx.require(OWNER_ONLY, msg("reopen the books, which are closed through {day}", day=before))
        if not data.reason:
            raise Invalid(
                "reason_needed",
                msg(
                    "The books are closed through {day}, so this reopens them. Give a {field}.",
                    day=before,
                    field=FieldName("reason"),
                ),
            )
    if data.through != before:
        await tx.wait_for_postings()
        await tx.execute(
            "UPDATE farms SET closed_through = :day WHERE id = :farm", day=data.through
        )
        tx.audit(
            "farm",
            tx.farm.id,
            "reopened" if reopening else "closed",
            {"closed_through": before},
            {"closed_through": data.through, "reason": data.reason},
        )
    return ClosedPeriod(data.through, before)
