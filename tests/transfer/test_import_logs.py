"""Laying logs, in the shapes that people keep them."""

import pytest

from tests.support.farm import refusal
from tests.transfer.books import counts, exported, figures, load, problems


@pytest.fixture(autouse=True)
async def flocks(farm):
    for name in ("North", "South"):
        await farm.owner.post("/flocks", name=name, placement_date="2024-01-01", initial_count=100)


async def log(farm, file, **options):
    return await load(farm, "daily-entries", file, flock="North", **options)


@pytest.mark.parametrize(
    "file",
    [
        "Date,Eggs\n2024-01-02,40\n2024-01-02,40\n",
        "Date,Eggs\n1 Jan 2024,\n2 Jan 2024,80\n",
        "Date,Eggs\nNorth,\n2024-01-02,80\n",
        "Date,AM,PM\n2024-01-02,50,30\n",
        "Date,Morning,Evening,Total\n2024-01-02,50,30,80\n",
        "Date,Trays,Loose\n2024-01-02,2,20\n",
        "Date,Grade,Quantity\n2024-01-02,Large,50\n2024-01-02,Small,30\n",
        "Date,Eggs,Feed kg,Temp,Week,Lay %,Sold\n2024-01-02,80,12,21,30,80,60\n",
        "Fecha;Huevos;Gallinas\n2024-01-02;80;100\n",
        "Datum;Eier;Bruch\n2024-01-02;80;2\nSumme;80;2\n",
        "Date;Œufs\n2024-01-02;80\n",
    ],
)
async def test_a_days_eggs(farm, file):
    told = figures(await log(farm, file))
    assert told == {"eggs": 80, "laying_rate": 0.8, "hen_days": 100, "deaths": 0}
    assert (await log(farm, file + "\n"))["unchanged"] == 1


async def test_each_flock_may_have_its_columns(farm):
    file = "Date,North,South eggs,South deaths,Total\n2024-01-02,80,70,1,{}\n"
    assert "come to 150" in (await problems(farm, "daily-entries", file.format(160)))[2, "Total"]
    await load(farm, "daily-entries", file.format(150))
    found = await exported(farm, "daily-entries", "flock", "total_eggs", "deaths")
    assert sorted(found) == [("North", "80", "0"), ("South", "70", "1")]


@pytest.mark.parametrize(
    ("header", "cells", "title"),
    [
        ("Large,Blue", "50,30", "Blue"),
        ("Total,Peewee", "80,5", "Peewee"),
        ("North,East barn,Total", "80,70,150", "East barn"),
        ("Eggs,Culled", "80,3", "Culled"),
        ("Eggs,Where", "80,South", "Where"),
    ],
)
async def test_an_unread_grade_flock_or_count_of_birds_stops(farm, header, cells, title):
    refused = await refusal(log(farm, f"Date,{header}\n2024-01-02,{cells}\n"))
    assert (refused.code, refused.body["unread_columns"]) == ("unread_column", [title])


async def test_the_birds_of_each_day_make_its_hen_days(farm):
    told = figures(await log(farm, "Date,Eggs,Hens\n2024-01-02,80,100\n2024-01-03,40,50\n"))
    assert (told["eggs"], told["hen_days"]) == (120, 150)


async def test_a_collection_of_several_days_is_shared_among_them(farm):
    told = figures(await log(farm, "Date,Days,Large,Cracked\n2024-01-04,3,241,2\n"))
    assert (told["eggs"], told["hen_days"]) == (243, 300)
    assert await exported(farm, "daily-entries", "date", "total_eggs") == [
        (f"2024-01-0{day}", "81") for day in (2, 3, 4)
    ]
    overlapping = "Flock,Date,Days,Eggs\nSouth,2024-01-03,1,80\nSouth,2024-01-05,3,240\n"
    assert "row 2 has too" in (await problems(farm, "daily-entries", overlapping))[3, "Days"]


async def test_a_row_pasted_twice_is_not_taken_for_two_collections(farm):
    file = "Date,Eggs\n2024-01-02,90\n2024-01-02,90\n"
    assert (
        "repeats row 2" in (await problems(farm, "daily-entries", file, flock="North"))[3, "Date"]
    )


async def test_rows_that_a_tool_would_hold_are_listed(farm):
    summary = await log(farm, "Date,Eggs\n2024-01-02,80\n2024-01-03,800\n")
    assert (counts(summary), [each["row"] for each in summary["unusual"]]) == ({"created": 2}, [3])
