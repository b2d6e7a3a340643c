"""Made-up records under the headers that other programs write."""
# ruff: noqa: E501

import pytest

from tests.transfer.books import counts, exported, figures, load, open_on, owed, problems

INVOICES = {
    "Xero": """
        ContactName,EmailAddress,InvoiceNumber,Reference,InvoiceDate,DueDate,Total,TaxTotal,InvoiceAmountPaid,InvoiceAmountDue,InventoryItemCode,Description,Quantity,UnitAmount,Discount,LineAmount,AccountCode,TaxType,TaxAmount,Currency,Type,Sent,Status
        Ed,,A1,PO 4,15/01/2024,14/02/2024,110.0000,10.0000,40.0000,70.0000,,Eggs,10.0000,8.8000,,88.0000,200,GST,8.0000,USD,Sales invoice,Sent,Awaiting Payment
        Ed,,A1,PO 4,15/01/2024,14/02/2024,110.0000,10.0000,40.0000,70.0000,,Hay,1.0000,44.0000,50,22.0000,200,GST,2.0000,USD,Sales invoice,Sent,Awaiting Payment
    """,
    "Zoho": """
        Invoice Date,Invoice ID,Invoice Number,Invoice Status,Customer Name,Customer ID,Due Date,Currency Code,Exchange Rate,Discount Type,Entity Discount Percent,Entity Discount Amount,Item Name,Item Desc,Quantity,Usage unit,Item Price,Discount,Discount Amount,Item Tax,Item Tax %,Item Tax Amount,Item Total,SubTotal,Total,Balance,Shipping Charge,Adjustment,Round Off,Payment Terms,Last Payment Date,LateFee Rate,WriteOff Exchange Rate,WriteOff Amount,Account
        2024-01-15,2520018000000000144,A1,Overdue,Ed,2520018000000000035,2024-02-14,USD,1.00,entity_level,10.00,10.000,Eggs,,8.00,,10.00,0.00,0.000,VAT,10.00,7.20,80.00,100.00,110.00,70.00,12.00,-1.00,0.00,30,2024-01-20,0.00,1.00,0.00,Sales
        2024-01-15,2520018000000000144,A1,Overdue,Ed,2520018000000000035,2024-02-14,USD,1.00,entity_level,10.00,10.000,Hay,,1.00,,20.00,0.00,0.000,VAT,10.00,1.80,20.00,100.00,110.00,70.00,12.00,-1.00,0.00,30,2024-01-20,0.00,1.00,0.00,Sales
    """,
    "FreshBooks": """
        Client Name,Invoice #,Date Issued,Invoice Status,Date Paid,Item Name,Item Description,Rate,Quantity,Discount Percentage,Line Subtotal,Tax 1 Type,Tax 1 Amount,Tax 2 Type,Tax 2 Amount,Line Total,Currency
        Ed,A0,2024-01-02,paid,2024-01-09,Eggs,,40.00,1.00000000,0.0000,40.00,,0.00,,0.00,40.00,USD
        Ed,A1,2024-01-15,sent,,Eggs,,10.00,5.00000000,20.0000,40.00,GST,2.00,PST,3.00,45.00,USD
        Ed,A1,2024-01-15,sent,,Hay,,25.00,1.00000000,0.0000,25.00,,0.00,,0.00,25.00,USD
    """,
    "Wave": """
        Transaction ID,Transaction Date,Account Name,Transaction Description,Amount (One column), ,Debit Amount (Two Column Approach),Credit Amount (Two Column Approach),Customer,Vendor,Invoice Number,Notes / Memo,Amount Before Sales Tax,Sales Tax Amount,Account Group
        11,2024-01-15,Sales,Ed - A1,110.00,,,110.00,Ed,,A1,,100.00,10.00,Income
        11,2024-01-15,Accounts Receivable,Ed - A1,110.00,,110.00,,Ed,,A1,,110.00,,Asset
        12,2024-01-20,Accounts Receivable,Invoice Payment,-40.00,,,40.00,Ed,,A1,,-40.00,,Asset
        12,2024-01-20,Cash on Hand,Invoice Payment,40.00,,40.00,,,,,,40.00,,Asset
        13,2024-01-21,Feed,Mill,9.00,,9.00,,,Mill,,,9.00,,Expense
    """,
    "Invoice Ninja": """
        "Invoice Ninja v4.5.17 - January 19, 2024 11:28 pm",,,,,,,,,,,,,,
        INVOICES,,,,,,,,,,,,,,
        Client,Email,Invoice Number,Amount,Paid,PO Number,Status,Invoice Date,Due Date,Discount,Partial/Deposit,Item Product,Item Notes,Item Cost,Item Quantity
        Ed,,A1,$110.00,$40.00,,Partial,2024-01-15,,$10.00,$25.00,Eggs,,10,10
        Ed,,A1,$110.00,$40.00,,Partial,2024-01-15,,$10.00,$25.00,Hay,,20,1
    """,
    "QuickBooks, by customer": """
        Sales by Customer Detail
        ,Date,Transaction Type,Num,Product/Service,Qty,Sales Price,Amount,Balance
        Ed,,,,,,,,
        ,01/02/2024,Sales Receipt,A0,Eggs,4,10.00,40.00,40.00
        ,01/15/2024,Invoice,A1,Eggs,5,10.00,50.00,90.00
        ,01/15/2024,Invoice,A1,Hay,1,20.00,20.00,110.00
        Total for Ed,,,,,10,,$110.00,
        TOTAL,,,,,10,,$110.00,
        "Monday, Feb 05, 2024 10:00:00 AM GMT-8 - Accrual Basis"
    """,
    "QuickBooks, aging": """
        ,Date,Transaction Type,Num,Customer,Due Date,Past Due,Amount,Open Balance
        ,Current,,,,,,,
        ,01/15/2024,Invoice,A1,Ed,02/14/2024,-9,110.00,75.00
        ,Total for Current,,,,,,110.00,75.00
        ,1 - 30 days past due,,,,,,,
        ,01/20/2024,Payment,,Ed,01/20/2024,16,-5.00,-5.00
        ,Total for 1 - 30 days past due,,,,,,-5.00,-5.00
        ,TOTAL,,,,,,105.00,70.00
    """,
    "Spanish": "Nº factura;Cliente;Fecha;Base imponible;IVA;Total;Pagado\nA1;Ed;15/01/2024;100,00;10,00;110,00;40,00",
    "French": "N° de facture;Client;Date;Montant HT;TVA;Total TTC;Reste à payer\nA1;Ed;15 janv. 2024;100;10;110;70",
    "German": "Rechnungsnr.;Kunde;Datum;Menge;Einzelpreis;MwSt %;Bezahlt\nA1;Ed;15.01.2024;10;10,00;10;40",
    "Portuguese": "Fatura;Cliente;Data de emissão;Valor total;Valor pago\nA1;Ed;15/01/2024;110,00;40,00",
}  # fmt: skip


