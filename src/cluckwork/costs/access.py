"""Costs are for owners and managers, through a token that was given the scope."""

from cluckwork.core.access import ADMIN_ONLY, COSTS_READ
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx


def sees_costs(tx: Tx) -> bool:
    """For a reply that others may read too, without its costs."""
    return tx.has_scope(COSTS_READ) and tx.may(ADMIN_ONLY)


def require_role(tx: Tx) -> None:
    """Asked again by each service, so that widening a route cannot widen who sees a cost."""
    tx.require(ADMIN_ONLY, msg("see or record costs"))
