from sqlalchemy import BigInteger, Boolean, Date, ForeignKeyConstraint, Text, Uuid

from cluckwork.db.schema.base import (
    check,
    computed,
    created_at,
    farm_table,
    index,
    optional,
    refers,
    required,
)

# A line of a statement. It is evidence, and moves no money.
bank_lines = farm_table(
    "bank_lines",
    required("account_id", Uuid),
    required("line_date", Date),
    required("amount_minor", BigInteger),
    required("incoming", Boolean),
    optional("balance_minor", BigInteger),
    optional("reference", Text),
    optional("payer", Text),
    optional("description", Text),
    required("text_key", Text),  # The letters and digits of those three, and of the bank's own id.
    required("party_key", Text),  # The words that stay the same from one month to the next.
    required("source", Text),  # The format, since each spells one line in its own way.
    optional("record_id", Uuid),
    required("made_record", Boolean, "false"),
    required("ignored", Boolean, "false"),
    computed(
        "status",
        Text,
        "CASE WHEN record_id IS NOT NULL THEN 'matched' WHEN ignored THEN 'ignored'"
        " ELSE 'open' END",
    ),
    created_at(),
    check("sign", "amount_minor <> 0 AND incoming = (amount_minor > 0)"),
    refers("account_id", "money_accounts"),
    # However a record leaves the books its movement goes, and that opens its line again.
    ForeignKeyConstraint(
        ["farm_id", "record_id", "incoming"],
        [f"account_movements.{name}" for name in ("farm_id", "record_id", "incoming")],
        ondelete="SET NULL (record_id)",
    ),
    index("bank_lines_by_record", "record_id", "incoming", unique=True),
    index("bank_lines_by_date", "line_date", "id"),
    index("bank_lines_by_status", "status", "line_date", "id"),
    index("bank_lines_by_account", "account_id", "line_date", "id"),
    index("bank_lines_by_party", "party_key", "incoming", "line_date", where="status <> 'open'"),
)
