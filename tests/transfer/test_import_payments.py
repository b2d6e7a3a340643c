import pytest

from cluckwork.transfer.imports import job
from tests.transfer.books import counts, exported, load, open_on, owed, problems


@pytest.fixture(params=[1, 100], autouse=True)
async def invoices(request, monkeypatch, farm):
    monkeypatch.setattr(job, "BATCH", request.param)
    await load(
        farm,
        "invoices",
        """
        No,Customer,Date,Amount
        1,Ana,2024-01-01,10
        2,Ana,2024-01-02,20
        3,Ben,2024-01-03,30
        """,
    )


async def test_named_invoices_are_paid_first_and_a_surplus_is_credit(farm):
    summary = await load(
        farm,
        "payments",
        """
        Invoice #,Customer,Date,Amount,Method
        ,ana,2024-02-01,15,M-Pesa
        1,,2024-02-02,10,Cheque
        ,Ben,2024-02-03,35,Goats
        """,
    )
    assert await open_on(farm) == {"1": "0.00", "2": "5.00", "3": "0.00"}
    assert await owed(farm) == {"Ana": "5.00", "Ben": "-5.00"}
    methods = await exported(farm, "payments", "method")
    assert methods == [("mobile_payment",), ("check",), ("other",)]
    assert "`other`" in summary["notes"][0]


async def test_two_equal_payments_stay_two(farm):
    file = "Customer,Date,Amount\n" + "Ana,2024-02-01,3\n" * 2
    assert counts(await load(farm, "payments", file)) == {"created": 2}
    assert counts(await load(farm, "payments", file)) == {"unchanged": 2}
    longer = await load(farm, "payments", file + "Ana,2024-02-01,3.00\n")
    assert counts(longer) == {"created": 1, "unchanged": 2}
    assert (await owed(farm))["Ana"] == "21.00"


async def test_a_payment_id_may_cover_two_invoices_and_never_changes(farm):
    file = "Payment ID,Invoice,Date,Amount\nP1,1,2024-02-01,10\nP1,2,2024-02-01,5\n"
    assert counts(await load(farm, "payments", file)) == {"created": 2}
    assert counts(await load(farm, "payments", file)) == {"unchanged": 2}
    found = await problems(farm, "payments", file.replace(",5", ",6") + "P1,1,2024-02-01,10\n")
    assert "other details" in found[3, "Payment ID"]
    assert found[4, "Payment ID"] == "Row 2 has the same id."


async def test_credit_notes_and_refunds_in_any_order(farm):
    summary = await load(
        farm,
        "payments",
        """
        Type,Invoice,Customer,Date,Amount
        Refund,,Ben,2024-03-01,4
        Credit Note,2,Ana,2024-02-01,7
        Credit Note,3,Ben,2024-02-02,5
        Payment,3,Ben,2024-02-01,30
        """,
    )
    totals = {name: total["amount"] for name, total in summary["totals"].items()}
    assert totals == {"paid": "30.00", "credited": "12.00", "refunded": "4.00"}
    assert await open_on(farm) == {"1": "10.00", "2": "13.00", "3": "0.00"}
    assert await owed(farm) == {"Ana": "23.00", "Ben": "-1.00"}


async def test_a_credit_note_for_a_debt_that_was_written_off_makes_no_credit(farm):
    (ben,) = (await farm.owner.get("/customers", search="Ben"))["items"]
    loss = await farm.owner.post(f"/customers/{ben['id']}/write-offs", amount="30", reason="Gone")
    file = "Kind,Customer,Date,Amount\ncredit note,Ben,2024-02-01,30\n"
    (said,) = (await problems(farm, "payments", file)).values()
    assert "void the write-off first" in said
    await farm.owner.post(f"/payments/{loss['id']}/void", reason="It was credited")
    await load(farm, "payments", file)
    (ben,) = (await farm.owner.tool("list_customer_balances", customer="Ben"))["items"]
    assert (ben["credited"]["amount"], ben["outstanding"]["amount"]) == ("30.00", "0.00")


async def test_the_rules_of_every_other_payment_hold(farm):
    (voided,) = (await farm.owner.get("/sales", order="3"))["items"]
    await farm.owner.post(f"/sales/{voided['id']}/void", reason="A mistake")
    found = await problems(
        farm,
        "payments",
        """
        Kind,Invoice,Customer,Date,Amount
        ,1,Ana,2024-02-01,6
        ,1,Ana,2024-02-02,6
        ,9,Ana,2024-02-01,1
        ,2,Ben,2024-02-01,1
        ,,Anna,2024-02-01,1
        ,3,,2024-02-01,1
        ,,Ana,2999-01-01,1
        ,,Ana,2024-02-01,-1
        ,,Ana,2024-02-01,0
        refund,,Ben,2024-02-01,1
        credit note,2,,2024-02-01,21
        gift,,Ana,2024-02-01,1
        ,,,2024-02-01,1
        """,
    )
    expected = {
        (3, "Amount"): "Only 4.00 USD is outstanding",
        (4, "Invoice"): "no invoice '9'",
        (5, "Customer"): "belongs to Ana",
        (6, "Customer"): "Similar: Ana",
        (7, "Invoice"): "is voided",
        (8, "Date"): "in the future",
        (9, "Amount"): "is negative",
        (10, "Amount"): "above zero",
        (11, "Amount"): "only pays credit back",
        (12, "Amount"): "At most 20.00 USD",
        (13, "Kind"): "is not one of",
        (14, "Customer"): "It is empty",
    }
    assert list(found) == list(expected)
    assert [place for place, words in expected.items() if words not in found[place]] == []
    assert await exported(farm, "payments") == []
