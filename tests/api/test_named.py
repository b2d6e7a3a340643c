from tests.support.farm import refusal


async def test_a_named_record_is_created_edited_archived_and_deleted(farm):
    grade = await farm.owner.post("/grades", name="  Extra   Large ")
    path = f"/grades/{grade['id']}"
    assert (grade["name"], grade["version"]) == ("Extra Large", 1)

    assert (await farm.owner.patch(path, name="XL", version=1))["version"] == 2
    assert (await refusal(farm.owner.patch(path, name="XXL", version=1))).code == "stale_version"

    await farm.owner.post(f"{path}/archive")
    assert (await farm.owner.get("/grades", search="xl"))["items"] == []
    assert len((await farm.owner.get("/grades", status="ARCHIVED"))["items"]) == 1

    await farm.owner.delete(path)
    assert (await refusal(farm.owner.get(path))).status == 404


async def test_a_unique_name_ignores_case_and_accents(farm):
    assert (await refusal(farm.owner.post("/grades", name="LÁRGE"))).code == "name_taken"
