import pytest

from tests.production.steps import (
    correct,
    graded,
    lay,
    live_birds,
    lots,
    pick,
    sell,
    stock,
    void,
)
from tests.support.farm import refusal


async def test_one_call_records_and_submits_a_day_in_mixed_units(farm, house):
    lines = graded(31, "large", "Tray") + graded(12)
    entry = await lay(farm, house, 0, grades=lines, cracked=9, deaths=2)

    assert pick(entry, "status", "total_eggs", "hen_day_rate") == ("submitted", 951, 0.951)
    assert [pick(line, "grade", "quantity", "unit", "eggs") for line in entry["grades"]] == [
        ("Large", 31, "tray", 930),
        ("Large", 12, "egg", 12),
    ]
    assert [pick(lot, "eggs", "entry_id") for lot in await lots(farm)] == [(942, entry["id"])]
    assert await live_birds(farm, house) == 998


async def test_a_draft_changes_neither_stock_nor_birds_until_it_is_submitted(farm, house):
    draft = await lay(farm, house, 100, deaths=3, submit=False)
    assert (await stock(farm), await live_birds(farm, house)) == ((0, 0), 1000)

    path = f"/daily-entries/{draft['id']}"
    await farm.owner.post(f"{path}/submit")
    assert (await stock(farm), await live_birds(farm, house)) == ((100, 0), 997)
    assert (await refusal(farm.owner.post(f"{path}/submit"))).code == "invalid_transition"
    assert (await refusal(farm.owner.delete(path))).code == "invalid_transition"


async def test_a_deleted_draft_frees_its_day(farm, house):
    draft = await lay(farm, house, 100, submit=False)
    await farm.owner.delete(f"/daily-entries/{draft['id']}")
    assert (await lay(farm, house, 90))["total_eggs"] == 90


@pytest.mark.parametrize("total", [104, 106])
async def test_grades_must_equal_the_total_less_losses_to_submit(farm, house, total):
    draft = await lay(farm, house, 100, total_eggs=total, dirty=5, submit=False)
    assert draft["ungraded_eggs"] == total - 105
    refused = await refusal(farm.owner.post(f"/daily-entries/{draft['id']}/submit"))
    assert refused.code == "grades_do_not_match"


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"days_ago": -1}, "future_date"),
        ({"days_ago": 61}, "before_placement"),
        ({"deaths": 1001}, "too_few_birds"),
        ({"total_eggs": 3, "cracked": 4}, "losses_exceed_total"),
        ({"total_eggs": 11}, "grades_do_not_match"),
        ({"grades": graded(1, unit="crate")}, "unknown_name"),
        ({"grades": graded(100_000_000, unit="case")}, "invalid_input"),
        ({"grades": []}, "invalid_input"),
    ],
)
async def test_a_bad_entry_is_refused_and_leaves_nothing(farm, house, fields, code):
    assert (await refusal(lay(farm, house, 10, **fields))).code == code
    assert (await farm.owner.get("/daily-entries"))["items"] == []


async def test_more_eggs_than_birds_draws_a_warning(farm, house):
    assert (await lay(farm, house, 1000, days_ago=1))["warning"] is None
    assert "27000" in (await lay(farm, house, 0, grades=graded(900, unit="tray")))["warning"]


async def test_a_second_entry_for_the_day_is_refused_with_the_first_one_s_counts(farm, house):
    await lay(farm, house, 100, cracked=4)
    for mode in (None, "replace"):
        refused = await refusal(lay(farm, house, 50, mode=mode))
        assert (refused.status, refused.code) == (409, "entry_exists")
        assert "total_eggs 104, cracked 4" in refused.message
    assert await stock(farm) == (100, 0)


async def test_another_collection_adds_to_the_entry_and_its_lots(farm, house):
    first = await lay(farm, house, 100, days_ago=1, deaths=1, note="Morning")
    lines = graded(50) + graded(1, "Small", "dozen")
    both = await lay(farm, house, 0, 1, grades=lines, deaths=2, mode="ADD", note="Evening")

    assert pick(both, "id", "total_eggs", "deaths") == (first["id"], 162, 3)
    assert both["note"] == "Morning\nEvening"
    assert [pick(lot, "grade", "eggs") for lot in await lots(farm)] == [
        ("Large", 150),
        ("Small", 12),
    ]


async def test_a_submitted_entry_older_than_yesterday_takes_no_more_collections(farm, house):
    await lay(farm, house, 100, days_ago=2)
    assert (await refusal(lay(farm, house, 5, days_ago=2, mode="add"))).code == "entry_exists"


async def test_replacing_a_draft_checks_its_version(farm, house):
    await lay(farm, house, 100, cracked=1, submit=False)
    await lay(farm, house, 1, mode="add", submit=False)
    assert (await refusal(lay(farm, house, 7, mode="replace", version=1))).code == "stale_version"
    assert (await lay(farm, house, 7, mode="replace", version=2))["total_eggs"] == 7
    assert await stock(farm) == (7, 0)


