"""Lifecycles as data. The same moves guard each transition and answer "what may I do next"."""

from dataclasses import dataclass

from cluckwork.core.access import Policy
from cluckwork.core.audit import Kind
from cluckwork.core.errors import Conflict
from cluckwork.core.transaction import Tx

# Not a stored status: the move that removes a draft or a record that was never used.
DELETED = "deleted"
# What the move to each state is called, in routes and on buttons.
VERBS = {
    "confirmed": "confirm",
    "cancelled": "cancel",
    "submitted": "submit",
    "voided": "void",
    "active": "activate",
    "depleted": "deplete",
    "archived": "archive",
    DELETED: "delete",
}


@dataclass(frozen=True, slots=True)
class Move:
    source: str
    to: str
    policy: Policy
    needs_reason: bool = False


class Lifecycle:
    def __init__(self, kind: Kind, *moves: Move) -> None:
        self.kind: Kind = kind
        self.noun = kind.replace("_", " ")
        self.moves = moves
        self.policies = {move.to: move.policy for move in moves}  # By the state that they lead to.

    def moves_from(self, status: str) -> list[Move]:
        return [move for move in self.moves if move.source == status]

    def check(self, tx: Tx, status: str, to: str) -> None:
        moves = self.moves_from(status)
        for move in moves:
            if move.to == to:
                tx.require(move.policy, f"make this {self.noun} {to}")
                return
        options = " or ".join(move.to for move in moves)
        raise Conflict(
            "invalid_transition",
            f"This {self.noun} is {status} and cannot become {to}. "
            + (f"It can become {options}." if moves else "That state is final."),
        )


def check_version(current: int, given: int | None) -> None:
    if given is not None and given != current:
        raise Conflict(
            "stale_version",
            f"The record has changed and is now at version {current}. Read it again, then retry.",
        )
