"""The kinds of document: who may have each, what it is about, and how it is read."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from cluckwork.core.access import ADMIN_ONLY, FARM_READ, SALES_ACCESS, SALES_FLOW, Policy
from cluckwork.core.errors import Invalid
from cluckwork.core.messages import Choice, FieldName, msg
from cluckwork.core.transaction import Tx
from cluckwork.documents.model import Document, Kind, Subject
from cluckwork.documents.papers import accounts, inspection, orders, payments


@dataclass(frozen=True, slots=True)
class Paper:
    kind: Kind
    about: Literal["sales_order", "payment", "customer"] | None
    policy: Policy
    build: Callable[[Tx, Subject], Awaitable[Document]]
    dates: tuple[str, ...] = ()  # Those that it takes.

    @property
    def slug(self) -> str:
        return self.kind.replace("_", "-")

    def require_access(self, tx: Tx) -> None:
        """Sharing is a write, and its link would otherwise let a write-only token read."""
        tx.require(self.policy, msg("have a document of the kind {kind}", kind=Choice(self.kind)))
        tx.caller.require_scope(FARM_READ)

    async def read(self, tx: Tx, subject: Subject) -> Document:
        self.require_access(tx)
        for name, given in subject.dates:
            if given and name not in self.dates:
                raise Invalid(
                    "invalid_input",
                    msg(
                        "{field} does not apply to the kind {kind}.",
                        field=FieldName(name),
                        kind=Choice(self.kind),
                    ),
                )
        return await self.build(tx, subject)


_PERIOD = ("date_from", "date_to")
PAPERS: dict[Kind, Paper] = {
    paper.kind: paper
    for paper in (
        Paper("invoice", "sales_order", SALES_ACCESS, orders.invoice),
        Paper("credit_note", "payment", SALES_ACCESS, payments.credit_note),
        Paper("receipt", "payment", SALES_ACCESS, payments.receipt),
        Paper("statement", "customer", SALES_ACCESS, accounts.statement, _PERIOD),
        Paper("reminder", "customer", SALES_ACCESS, accounts.reminder, ("date_to",)),
        Paper("delivery_note", "sales_order", SALES_FLOW, orders.delivery_note),
        Paper("inspection", None, ADMIN_ONLY, inspection.inspection, _PERIOD),
    )
}
