import pytest

from tests.support.farm import refusal
from tests.transfer.books import counts, exported, load, problems

DAYS = """
    Date,Large (trays),Large,Small eggs,Broken,Mortality
    2024-01-02,2,5,10,3,1
    2024-01-03,1,,-,,
    2024-01-04,,,,,
"""


@pytest.fixture(autouse=True)
async def flock(farm):
    return await farm.owner.post(
        "/flocks", name="House 1", placement_date="2024-01-01", initial_count=100
    )


async def test_entries_count_eggs_and_deaths_and_fill_no_stock(farm):
    summary = await load(farm, "daily-entries", DAYS, flock="house 1")
    assert counts(summary) == {"created": 2, "left_out": 1}
    fields = ("date", "status", "total_eggs", "grade Large", "grade Small", "cracked")
    assert await exported(farm, "daily-entries", *fields) == [
        ("2024-01-02", "submitted", "78", "65", "10", "3"),
        ("2024-01-03", "submitted", "30", "30", "", "0"),
    ]
    assert await exported(farm, "flocks", "live_birds") == [("99",)]
    assert await exported(farm, "egg-lots") == []


async def test_a_second_run_does_not_bring_back_a_voided_entry(farm):
    await load(farm, "daily-entries", DAYS, flock="House 1")
    entry = (await farm.owner.get("/daily-entries"))["items"][0]
    await farm.owner.post(f"/daily-entries/{entry['id']}/void", reason="A mistake")
    summary = await load(farm, "daily-entries", DAYS, flock="House 1")
    assert counts(summary) == {"unchanged": 2, "left_out": 1}


async def test_a_day_already_recorded_must_agree(farm, flock):
    grades = [{"grade_id": "Large", "quantity": 80}]
    await farm.owner.post(
        "/daily-entries", flock_id=flock["id"], date="2024-01-02", grades=grades, submit=True
    )
    file = "House,Date,Eggs\nHouse 1,2024-01-02,{}\n"
    assert counts(await load(farm, "daily-entries", file.format(80))) == {"unchanged": 1}
    found = await problems(farm, "daily-entries", file.format(81))
    assert "already has an entry" in found[2, "Date"]


async def test_every_bad_entry_is_reported(farm):
    found = await problems(
        farm,
        "daily-entries",
        """
        Flock,Date,Total,Large,Cracked
        House 1,2024-01-02,10,,
        House 1,2024-01-02,10,,
        House 2,2024-01-02,10,,
        House 1,2023-12-31,10,,
        House 1,2024-01-03,10,8,1
        House 1,2024-01-04,10,,11
        House 1,2024-01-05,10,-1,
        ,2024-01-06,10,,
        """,
    )
    assert list(found) == [
        (4, "Flock"),
        (5, "Date"),
        (6, "Total"),
        (7, "Total"),
        (8, "Large"),
        (9, "Flock"),
    ]


async def test_more_deaths_than_birds_names_the_day(farm):
    file = "Date,Eggs,Deaths\n2024-01-03,1,60\n2024-01-02,1,60\n"
    assert list(await problems(farm, "daily-entries", file, flock="House 1")) == [(2, "Deaths")]


async def test_a_file_with_no_counts_is_refused(farm):
    refused = await refusal(load(farm, "daily-entries", "Date,Uova\n2024-01-02,5\n"))
    assert "map `total_eggs=COLUMN`" in refused.message
