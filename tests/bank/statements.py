"""Made-up statements, and what the books then hold."""

from tests.transfer.books import load


def sheet(office, *rows, header="Date,Description,Amount"):
    """Each row starts with its day, counted from today."""
    lines = [",".join([office.day(days), *map(str, rest)]) for days, *rest in rows]
    return "\n".join([header, *lines]) + "\n"


async def bring(office, *rows, header="Date,Description,Amount", **options):
    return await load(office.farm, "bank", sheet(office, *rows, header=header), **options)


async def lines(office, **filters):
    """Oldest first."""
    return (await office.owner.get("/bank-lines", limit=100, **filters))["items"][::-1]


def signed(line):
    return ("-" if line["direction"] == "out" else "") + line["amount"]["amount"]


async def statuses(office):
    return [line["status"] for line in await lines(office)]


OFX = """OFXHEADER:100
DATA:OFXSGML
VERSION:102

<OFX><BANKMSGSRSV1><STMTTRNRS><TRNUID>1<STMTRS><CURDEF>USD
<BANKACCTFROM><BANKID>1<ACCTID>77<ACCTTYPE>CHECKING</BANKACCTFROM><BANKTRANLIST>
<STMTTRN><TRNTYPE>CREDIT<DTPOSTED>20240304120000[-5:EST]<TRNAMT>120.50<FITID>A1
<NAME>MARIA &amp; SONS WHOLESALE GROCERS OF THE VALLEY<MEMO>Eggs</STMTTRN>
<STMTTRN><TRNTYPE>CHECK<DTPOSTED>20240305<TRNAMT>-40.00<FITID>A2<CHECKNUM>1043</STMTTRN>
</BANKTRANLIST><LEDGERBAL><BALAMT>180.50<DTASOF>20240305</LEDGERBAL>
</STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>
"""
MT940 = """:20:STATEMENT1
:25:77
:28C:1/1
:60F:C240303USD100,00
:61:2403040304C120,50NTRFNONREF//A1
:86:MARIA AND SONS
EGGS
:61:2403050305RC40,00NCHK1043//A2
:62F:C240305USD180,50
-
"""
CAMT = """<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08"><BkToCstmrStmt><Stmt>
<Acct><Id><IBAN>77</IBAN></Id></Acct>
<Bal><Tp><CdOrPrtry><Cd>OPBD</Cd></CdOrPrtry></Tp>
  <Amt Ccy="USD">100.00</Amt><CdtDbtInd>CRDT</CdtDbtInd></Bal>
<Bal><Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp>
  <Amt Ccy="USD">180.50</Amt><CdtDbtInd>CRDT</CdtDbtInd></Bal>
<Ntry><Amt Ccy="USD">120.50</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts>
  <BookgDt><Dt>2024-03-04</Dt></BookgDt><NtryDtls><TxDtls>
  <RltdPties><Dbtr><Pty><Nm>Maria and Sons</Nm></Pty></Dbtr></RltdPties></TxDtls></NtryDtls></Ntry>
<Ntry><Amt Ccy="USD">40.00</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts>
  <BookgDt><DtTm>2024-03-05T09:00:00</DtTm></BookgDt>
  <NtryDtls><TxDtls><Refs><ChqNb>1043</ChqNb></Refs></TxDtls></NtryDtls></Ntry>
<Ntry><Amt Ccy="USD">9.00</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts><Cd>PDNG</Cd></Sts></Ntry>
</Stmt></BkToCstmrStmt></Document>
"""
SIGNED = """Date,Description,Reference,Amount,Balance
2024-03-03,Opening balance,,,100.00
2024-03-04,Maria and Sons,,120.50,220.50
2024-03-05,Cheque,1043,-40.00,180.50
"""
MOBILE = """Customer Name:,Test Farm
Receipt No.,Completion Time,Details,Transaction Status,Paid In,Withdrawn,Balance
1043,2024-03-05 10:00:00,Pay Bill,Completed,,-40.00,180.50
QK7AB99,2024-03-04 11:00:00,Funds received,Failed,7.00,,0.00
QK7AB12,2024-03-04 09:00:00,Funds received from MARIA,Completed,120.50,,220.50
"""
TWO_COLUMNS = """Opening balance;100,00
Closing balance;180,50
Date;Narrative;Cheque No;Debit;Credit
04 Mar 2024;Maria and Sons;;0,00;120,50
05 Mar 2024;Cheque;1043;40,00;0,00
"""
MARKED = """Date,Description,Ref,Amount,Dr/Cr,Balance
2024-03-04,Maria and Sons,,120.50,CR,220.50
2024-03-05,Cheque,1043,40.00,DR,180.50
"""
FILES = {
    "ofx": OFX,
    "mt940": MT940,
    "camt": CAMT,
    "signed": SIGNED,
    "mobile": MOBILE,
    "two columns": TWO_COLUMNS,
    "marked": MARKED,
}