async def test_a_correction_moves_eggs_between_grades_and_restores_birds(farm, house):
    entry = await lay(farm, house, 100, deaths=20, cracked=2)
    fixed = await correct(farm, entry, grades=graded(90, "Medium"), deaths=2)

    assert pick(fixed, "total_eggs", "cracked", "version") == (92, 2, 2)
    assert (await stock(farm), await stock(farm, "Medium")) == ((0, 0), (90, 0))
    assert await live_birds(farm, house) == 998
    assert (await refusal(correct(farm, entry, deaths=1))).code == "stale_version"


async def test_a_correction_or_void_cannot_take_eggs_that_have_left(farm, house, shop):
    entry = await lay(farm, house, 100)
    order = await sell(farm, 60)

    assert (await refusal(correct(farm, entry, grades=graded(59)))).code == "eggs_already_gone"
    assert (await refusal(void(farm, "/daily-entries", entry))).code == "eggs_already_gone"
    await correct(farm, entry, grades=graded(60))
    await void(farm, "/sales", order)
    await void(farm, "/daily-entries", entry)
    assert await stock(farm) == (0, 0)


async def test_a_recount_does_not_hide_sold_eggs_nor_outlive_a_void(farm, house, shop):
    entry = await lay(farm, house, 100)
    order = await sell(farm, 10)
    path = f"/stock/lots/{(await lots(farm))[0]['id']}/movements"
    await farm.owner.post(path, kind="recount", quantity=120, reason="Found a tray")

    assert (await refusal(void(farm, "/daily-entries", entry))).code == "eggs_already_gone"
    await void(farm, "/sales", order)
    await void(farm, "/daily-entries", entry)
    assert await stock(farm) == (0, 0)
    again = farm.owner.post(path, kind="recount", quantity=5, reason="Found more")
    assert (await refusal(again)).code == "never_laid"


async def test_a_lot_that_a_correction_emptied_takes_no_recount(farm, house):
    await correct(farm, await lay(farm, house, 10), grades=graded(10, "Small"))
    path = f"/stock/lots/{(await lots(farm, grade_id='Large'))[0]['id']}/movements"
    recount = farm.owner.post(path, kind="recount", quantity=5, reason="Found some")
    assert (await refusal(recount)).code == "never_laid"


async def test_a_voided_entry_stays_listed_and_frees_its_day(farm, house):
    await void(farm, "/daily-entries", await lay(farm, house, 100, deaths=5))
    await lay(farm, house, 80)

    listed = (await farm.owner.get("/daily-entries"))["items"]
    assert [entry["status"] for entry in listed] == ["submitted", "voided"]
    assert len((await farm.owner.get("/daily-entries", status="Voided"))["items"]) == 1
    assert (await stock(farm), await live_birds(farm, house)) == ((80, 0), 1000)


async def test_an_entry_keeps_the_size_that_its_unit_had(farm, house):
    entry = await lay(farm, house, 0, grades=graded(2, unit="tray"))
    (tray,) = (await farm.owner.get("/units", search="tray"))["items"]
    await farm.owner.patch(f"/units/{tray['id']}", eggs=20, version=1)
    assert (await correct(farm, entry, deaths=1))["total_eggs"] == 60


async def test_an_archived_grade_stays_only_in_the_entries_that_have_it(farm, house):
    entry = await lay(farm, house, 10)
    await farm.owner.post(f"/grades/{entry['grades'][0]['grade_id']}/archive")
    assert (await correct(farm, entry, grades=graded(12)))["total_eggs"] == 12
    assert (await refusal(lay(farm, house, 10, days_ago=1))).code == "archived"


async def test_feed_and_water_follow_their_entry(farm, house):
    await farm.owner.post("/supplies", name="Mash", kind="feed", unit="kg")

    def fed(kg):
        return [{"supply_id": "Mash", "quantity": kg}]

    await lay(farm, house, 100, feed=fed("60"), water_litres="100.5")
    entry = await lay(farm, house, 0, grades=[], feed=fed("50"), water_litres=20, mode="add")
    assert (entry["feed"][0]["quantity"], entry["water_litres"]) == (110, 120.5)
    entry = await correct(farm, entry, deaths=1)
    assert (entry["feed"][0]["quantity"], entry["water_litres"]) == (110, 120.5)
    entry = await correct(farm, entry, feed=[], water_litres=0)
    assert pick(entry, "feed", "water_litres") == ([], None)
    only_feed = lay(farm, house, 0, days_ago=1, grades=[], feed=fed("5"))
    assert (await refusal(only_feed)).code == "invalid_input"
