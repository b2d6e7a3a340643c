import io

import pytest
from xlsxwriter import Workbook

from tests.bank.statements import CAMT, FILES, MT940, OFX, SIGNED, bring, lines, signed, statuses
from tests.support.farm import refusal
from tests.transfer.books import counts, exported, load

BALANCED = "Date,Description,Amount,Balance"


@pytest.mark.parametrize("name", FILES)
async def test_every_format_gives_the_same_lines_once_and_posts_nothing(office, name):
    summary = await load(office.farm, "bank", FILES[name])
    assert summary["figures"]["paid_in"]["amount"] == "120.50"
    assert "created" not in counts(await load(office.farm, "bank", FILES[name]))
    first, second = await lines(office)
    assert (first["date"], signed(first)) == ("2024-03-04", "120.50")
    assert (second["date"], signed(second), second["reference"]) == ("2024-03-05", "-40.00", "1043")
    assert "maria" in f"{first['payer']} {first['description']}".lower()
    assert set((await office.cash()).values()) == {"0.00"}


async def test_one_statement_in_several_formats_comes_in_once(office):
    for data in FILES.values():
        await load(office.farm, "bank", data)
    assert await exported(office.farm, "bank-lines", "amount") == [("120.50",), ("-40.00",)]


async def test_a_workbook(office):
    with Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Date", "Details", "Money in", "Money out"])
        sheet.write_row(1, 0, ["2024-03-04", "Fee", None, 0.1 + 0.2])
    await load(office.farm, "bank", file.getvalue(), account="mobile")
    assert [(e["account"], signed(e)) for e in await lines(office)] == [("Mobile money", "-0.30")]


@pytest.mark.parametrize("name", sorted(FILES.keys() - {"ofx"}))
async def test_lines_must_add_up_to_the_balances(office, name):
    data = FILES[name].replace("180.50", "180.51").replace("180,50", "180,51")
    assert "do not add up" in (await refusal(load(office.farm, "bank", data))).message
    assert await lines(office) == []


async def test_a_line_that_lost_its_amount_is_not_taken_for_the_opening_balance(office):
    data = "Date,Reference,Amount,Balance\n2024-03-04,QK7AB12,,150\n2024-03-05,1043,-40,110\n"
    assert "no amount" in (await refusal(load(office.farm, "bank", data))).message


async def test_a_shuffled_day_adds_up_but_not_with_a_line_missing(office):
    rows = [(-3, "A", 10, 10), (-2, "Fee", -1, 29), (-2, "B", 20, 30), (-1, "C", 5, 34)]
    refused = await refusal(bring(office, *rows[:2], rows[3], header=BALANCED))
    assert "do not add up" in refused.message
    assert (await bring(office, *rows, header=BALANCED))["created"] == 4


@pytest.mark.parametrize(
    "data",
    [
        *(each.replace("USD", "EUR") for each in (OFX, MT940, CAMT)),
        f"Currency:,EUR\n{SIGNED}",
        "Date,Amount,Currency\n2024-03-04,5,EUR\n",
    ],
    ids=["ofx", "mt940", "camt", "heading", "column"],
)
async def test_another_currency_is_refused(office, data):
    assert "EUR" in (await refusal(load(office.farm, "bank", data))).message


@pytest.mark.parametrize(
    "data",
    [
        *(each[:-40] for each in (OFX, MT940, CAMT)),
        OFX.replace("120.50", "NaN"),
        CAMT.replace("<Document", '<!DOCTYPE a [<!ENTITY b "c">]><Document'),
    ],
    ids=["ofx", "mt940", "camt", "no number", "entity"],
)
async def test_a_broken_file_is_refused(office, data):
    assert (await refusal(load(office.farm, "bank", data))).code == "unreadable_file"


async def test_overlapping_statements_add_each_line_once_and_equal_lines_stay_two(office):
    joe, mary = (-2, "Joe", 50), (-2, "Mary", 50)
    assert counts(await bring(office, (-3, "Fee", -1), joe, joe)) == {"created": 3}
    assert counts(await bring(office, joe, joe, joe)) == {"created": 1, "unchanged": 2}
    assert counts(await bring(office, mary)) == {"created": 1}
    assert counts(await bring(office, mary, account="mobile")) == {"created": 1}


async def test_a_statement_that_starts_where_the_last_ended_repeats_nothing(office):
    await bring(office, (-2, "Joe", 50, 150), header=BALANCED)
    assert counts(await bring(office, (-2, "Joe", 50, 200), header=BALANCED)) == {"created": 1}
    whole_day = [(-2, "Joe", 50, 200), (-2, "Joe", 50, 150)]
    assert counts(await bring(office, *whole_day, header=BALANCED)) == {"unchanged": 2}


async def test_only_certain_matches_are_made(office):
    paid = {"paid_by": "bank_transfer"}
    await office.spend("11", -13, **paid)  # Three days before its line.
    await office.spend("12", -14, **paid)  # Four.
    await office.spend("13", -10, **paid)  # Two records could be it.
    await office.spend("13", -9, **paid)
    await office.spend("14", -10, **paid)
    cheque = await office.spend("14", -40, reference="CHQ 1043", **paid)
    await office.spend("15", -10, paid_by="cash")
    await office.spend("16", -10, **paid)  # Two lines could be it.
    await office.spend("17", -10, reference="QK7AB12", **paid)
    await office.spend("18", -10, **paid)
    rows = [(-10, "", -11), (-10, "", -12), (-10, "", -13), (-10, "chq1043", -14), (-10, "", -15)]
    rows += [(-10, "A", -16), (-10, "B", -16), (-10, "QK7AB13", -17), (-10, "", 18)]
    await bring(office, *rows, header="Date,Reference,Amount")
    matched = {signed(e): e["record_id"] for e in await lines(office, status="matched")}
    assert (matched.keys(), matched["-14.00"]) == ({"-11.00", "-14.00"}, cheque["id"])


async def test_undoing_an_import_waits_for_what_was_accepted(office):
    await bring(office, (-1, "Fee", -3))
    (line,) = await lines(office)
    fee = {"id": line["id"], "action": "expense", "target": "Other"}
    await office.do("match_bank_lines", lines=[fee])
    (done,) = (await office.owner.get("/past-imports"))["items"]
    undo = f"/past-imports/{done['id']}/undo"
    assert (await refusal(office.owner.post(undo))).code == "in_use"
    await office.do("match_bank_lines", lines=[{"id": line["id"], "action": "undo"}])
    await office.owner.post(undo)
    assert (await statuses(office), await office.costs()) == ([], "0.00")


async def test_a_token_without_the_cost_scope_imports_no_statement(office):
    old = await office.farm.client("manager", ["farm:read", "farm:manage"])
    assert (await refusal(load(office.farm, "bank", SIGNED, client=old))).status == 403
