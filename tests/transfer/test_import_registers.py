from tests.transfer.books import counts, exported, load, owed, problems


async def test_customers_keep_leading_zeros_terms_and_limits(farm):
    summary = await load(
        farm,
        "customers",
        """
        *ContactName;Phone No;Terms;Credit Limit;Region
        María;0712345678;Net 30;1.500,50;North
        """,
    )
    assert summary["unused_columns"] == ["Region"]
    fields = ("name", "phone", "payment_terms_days", "credit_limit")
    assert await exported(farm, "customers", *fields) == [("María", "0712345678", "30", "1500.50")]


async def test_a_filled_cell_updates_and_an_empty_one_leaves_alone(farm):
    await farm.owner.post("/customers", name="María", phone="1", email="m@example.com")
    file = "Name,Phone,Email\nmaria,2,\n"
    assert counts(await load(farm, "customers", file)) == {"updated": 1}
    assert counts(await load(farm, "customers", file)) == {"unchanged": 1}
    saved = await exported(farm, "customers", "name", "phone", "email")
    assert saved == [("María", "2", "m@example.com")]


async def test_namesakes_stay_apart_on_every_run(farm):
    file = "Name,Phone\nAna,\nAna,1\nAna,2\nAna,2\n"
    assert counts(await load(farm, "customers", file)) == {"created": 4}
    assert counts(await load(farm, "customers", file)) == {"unchanged": 4}
    found = await problems(farm, "customers", "Name,Phone\nAna,9\n")
    assert "More than one customer" in found[2, "Name"]


async def test_another_programs_ids_tell_namesakes_apart(farm):
    await load(farm, "customers", "Customer ID,Name,Phone\n007,Ana,1\n008,Ana,2\n")
    await load(farm, "invoices", "Customer ID,Date,Amount\n008,2024-01-31,5\n")
    phones = dict(await exported(farm, "customers", "id", "phone"))
    balances = await exported(farm, "balances", "customer_id", "outstanding")
    assert {phones[id]: amount for id, amount in balances} == {"1": "0.00", "2": "5.00"}
    found = await problems(farm, "invoices", "Customer,Date,Amount\nAna,2024-01-31,5\n")
    assert "customer_id" in found[2, "Customer"]


async def test_a_new_id_goes_to_the_one_customer_of_that_name_only_once(farm):
    await farm.owner.post("/customers", name="Ana")
    assert counts(await load(farm, "customers", "ID,Name\nA,Ana\n")) == {"unchanged": 1}
    assert counts(await load(farm, "customers", "ID,Name\nB,Ana\n")) == {"created": 1}


async def test_row_numbers_used_again_as_ids_rename_nobody(farm):
    await load(farm, "customers", "ID,Name\n1,Ana\n")
    found = await problems(farm, "customers", "ID,Name\n1,Ben\n")
    assert 'belongs to the customer "Ana"' in found[2, "ID"]
    await load(farm, "customers", "ID,Name\n1,Ben\n", map="id=")
    assert list(await owed(farm)) == ["Ana", "Ben"]


async def test_our_own_id_renames_and_archives(farm):
    id = (await farm.owner.post("/customers", name="Ana"))["id"]
    await load(farm, "customers", f"id,name,status\n{id},Ana Ruiz,Inactive\n")
    saved = await exported(farm, "customers", "id", "name", "status")
    assert saved == [(id, "Ana Ruiz", "archived")]


async def test_products_match_by_name(farm):
    await load(farm, "products", "Item,Price,Grade,Unit\nLarge eggs,9,large,Tray\nManure,,,\n")
    summary = await load(farm, "products", "Item,Price,Grade\nLARGE EGGS,9.5,Large\nManure,,\n")
    assert counts(summary) == {"updated": 1, "unchanged": 1}
    saved = await exported(farm, "products", "name", "price", "grade", "unit")
    assert saved == [("Large eggs", "9.50", "Large", "tray"), ("Manure", "", "", "")]


async def test_every_bad_product_is_reported_with_its_column(farm):
    found = await problems(
        farm,
        "products",
        """
        Name,Price,Grade,Unit,Eggs per unit
        Good,1.50,,,
        good,2,,,
        Precise,1.0051,,,
        No unit,1,Large,,
        No such grade,1,Huge,tray,
        ,1,,,
        Other tray,1,Large,tray,20
        No such unit,1,Large,sack,
        """,
    )
    assert list(found) == [
        (3, "Name"),
        (4, "Price"),
        (5, "Unit"),
        (6, "Grade"),
        (7, "Name"),
        (8, "Eggs per unit"),
        (9, "Unit"),
    ]
    assert await exported(farm, "products") == []
