"""Money accounts: cash boxes, banks and mobile wallets."""

from dataclasses import dataclass
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.core.access import ADMIN_ONLY, COSTS_READ, COSTS_WRITE
from cluckwork.core.data_sets import DataSet
from cluckwork.core.errors import Conflict
from cluckwork.core.inputs import AnyCase, Name, Partial, Ref, Version
from cluckwork.core.kinds import RecordKind
from cluckwork.core.messages import msg
from cluckwork.core.named import NamedRecords, Status, archivable
from cluckwork.core.text import name_key
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, from_row
from cluckwork.db.connection import Row
from cluckwork.db.schema import costs as tables
from cluckwork.identity.farms import Starter

AccountKind = Annotated[Literal["cash", "bank", "mobile"], AnyCase]
AccountChoice = Annotated[
    Ref | None,
    Field(validation_alias="account_id", description="If not the method's own."),
]

# Every farm's first three accounts have these ids, so that a payment needs no look-up.
CASH_BOX = UUID("00000000-0000-7000-8000-0000000000a1")
BANK = UUID("00000000-0000-7000-8000-0000000000a2")
MOBILE = UUID("00000000-0000-7000-8000-0000000000a3")
_USUAL = {"cash": CASH_BOX, "bank": BANK, "mobile": MOBILE}
_STARTING_NAMES = {"cash": "Cash box", "bank": "Bank", "mobile": "Mobile money"}
_BY_METHOD = {"cash": CASH_BOX, "mobile_payment": MOBILE}


class AccountFields(Partial):
    name: Name | None = Field(None, description="A unique name.")


class NewAccount(AccountFields):
    name: Name
    kind: AccountKind = Field(description="`cash`, `bank` or `mobile`.")


class AccountPatch(AccountFields):
    version: Version


@dataclass(slots=True)
class MoneyAccount:
    id: Id
    name: str
    kind: AccountKind
    status: Status
    version: int


EXPORT = DataSet(
    name="money-accounts",
    about=msg("Cash boxes, banks and mobile wallets."),
    table="money_accounts",
    columns="r.id, r.name, r.kind, r.status",
)


class MoneyAccounts(NamedRecords[MoneyAccount]):
    kind = RecordKind(
        name="money_account",
        noun=msg("money account"),
        table=tables.money_accounts,
        view=MoneyAccount,
        read_scope=COSTS_READ,
        write_scope=COSTS_WRITE,
        moves=archivable(ADMIN_ONLY, ADMIN_ONLY),
        facts="name",
        exports=[EXPORT],
        api_path="/money-accounts",
        page_path="/cash/accounts",
    )
    select = "SELECT r.* FROM money_accounts r WHERE r.farm_id = :farm"
    required = ("name", "kind")
    most = 50

    def show(self, tx: Tx, row: Row) -> MoneyAccount:
        return from_row(MoneyAccount, row)

    async def find(self, tx: Tx, ref: Ref) -> Row:
        """A kind, such as "cash", finds the first account of that kind unless one has the name."""
        if isinstance(ref, str) and (usual := _USUAL.get(name_key(ref))):
            return await self.names.find_if_any(tx, ref) or await super().find(tx, usual)
        return await super().find(tx, ref)

    async def choose(self, tx: Tx, method: str | None, named: Ref | None) -> UUID:
        """Only money that is known to be cash goes in the box, so that a count can be trusted."""
        if named is not None:
            return UUID(str((await self.find_active(tx, named))["id"]))
        return _BY_METHOD.get(method or "", BANK)

    async def apply_move(self, tx: Tx, ref: Ref, to: str) -> MoneyAccount:
        if to != "active" and (await self.find(tx, ref))["id"] in _USUAL.values():
            raise Conflict(
                "in_use", msg("Payments go to this account unless told otherwise, so it stays.")
            )
        return await super().apply_move(tx, ref, to)


money_accounts = MoneyAccounts()

STARTER = Starter(
    lambda tx: money_accounts.add(
        tx, [{"id": id, "name": _STARTING_NAMES[kind], "kind": kind} for kind, id in _USUAL.items()]
    )
)
