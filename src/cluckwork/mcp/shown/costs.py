from cluckwork.costs.cash.position import AccountBalance, AccountMovement
from cluckwork.costs.cash.records import CashMovement
from cluckwork.costs.expenses.records import Expense, ExpenseLine
from cluckwork.costs.profit.report import NotCosted, ProfitGroup
from cluckwork.costs.store_report import SupplyStock
from cluckwork.costs.supplier_payments.records import SupplierPayment
from cluckwork.costs.suppliers import Supplier
from cluckwork.oversight.history import Facts
from cluckwork.production.supplies.catalogue import Supply
from cluckwork.production.supplies.measures import Pack
from cluckwork.production.supplies.records import SupplyUse
from cluckwork.production.supplies.usage import FeedLine

SHOWN_TEXT: dict[type, str] = {
    Supply: "name unit",
    Pack: "name",
    SupplyUse: "supply unit flock",
    FeedLine: "supply unit",
    SupplyStock: "supply unit",
    Supplier: "name",
    Expense: "category supplier flock account",
    ExpenseLine: "supply unit",
    SupplierPayment: "supplier account",
    CashMovement: "account to_account",
    AccountBalance: "account",
    AccountMovement: "name",
    ProfitGroup: "name",
    NotCosted: "supply unit",
    Facts: "supply supplier category account to_account",
}
