from cluckwork.costs.bank.proposals import Proposal
from cluckwork.costs.bank.records import BankLine

SHOWN_TEXT: dict[type, str] = {BankLine: "account", Proposal: "name"}
