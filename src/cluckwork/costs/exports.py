"""The data sets of costs. Each needs the scope of the kind that lists it."""

from cluckwork.core.data_sets import CURRENCY, DataSet, join
from cluckwork.core.messages import msg

_SUPPLIER = join("suppliers", "s", "r.supplier_id")
_ACCOUNT = join("money_accounts", "a", "r.account_id")
_CATEGORY = join("expense_categories", "c", "r.category_id")
_FLOCK = join("flocks", "f", "r.flock_id")
_SUPPLY = join("supplies", "y", "r.supply_id")

SUPPLIERS = DataSet(
    name="suppliers",
    about=msg("Suppliers, with their contact details and what the farm owes them."),
    table="suppliers",
    columns=f"""r.id, r.name, r.phone, r.email, r.address, r.tax_number, r.note,
            r.payment_terms_days, r.owed_minor, {CURRENCY}, r.status""",
    order="r.name_key, r.id",
)
CATEGORIES = DataSet(
    name="expense-categories",
    about=msg("The categories of expenses."),
    table="expense_categories",
    columns="r.id, r.name, r.status",
    order="r.name_key, r.id",
)
EXPENSES = DataSet(
    name="expenses",
    about=msg("Expenses and bills, with their tax and what is left to pay."),
    table="expenses",
    columns=f"""r.id, r.status, r.expense_date AS date, c.name AS category, s.name AS supplier,
            r.amount_minor, r.tax_minor, r.tax_percent, r.open_minor AS outstanding_minor,
            {CURRENCY}, r.due_date, r.paid_by, a.name AS account, f.name AS flock,
            r.spread_months, r.eggs, r.reference, r.note, r.void_reason""",
    order="r.expense_date, r.id",
    dated_by="r.expense_date",
    joins=_CATEGORY + _SUPPLIER + _ACCOUNT + _FLOCK,
)
EXPENSE_LINES = DataSet(
    name="expense-lines",
    about=msg("The supplies that each expense bought."),
    table="expense_lines",
    columns=f"""r.id, r.expense_id, e.status, e.expense_date AS date, y.name AS supply,
            trim_scale(r.quantity) AS quantity, r.unit, r.amount_minor, r.net_minor,
            {CURRENCY}, c.name AS category""",
    order="e.expense_date, r.expense_id, r.position",
    dated_by="e.expense_date",
    joins=join("expenses", "e", "r.expense_id") + _SUPPLY + _CATEGORY,
)
SUPPLY_COSTS = DataSet(
    name="supply-costs",
    about=msg("What each use of a supply cost, and the purchase that it drew on."),
    table="supply_draws",
    columns=f"""r.use_id, r.lot_id AS expense_line_id, r.counts_on AS date, r.use_date,
            y.name AS supply, trim_scale(r.quantity) AS quantity, y.unit, f.name AS flock,
            r.cost_minor, {CURRENCY}""",
    order="r.counts_on, r.use_id, r.lot_id",
    dated_by="r.counts_on",
    joins=_SUPPLY + _FLOCK,
)
SUPPLIER_PAYMENTS = DataSet(
    name="supplier-payments",
    about=msg("Payments of bills."),
    table="supplier_payments",
    columns=f"""r.id, r.status, r.payment_date AS date, s.name AS supplier, r.expense_id,
            r.amount_minor, {CURRENCY}, r.method, a.name AS account, r.reference, r.note,
            r.void_reason""",
    order="r.payment_date, r.id",
    dated_by="r.payment_date",
    joins=_SUPPLIER + _ACCOUNT,
)
CASH_MOVEMENTS = DataSet(
    name="cash-movements",
    about=msg("Transfers, the owner's drawings and deposits, and counts."),
    table="cash_movements",
    columns=f"""r.id, r.status, r.movement_date AS date, r.kind, a.name AS account,
            t.name AS to_account, r.amount_minor, {CURRENCY}, r.reference, r.note, r.void_reason""",
    order="r.movement_date, r.id",
    dated_by="r.movement_date",
    joins=_ACCOUNT + join("money_accounts", "t", "r.to_account_id"),
)
ACCOUNT_MOVEMENTS = DataSet(
    name="account-movements",
    about=msg("All money into and out of each account, with the record that moved it."),
    table="account_movements",
    columns=f"r.day AS date, a.name AS account, r.kind, r.record_id, r.amount_minor, {CURRENCY}",
    order="r.day, r.entered_at, r.record_id, r.incoming",
    dated_by="r.day",
    joins=_ACCOUNT,
)
