from cluckwork.commerce.merging import Merged
from cluckwork.commerce.payments.opening import OpeningBalance
from cluckwork.commerce.payments.recording import Allocation
from cluckwork.commerce.payments.records import OrderPayment, Payment
from cluckwork.commerce.receivables.aging import CustomerAging
from cluckwork.commerce.receivables.balances import Balance
from cluckwork.commerce.receivables.statement import Statement, StatementEntry

SHOWN_TEXT: dict[type, str] = {
    Payment: "customer number",
    OrderPayment: "number",
    Allocation: "reference invoice_number",
    OpeningBalance: "customer",
    Merged: "name merged",
    Balance: "customer",
    CustomerAging: "customer",
    Statement: "customer",
    StatementEntry: "reference number",
}