@pytest.mark.parametrize("file", INVOICES.values(), ids=INVOICES)
async def test_invoices(farm, file):
    file = file.strip() if ";" in file else file
    told = figures(await load(farm, "invoices", file))
    assert (told["invoiced"], told["paid"], told["owed"]) == ("110.00", "40.00", "70.00")
    assert (await open_on(farm))["A1"] == "70.00"
    assert await owed(farm) == {"Ed": "70.00"}
    again = await load(farm, "invoices", file + "\n")
    assert counts(again).keys() <= {"unchanged", "left_out"}


async def test_xeros_aged_detail_is_grouped_under_customers(farm):
    file = """
        Aged Receivables Detail
        As at 31 March 2024
        Invoice Date,Due Date,Invoice Number,Invoice Reference,Current,< 1 Month,1 Month,Older,Total
        Ed,,,,,,,,
        15 Jan 2024,14 Feb 2024,A1,,0.00,0.00,70.00,0.00,70.00
        Total Ed,,,,0.00,0.00,70.00,0.00,70.00
        Total Foods,,,,,,,,
        20 Mar 2024,19 Apr 2024,A2,,5.00,0.00,0.00,0.00,5.00
        Total Total Foods,,,,5.00,0.00,0.00,0.00,5.00
        Total,,,,5.00,0.00,70.00,0.00,75.00
        Percentage of total,,,,6.67%,0.00%,93.33%,0.00%,100.00%
    """
    await load(farm, "invoices", file)
    assert await owed(farm) == {"Ed": "70.00", "Total Foods": "5.00"}


