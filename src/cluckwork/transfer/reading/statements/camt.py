"""ISO 20022's camt.053, in any of its versions."""

from datetime import date
from decimal import Decimal
from xml.etree.ElementTree import Element

from defusedxml import ElementTree  # type: ignore[import-untyped]

from cluckwork.transfer.reading.statements.statement import (
    Entry,
    Statement,
    amount_of,
    first_given,
    joined,
)


def read(data: bytes) -> list[Statement]:
    root = ElementTree.fromstring(data, forbid_dtd=True)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]  # Each version has its own namespace.
    return [_statement(each) for each in root.iter("Stmt")]


def _signed(element: Element) -> Decimal:
    """A reversal's mark already says which way its money went."""
    sign = {"CRDT": 1, "DBIT": -1}[element.findtext("CdtDbtInd", "").strip()]
    return sign * amount_of(element.findtext("Amt"))


def _currency(element: Element, path: str) -> str | None:
    return None if (amount := element.find(path)) is None else amount.get("Ccy")


def _statement(element: Element) -> Statement:
    balances = {each.findtext("Tp/CdOrPrtry/Cd"): _signed(each) for each in element.iterfind("Bal")}
    return Statement(
        account=element.findtext("Acct/Id/IBAN") or element.findtext("Acct/Id/Othr/Id"),
        currency=element.findtext("Acct/Ccy") or _currency(element, "Bal/Amt"),
        opening=balances.get("OPBD", balances.get("PRCD")),
        closing=balances.get("CLBD"),
        entries=[
            entry
            for each in element.iterfind("Ntry")
            if (each.findtext("Sts/Cd") or each.findtext("Sts", "")).strip() not in ("PDNG", "INFO")
            for entry in _entries(each)
        ],
    )


def _entries(booked: Element) -> list[Entry]:
    """A batch gives a line for each payment in it, if it says what each was."""
    total, details = _signed(booked), booked.findall("NtryDtls/TxDtls")
    if len(details) == 1:
        return [_entry(booked, details[0], total)]
    stated = [each.findtext("Amt") or each.findtext("AmtDtls/TxAmt/Amt") for each in details]
    parts = [amount_of(each).copy_sign(total) for each in stated if each]
    if details and len(parts) == len(details) and sum(parts) == total:
        return [_entry(booked, each, part) for each, part in zip(details, parts, strict=True)]
    return [_entry(booked, Element("TxDtls"), total)]


def _entry(booked: Element, detail: Element, amount: Decimal) -> Entry:
    day = booked.findtext("BookgDt/*") or booked.findtext("ValDt/*") or ""
    party = "Dbtr" if amount > 0 else "Cdtr"
    return Entry(
        day=date.fromisoformat(day.strip()[:10]),
        amount=amount,
        currency=_currency(booked, "Amt"),
        bank_id=first_given(detail.findtext("Refs/AcctSvcrRef"), booked.findtext("AcctSvcrRef")),
        reference=first_given(
            detail.findtext("RmtInf/Strd/CdtrRefInf/Ref"),
            detail.findtext("Refs/ChqNb"),
            detail.findtext("Refs/EndToEndId"),
        ),
        payer=joined(detail.findtext(f"RltdPties/{party}//Nm")),
        description=joined(
            *(each.text for each in detail.iterfind("RmtInf/Ustrd")),
            detail.findtext("AddtlTxInf"),
            booked.findtext("AddtlNtryInf"),
        ),
    )
