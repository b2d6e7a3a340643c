"""What tools hold before storing it, and what staff may mend themselves."""

import pytest

from tests.production.steps import buy, lay, live_birds, pick, place, stock, withdraw
from tests.support.farm import refusal


def day_of(eggs, **more):
    grades = [{"grade": "Large", "quantity": eggs}]
    return {"flock": "House 1", "grades": grades, "submit": True} | more


@pytest.mark.parametrize(
    ("usual", "held", "told"),
    [
        (day_of(1100), day_of(1101), "1101 eggs"),
        (day_of(180), day_of(179), "usually lays 900"),
        (day_of(900, deaths=20), day_of(900, deaths=21), "21 of its 1000 birds"),
    ],
)
async def test_an_unusual_day_is_held_until_it_is_confirmed(farm, house, usual, held, told):
    await lay(farm, house, 900, days_ago=1)
    await farm.owner.write("record_daily_entry", dry_run=True, **usual)
    refused = await refusal(farm.owner.write("record_daily_entry", **held))
    assert (refused.code, await stock(farm)) == ("unusual", (900, 0))
    assert told in refused.message
    await farm.owner.write("record_daily_entry", allow_unusual=True, **held)


async def test_a_draft_is_judged_when_it_is_submitted(farm, house):
    draft = await lay(farm, house, 9000, submit=False)
    submit = farm.owner.write("transition_daily_entry", id=draft["id"], to="submitted")
    assert (await refusal(submit)).code == "unusual"


async def test_an_old_date_is_held(farm):
    await place(farm, days_ago=400)
    await farm.owner.write("record_daily_entry", **day_of(900, date=farm.day(-90)))
    old = farm.owner.write("record_daily_entry", **day_of(900, date=farm.day(-91)))
    assert "91 days ago" in (await refusal(old)).message


async def test_a_large_cull_is_held_but_not_a_sale_or_a_clearing_out(farm, house):
    def move(kind, birds):
        given = {"flock": "House 1", "kind": kind, "birds": birds, "reason": "Spent"}
        return farm.owner.write("record_bird_movement", **given)

    assert (await refusal(move("cull", 200))).code == "unusual"
    await move("sale", 200)
    await move("cull", 800)
    assert await live_birds(farm, house) == 0


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("record_daily_entry", day_of(300, mode="add")),
        ("record_bird_movement", {"flock": "House 1", "kind": "cull", "birds": 2, "reason": "Ill"}),
        ("add_egg_lot", {"grade": "Small", "quantity": 30, "source": "purchase"}),
        ("record_stock_change", {"grade": "Large", "kind": "breakage", "quantity": 3}),
        ("record_treatment", {"flock": "House 1", "product": "Wormer"}),
    ],
)
async def test_a_retry_under_a_new_key_is_held(farm, house, tool, given):
    await buy(farm, 100)
    await farm.owner.write(tool, **given)
    assert (await refusal(farm.owner.write(tool, **given))).code == "possible_duplicate"
    await farm.owner.write(tool, allow_duplicate=True, **given)


async def test_a_count_in_the_wrong_unit_is_held(farm, house):
    await buy(farm, 300)
    count = {"grade": "Large", "kind": "recount", "quantity": 290}
    held = await refusal(farm.owner.write("record_stock_change", unit="tray", **count))
    assert "8700 Large eggs, where the book has 300" in held.message


async def test_a_worker_corrects_only_their_own_entry_of_today_or_yesterday(farm, house):
    worker = await farm.client("worker")

    async def corrected(entry):
        fix = {"id": entry["id"], "version": entry["version"], "cracked": 1, "reason": "Miscount"}
        return await worker.write("correct_daily_entry", **fix)

    old, own = [
        await worker.write("record_daily_entry", **day_of(900, date=farm.day(day)))
        for day in (-2, -1)
    ]
    own = await corrected(own)
    assert own["total_eggs"] == 901
    for other in (old, await lay(farm, house, 900)):
        assert (await refusal(corrected(other))).code == "forbidden"
    version = (await farm.owner.get("/farm"))["version"]
    await farm.owner.patch("/farm", own_corrections=False, version=version)
    assert (await refusal(corrected(own))).code == "forbidden"


async def test_shortening_a_withdrawal_first_says_what_it_would_release(farm, house):
    for days_ago in (3, 2, 1):
        await lay(farm, house, 100 * days_ago, days_ago)
    id = (await withdraw(farm, house, -2, -1))["id"]
    moved = {"id": id, "date_from": farm.day(-3), "date_to": farm.day(-2), "reason": "Misread"}
    held = await refusal(farm.owner.write("correct_withdrawal", **moved))
    assert ("release 100 withheld eggs" in held.message, await stock(farm)) == (True, (300, 300))

    done = await farm.owner.write("correct_withdrawal", allow_unusual=True, **moved)
    assert (pick(done, "eggs_withheld", "eggs_released"), await stock(farm)) == (
        (300, 100),
        (100, 500),
    )


async def test_a_withdrawal_wholly_before_placement_is_refused(farm, house):
    assert (await refusal(withdraw(farm, house, -365, -61))).code == "before_placement"
    await withdraw(farm, house, -65, -60)


async def test_the_unit_egg_stays_one_egg(farm):
    for item in ({"name": "egg", "eggs": 5}, {"name": "Eggs", "eggs": 5}):
        refused = await refusal(farm.owner.write("save_units", items=[item]))
        assert "always one egg" in refused.message
