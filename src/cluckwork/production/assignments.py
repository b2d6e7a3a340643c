"""Which flocks a worker looks after."""

from collections.abc import Sequence
from uuid import UUID

from cluckwork.core.access import OWNER_ONLY
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Ref
from cluckwork.core.messages import Choice, msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.identity import users
from cluckwork.production.flocks import flocks


@writes("user.assign_flocks")
async def assign_flocks(tx: Tx, user: UUID | str, flock_refs: Sequence[Ref]) -> users.User:
    """Confine a worker to these flocks. With none, they see every flock again."""
    tx.require(OWNER_ONLY, msg("manage users"))
    ids = sorted({(await flocks.find(tx, ref))["id"] for ref in flock_refs})
    changed = await users.manage(tx, user, "flocks_assigned", {"flock_ids": ids})
    if ids and changed.role != "worker":
        raise Invalid(
            "not_a_worker",
            msg(
                "Only workers are confined to flocks, and this user's role is {role}.",
                role=Choice(changed.role),
            ),
        )
    return changed
