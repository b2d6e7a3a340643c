"""Costs are for owners and managers, through a token that was given the scope."""

from cluckwork.core.access import ADMIN_ONLY, COSTS_READ
from cluckwork.core.messages import Message, msg
from cluckwork.core.transaction import Tx


def sees_costs(tx: Tx) -> bool:
    """For figures that the caller did not give. A token that may only write learns none."""
    return tx.has_scope(COSTS_READ) and tx.may(ADMIN_ONLY)


def hold(tx: Tx, with_figures: Message) -> None:
    """Hold an amount that is far from an earlier one, which only some callers may be told."""
    untold = msg("This amount is far from what the books would expect.")
    tx.hold(with_figures if sees_costs(tx) else untold)


def require_role(tx: Tx) -> None:
    """Asked again by each service, so that widening a route cannot widen who sees a cost."""
    tx.require(ADMIN_ONLY, msg("see or record costs"))
