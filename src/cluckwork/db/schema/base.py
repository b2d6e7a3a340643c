"""Building blocks that put `farm_id` first in every key, index and foreign key."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.schema import SchemaItem

metadata = sa.MetaData(
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_N_name)s_fkey",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "ck": "%(table_name)s_%(constraint_name)s",
    }
)

Moment = sa.DateTime(timezone=True)


def farm_table(
    name: str, *items: SchemaItem, key: tuple[str, ...] = ("id",), include: str = ""
) -> sa.Table:
    """`include` names columns that a look-up by the key can read from its index alone."""
    own_id = [required("id", sa.Uuid)] if key == ("id",) else []
    primary_key = sa.PrimaryKeyConstraint("farm_id", *key, postgresql_include=include.split())
    return sa.Table(name, metadata, required("farm_id", sa.Uuid), *own_id, *items, primary_key)


def required(name: str, type_: Any, default: str | None = None) -> sa.Column[Any]:
    server_default = None if default is None else sa.text(default)
    return sa.Column(name, type_, nullable=False, server_default=server_default)


def optional(name: str, type_: Any) -> sa.Column[Any]:
    return sa.Column(name, type_)


def computed(name: str, type_: Any, formula: str) -> sa.Column[Any]:
    return sa.Column(name, type_, sa.Computed(formula, persisted=True), nullable=False)


def created_at() -> sa.Column[Any]:
    return required("created_at", Moment, "now()")


def version() -> sa.Column[Any]:
    return required("version", sa.Integer, "1")


def named_table(name: str, *items: SchemaItem) -> sa.Table:
    """A record that people call by name. `name_key` ignores case and accents."""
    return farm_table(
        name,
        sa.ForeignKeyConstraint(["farm_id"], ["farms.id"]),
        required("name", sa.Text),
        required("name_key", sa.Text(collation="C")),
        required("status", sa.Text, "'active'"),
        version(),
        created_at(),
        *items,
        include="name",  # Or Postgres may prefer to scan the index by name for an id's name.
    )


def refers(column: str, table: str, ondelete: str | None = None) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        ["farm_id", column], [f"{table}.farm_id", f"{table}.id"], ondelete=ondelete
    )


def check(name: str, condition: str) -> sa.CheckConstraint:
    return sa.CheckConstraint(condition, name=name)


def index(
    name: str, *columns: str, where: str | None = None, include: str = "", unique: bool = False
) -> sa.Index:
    return sa.Index(
        name,
        "farm_id",
        *columns,
        unique=unique,
        postgresql_where=None if where is None else sa.text(where),
        postgresql_include=include.split(),
    )
