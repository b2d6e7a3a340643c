"""Merging two records of one customer.

The tables that refer to customers are found in the schema, so a new one needs nothing here. Where
both customers have a row with the same key, the kept one's stands, and gains the other's values
in the columns that the table lists under `info["added_on_merge"]`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from pydantic import Field
from sqlalchemy import Table, UniqueConstraint

from cluckwork.commerce import ledger, prices
from cluckwork.commerce.allocations import settling
from cluckwork.commerce.customers import customers
from cluckwork.commerce.payments.records import sees_accounts
from cluckwork.commerce.receivables.statement import ENTRIES
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Input, Ref
from cluckwork.core.messages import msg
from cluckwork.core.money import Money
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.db.schema import metadata

_FILLED_IN = ("phone", "email", "address", "note", "tax_number", "language")
_FIRST_DAY = f"SELECT min(day) FROM {ENTRIES}"


class Merge(Input):
    keep: Ref = Field(validation_alias="keep_id", description="Name or id of the one that stays.")
    merge: Ref = Field(validation_alias="merge_id", description="Name or id of the other.")


@dataclass(slots=True)
class Merged:
    id: Id
    name: str
    merged_id: Id
    merged: str
    outstanding: Money | None


@writes("customer.merge")
async def merge(tx: Tx, data: Merge) -> Merged:
    """The kept customer's terms, limit and contact details stand, with blanks filled in."""
    tx.require(ADMIN_ONLY, msg("merge customers"))
    ids = [(await customers.find(tx, ref))["id"] for ref in (data.keep, data.merge)]
    if ids[0] == ids[1]:
        raise Invalid("same_customer", msg("Those are already one customer."))
    accounts = await ledger.lock_existing(tx, ids)
    keep, other = [await customers.lock(tx, id) for id in ids]
    customers.refuse_archived(keep)
    first_day: date | None = await tx.value(_FIRST_DAY, customer=other["id"])
    if first_day:
        remedy = msg(
            "If the kept customer has nothing that old, merge them the other way round. "
            "Otherwise ask an owner to reopen the books."
        )
        tx.post_on(first_day, remedy)

    await prices.merge(tx, keep["id"], other["id"])
    for table, column in _references():
        await _move_rows(tx, table, column, keep["id"], other["id"])
    await settling.settle(tx, {keep["id"]: first_day} if first_day else {})
    await _retire(tx, keep, other)
    owed = sum(account.outstanding_minor for account in accounts.values())
    return Merged(
        id=keep["id"],
        name=keep["name"],
        merged_id=other["id"],
        merged=other["name"],
        outstanding=tx.money(owed) if sees_accounts(tx) else None,
    )


def _references() -> Iterator[tuple[Table, str]]:
    for table in metadata.sorted_tables:
        for column in table.c:
            targets = {key.target_fullname for key in column.foreign_keys}
            if column.name == "customer_id" or "customers.id" in targets:
                yield table, column.name


async def _move_rows(tx: Tx, table: Table, column: str, keep: UUID, other: UUID) -> None:
    """The other's balance row goes too, so a write that was waiting for it finds no customer."""
    keys = [
        table.primary_key.columns,
        *[each.columns for each in table.constraints if isinstance(each, UniqueConstraint)],
        *[each.columns for each in table.indexes if each.unique],
    ]
    name = table.name
    for key in (each.keys() for each in keys if column in each):
        twins = f"k.farm_id = :farm AND k.{column} = :keep AND o.{column} = :other" + "".join(
            f" AND k.{part} = o.{part}" for part in key if part != column
        )
        if added := table.info.get("added_on_merge"):
            sums = ", ".join(f"{each} = k.{each} + o.{each}" for each in added)
            sql = f"UPDATE {name} k SET {sums} FROM {name} o WHERE {twins}"
            await tx.execute(sql, keep=keep, other=other)
        sql = f"DELETE FROM {name} o USING {name} k WHERE {twins}"
        await tx.execute(sql, keep=keep, other=other)
    sql = f"UPDATE {name} SET {column} = :keep WHERE farm_id = :farm AND {column} = :other"
    await tx.execute(sql, keep=keep, other=other)


async def _retire(tx: Tx, keep: Row, other: Row) -> None:
    kind = customers.kind.name
    await tx.update(customers.table, other["id"], {"merged_into": keep["id"], "status": "archived"})
    tx.audit(kind, other["id"], "merged", {"name": other["name"]}, {"name": keep["name"]})
    tx.audit(kind, keep["id"], "merged", {"name": other["name"]}, {"name": keep["name"]})
    await customers.store(
        tx, keep, {each: keep[each] or other[each] for each in _FILLED_IN}, "updated"
    )
