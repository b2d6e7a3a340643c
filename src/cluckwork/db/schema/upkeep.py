from sqlalchemy import Boolean, Column, Table, Text

from cluckwork.db.schema.base import Moment, check, metadata, optional

# At most one row: how the automatic backups of the whole database are going.
backup_status = Table(
    "backup_status",
    metadata,
    Column("only_row", Boolean, primary_key=True),
    optional("taken_at", Moment),
    optional("checked_at", Moment),
    optional("failure", Text),
    optional("failure_detail", Text),
    check("one_row", "only_row"),
)
