from cluckwork.commerce.payments.posting import Allocation
from cluckwork.commerce.payments.records import Payment
from cluckwork.commerce.receivables.aging import CustomerAging
from cluckwork.commerce.receivables.balances import Balance
from cluckwork.commerce.receivables.statement import Statement, StatementEntry

SHOWN_TEXT: dict[type, str] = {
    Payment: "customer",
    Allocation: "reference",
    Balance: "customer",
    CustomerAging: "customer",
    Statement: "customer",
    StatementEntry: "reference",
}
