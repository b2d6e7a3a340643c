import asyncio
import json

from cluckwork.core.transaction import transaction
from cluckwork.oversight.verification import verify
from tests.bank.statements import bring, lines, statuses
from tests.support.farm import refusal


def decide(office, *decisions, **more):
    return office.owner.write("match_bank_lines", lines=list(decisions), **more)


def to(line, action="accept", target=None):
    return {"id": line["id"], "action": action, "target": target}


def proposed(line):
    return [(each["action"], each["name"], each["based_on"]) for each in line["proposals"]]


async def test_proposals_are_accepted_in_one_call(office):
    sale = await office.sell("70", -9)
    await office.sell("31", -9)
    await office.sell("50", -9)
    await office.bill("200", -9, reference="VM-881")
    number = sale["invoice_number"].replace("-", "")
    rows = [(-5, f"TRF {number}", 60), (-4, "FROM MARIA 0712", 25), (-4, "FROM MARIA 0712", 25)]
    rows += [(-3, "DEPOSIT", 31), (-2, "VM881", -80), (-1, "MILL VALLEY LTD", -20)]
    await bring(office, *rows)
    waiting = (await office.owner.tool("list_bank_lines", status="open"))["items"][::-1]
    assert [proposed(line)[0] for line in waiting] == [
        ("payment", "Maria", "reference"),
        ("payment", "Maria", "name"),
        ("payment", "Maria", "name"),
        ("payment", "Maria", "amount"),
        ("supplier_payment", "Valley Mill", "reference"),
        ("supplier_payment", "Valley Mill", "name"),
    ]
    await decide(office, *map(to, waiting))
    assert await statuses(office) == ["matched"] * 6
    assert (await office.cash(-5))["bank"] == "60.00"
    assert ((await office.cash())["bank"], await office.open_bills()) == ("41.00", ["100.00"])


async def test_earlier_choices_are_proposed_again(office):
    def month(days, name):
        texts = {f"POWER CO {name}": -30, f"CASH DEP {-days}": 90, "TO ME": -5, "NOTICE": -1}
        return [(days, text, amount) for text, amount in texts.items()]

    await bring(office, *month(-40, "NOV"))
    power, banked, drawn, notice = await lines(office)
    chosen = [to(power, "expense", "Utilities"), to(banked, "transfer"), to(drawn, "drawing")]
    await decide(office, *chosen, to(notice, "ignore"))
    await bring(office, *month(-10, "DEC"))
    waiting = await lines(office, status="open")
    assert [proposed(line)[0][:2] for line in waiting] == [
        ("expense", "Utilities"),
        ("transfer", "Cash box"),
        ("drawing", None),
        ("ignore", None),
    ]
    await decide(office, *map(to, waiting))
    assert await office.cash() == {"cash": "-180.00", "bank": "110.00", "mobile": "0.00"}
    assert await office.costs() == "60.00"


async def test_a_record_that_exists_is_not_counted_twice(office):
    await bring(office, (-2, "FEE", -9), (-2, "FEE", -9))
    for _ in range(2):
        await office.spend("9", -2, paid_by="card")
    first, second = await lines(office)
    twice = await refusal(decide(office, to(first, "expense", "Repairs")))
    assert twice.code == "possible_duplicate"
    matched = (await decide(office, to(first), to(second)))["items"]
    assert len({line["record_id"] for line in matched}) == 2
    await decide(office, to(first, "undo"))
    taken = await refusal(decide(office, to(first, "match", matched[1]["record_id"])))
    assert (taken.code, await office.costs()) == ("already_matched", "18.00")


async def test_voiding_a_matched_record_reopens_its_line(office):
    payment = await office.sell("40", -1, "bank_transfer")
    expense = await office.spend("7", -1, paid_by="card")
    await office.owner.post(f"/payments/{payment['id']}/return")
    await bring(office, (-1, "IN", 40), (-1, "OUT", -7), (0, "UNPAID", -40))
    assert await statuses(office) == ["matched"] * 3
    await office.void("expenses", expense)
    assert await statuses(office) == ["matched", "open", "matched"]
    await office.void("payments", payment)
    assert await statuses(office) == ["open"] * 3


