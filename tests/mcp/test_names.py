import pytest

from tests.support.farm import refusal

NAMES = ["Maria Lopez", "Tom Abara", "Ben Okafor", "Ben's Bakery", "Reuben", "王小明", "Zoë Ncube"]


@pytest.fixture(scope="module")
async def owner(new_farm):
    owner = (await new_farm()).owner
    await owner.write(
        "save_customers", items=[{"name": each} for each in NAMES], allow_unusual=True
    )
    tray = {"name": "Large tray", "grade": "Large", "unit": "tray", "price": "5"}
    await owner.write("save_products", items=[tray], allow_unusual=True)
    return owner


@pytest.mark.parametrize(
    ("word", "name"),
    [("maria", "Maria Lopez"), ("okafor ben", "Ben Okafor"), ("Zoe", "Zoë Ncube")],
)
async def test_a_word_that_fits_one_record_is_enough_in_a_read(owner, word, name):
    assert (await owner.tool("get_customer", customer=word))["name"] == name


@pytest.mark.parametrize(
    ("word", "similar"),
    [
        ("Ben", {"Ben Okafor", "Ben's Bakery"}),
        ("Mari", {"Maria Lopez"}),
        ("Marya Lopes", {"Maria Lopez"}),
        ("小明", {"王小明"}),
        ("%", set()),
    ],
)
async def test_a_read_takes_no_part_of_a_word_and_no_word_of_two(owner, word, similar):
    refused = await refusal(owner.tool("get_customer", customer=word))
    assert {each["name"] for each in refused.body["candidates"]} == similar


@pytest.mark.parametrize("dry_run", [False, True])
async def test_a_write_never_guesses_and_suggests_only_what_is_alike(owner, dry_run):
    payment = {"customer": "Maria", "amount": "5", "method": "cash", "dry_run": dry_run}
    refused = await refusal(owner.write("record_payment", **payment))
    assert refused.code == "unknown_name"
    assert [each["name"] for each in refused.body["candidates"]] == ["Maria Lopez"]


async def test_one_refusal_lists_every_name_that_did_not_resolve(owner):
    lines = [
        {"product": "Large tray", "quantity": 1, "unit": "trey"},
        {"product": "Duck eggs", "quantity": 1},
        {"product": "Duck eggs", "quantity": 2},
    ]
    refused = await refusal(owner.write("record_sale", customer="Maria", lines=lines))
    assert refused.code == "unknown_name"
    assert sorted((each["field"], each["name"]) for each in refused.body["unresolved"]) == [
        ("customer", "Maria"),
        ("lines.0.unit", "trey"),
        ("lines.1.product", "Duck eggs"),
    ]
    assert all(f'"{name}"' in refused.message for name in ("Maria", "trey", "Duck eggs"))


async def test_a_merged_customer_is_no_rival_to_the_one_that_was_kept(farm):
    names = [{"name": "Maria Lopez"}, {"name": "Maria at the market"}]
    await farm.owner.write("save_customers", items=names)
    await farm.owner.write("merge_customers", keep="Maria Lopez", merge="Maria at the market")
    for word in ["Maria", "market", "Maria at the market"]:
        assert (await farm.owner.tool("get_customer", customer=word))["name"] == "Maria Lopez"
    refused = await refusal(farm.owner.write("record_payment", customer="Maria", amount="5"))
    assert [each["name"] for each in refused.body["candidates"]] == ["Maria Lopez"]


async def test_a_batch_names_each_unknown_name_once(farm):
    items = [{"name": "Manure", "tax_rate": "Levy"}, {"name": "Duck eggs", "grade": "Duck"}]
    refused = await refusal(farm.owner.write("save_products", items=items))
    assert [(each["field"], each["name"]) for each in refused.body["unresolved"]] == [
        ("items.0.tax_rate", "Levy"),
        ("items.1.grade", "Duck"),
    ]