@pytest.mark.parametrize(
    "header",
    [
        ",Current,1 - 30,31 - 60,61 - 90,91 and over,Total",
        "Contact,Current,< 1 Month,1 Month,2 Months,3 Months,Total",
    ],
)
async def test_an_aging_summary_keeps_its_ages(farm, header):
    rows = "Ed,10.00,,20.00,,40.00,70.00\nFlo,-5.00,,,,,-5.00\nTOTAL,5.00,,20.00,,40.00,65.00\n"
    file = f'A/R Aging Summary\n"As of March 31, 2024"\n\n{header}\n{rows}'
    assert figures(await load(farm, "opening-balances", file)) == {"owed": "65.00"}
    assert await owed(farm) == {"Ed": "70.00", "Flo": "-5.00"}
    assert await exported(farm, "orders", "due_date", "total") == [
        ("2023-12-31", "40.00"),
        ("2024-02-29", "20.00"),
        ("2024-03-31", "10.00"),
    ]
    assert counts(await load(farm, "opening-balances", file + "\n")) == {"unchanged": 4}
    wrong = await problems(farm, "opening-balances", file.replace("Ed,10", "Ed,11"))
    assert "total is 70" in wrong[5, "Total"]


CONTACTS = {
    "Xero": "*ContactName,EmailAddress,FirstName,POAddressLine1,POCity,SAAddressLine1,PhoneNumber,MobileNumber,Discount\nEd's,e@x.org,Ed,1 Lane,Town,Yard,,555,5",
    "QuickBooks": "Customer,Phone Numbers,Email,Full Name,Billing Address,Open Balance\nEd's,555,e@x.org,Ed Bell,\"1 Lane, Town\",0.00",
    "Zoho": "Display Name,Company Name,First Name,Phone,Status,Credit Limit,Billing Address,Billing City,Shipping City,Payment Terms,EmailID,MobilePhone,Contact Type\nEd's,Ed's,Ed,,Active,0.000,1 Lane,Town,Port,0,e@x.org,555,customer\nMill,Mill,,,Active,0.000,,,,0,,,vendor",
    "FreshBooks": "Organization,First Name,Last Name,Email,Phone,Street,City,Province/State\n,Ed's,,e@x.org,555,1 Lane,Town,",
    "Wave": "customer_name,email,contact_first_name,customer_currency,account_number,phone,mobile,address_line_1,city,shipping_address\nEd's,e@x.org,Ed,AUD,,555,,1 Lane,Town,False",
    "Invoice Ninja": "Name,Balance,Paid to Date,Billing Street,Billing City,Phone,Currency,First Name,Email,Phone\nEd's,$0.00,$205.15,1 Lane,Town,,,Ed,e@x.org,555",
    "Spanish": "Nombre;Teléfono;Correo electrónico;Dirección;Ciudad\nEd's;555;e@x.org;1 Lane;Town\n1 clientes;;;;",
    "German": "Firma;Telefon;E-Mail;Straße;Ort\nEd's;555;e@x.org;1 Lane;Town\nSeite 1 von 1;;;;",
}  # fmt: skip


@pytest.mark.parametrize("file", CONTACTS.values(), ids=CONTACTS)
async def test_contacts(farm, file):
    await load(farm, "customers", file)
    found = await exported(farm, "customers", "name", "phone", "email", "address", "credit_limit")
    assert found == [("Ed's", "555", "e@x.org", "1 Lane, Town", "")]


async def test_a_limit_of_zero_counts_beside_other_limits(farm):
    await load(farm, "customers", "Name,Credit limit\nEd,0\nFlo,50\n")
    assert await exported(farm, "customers", "credit_limit") == [("0.00",), ("50.00",)]


async def test_zohos_payments_are_split_as_they_were_applied(farm):
    await load(
        farm, "invoices", "No,Customer,Date,Amount\n1,Ed,2024-01-01,10\n2,Ed,2024-01-02,20\n"
    )
    file = """
        CustomerPayment ID,Mode,Amount,Unused Amount,Bank Charges,Customer Name,Date,Amount Applied to Invoice,Invoice Number
        91,Cash,35.00,5.00,1.00,Ed,2024-02-01,10.00,1
        91,Cash,35.00,5.00,1.00,Ed,2024-02-01,20.00,2
    """
    assert figures(await load(farm, "payments", file)) == {"paid": "35.00"}
    assert counts(await load(farm, "payments", file + "\n")) == {"unchanged": 3}
    assert await owed(farm) == {"Ed": "-5.00"}