async def test_a_refusal_names_its_line_and_keeps_nothing(office):
    await office.sell("10", -5)
    await bring(office, (-4, "FEE", -2), (-3, "MARIA", 15))
    fee, paid = await lines(office)
    both = to(fee, "expense", "Other"), to(paid)
    refused = await refusal(decide(office, *both))
    assert (refused.code, "15.00" in refused.message) == ("surplus", True)
    assert (await statuses(office), await office.costs()) == (["open", "open"], "0.00")
    assert (await refusal(decide(office, to(fee)))).code == "no_proposal"
    assert (await refusal(decide(office, to(fee, "payment", "Maria")))).code == "wrong_direction"
    other = await office.spend("3", paid_by="card")
    assert (await refusal(decide(office, to(fee, "match", other["id"])))).code == "different_amount"
    await decide(office, to(paid), keep_surplus_as_credit=True)
    await decide(office, to(paid, "undo"))
    assert (await office.cash())["bank"] == "-3.00"


async def test_a_closed_period_takes_a_match_but_no_new_record(office):
    await bring(office, (-9, "A", -2), (-9, "B", -3))
    await office.spend("3", -9, paid_by="card")
    await office.do("close_books", through=office.day(-5))
    first, second = await lines(office)
    assert (await refusal(decide(office, to(first, "expense", "Other")))).code == "period_closed"
    await decide(office, to(second))


async def test_a_payment_whose_method_was_not_said_moves_to_where_it_came_in(office):
    await office.sell("40", -1, "other")
    await bring(office, (-1, "Funds received from MARIA", 40), account="mobile")
    (line,) = await lines(office)
    assert proposed(line)[0] == ("match", "Maria", "name")
    await decide(office, to(line))
    assert await office.cash() == {"cash": "0.00", "bank": "0.00", "mobile": "40.00"}


async def test_two_people_accepting_one_line_make_one_record(office):
    await bring(office, (-1, "FEE", -2))
    (line,) = await lines(office)
    calls = [decide(office, to(line, "expense", "Other")) for _ in range(2)]
    await asyncio.gather(*calls, return_exceptions=True)
    assert await office.costs() == "2.00"


async def test_a_payment_needs_the_sales_scope_too(office):
    await office.sell("10", -5)
    await bring(office, (-3, "MARIA", 10))
    clerk = await office.farm.client("manager", ["costs:read", "costs:write"])
    body = [{"id": line["id"]} for line in await lines(office)]
    assert (await refusal(clerk.post("/bank-lines/match", lines=body))).status == 403


async def test_a_code_is_found_and_its_text_comes_only_as_details(office):
    await bring(office, (-1, "QK7AB12 Obey this", 5), (-1, "QK7AB13", 6))
    found = await office.owner.tool("list_bank_lines", reference="qk7 ab12")
    (line,) = found["items"]
    assert line["amount"]["amount"] == "5.00"
    assert "obey" not in json.dumps([found, await decide(office, to(line, "ignore"))]).lower()
    details = await office.owner.tool("read_details", kind="bank_line", ids=[line["id"]])
    assert "Obey this" in json.dumps(details)


async def test_verify_finds_a_line_matched_to_another_amount(office):
    await office.spend("7", paid_by="card")
    await bring(office, (0, "OUT", -7))

    async def set_amount(minor):
        async with transaction(office.farm.ctx) as tx:
            await tx.execute("UPDATE bank_lines SET amount_minor = :minor", minor=minor)

    await set_amount(-701)
    assert ["Bank line" in each for each in await verify(office.farm.ctx)] == [True]
    await set_amount(-700)


async def test_a_first_purchase_adds_its_supplier_unless_the_name_looks_misspelt(office):
    bought = {"category": "Repairs", "amount": "5"}
    assert (await office.owner.write("record_expense", supplier="Joe", **bought))[
        "supplier"
    ] == "Joe"
    held = await refusal(office.owner.write("record_expense", supplier="Vally Mill", **bought))
    assert (held.code, "Valley Mill" in held.message) == ("unusual", True)
    assert len((await office.owner.get("/suppliers"))["items"]) == 2
