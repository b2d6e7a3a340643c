"""What every route does with a request that is wrong."""

import pytest

from tests.support.farm import refusal

JSON = {"Content-Type": "application/json"}


async def test_a_refusal_is_a_problem_document(server):
    reply = await server.http.get("/api/v1/customers")
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert reply.headers["WWW-Authenticate"] == "Bearer"
    assert (reply.json()["status"], reply.json()["code"]) == (401, "missing_token")


async def test_an_unknown_field_or_filter_is_refused_with_the_valid_ones(farm):
    line = {"product_id": "Goods", "quantity": 1, "price": "5"}
    for call, valid in [
        (farm.owner.post("/customers", name="Ben", telephone="1"), "phone"),
        (farm.owner.post("/sales", customer_id="Ben", lines=[line]), "unit_price"),
        (farm.owner.get("/sales", from_date="2026-01-01"), "date_from"),
    ]:
        refused = await refusal(call)
        assert refused.status == 422
        assert valid in refused.message.partition("valid ones are")[2]


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        ('{"name": ', 422, "invalid_json"),
        ("[]", 422, "invalid_input"),
        ('{"name": "\\ud800"}', 422, "invalid_input"),
        ("[" * 40 + "]" * 40, 422, "too_deep"),
        ('{"name": "' + "x" * 2**20 + '"}', 413, "body_too_large"),
    ],
    ids=["cut short", "a list", "half a character", "deep", "large"],
)
async def test_a_bad_body_is_refused_with_its_cause(farm, body, status, code):
    reply = await farm.owner.request("POST", "/customers", content=body, headers=JSON)
    assert (reply.status_code, reply.json()["code"]) == (status, code)


async def test_a_cursor_works_only_with_its_own_list_filter_and_farm(farm, new_farm):
    cursor = (await farm.owner.get("/grades", limit=2))["next_cursor"]
    rest = await farm.owner.get("/grades", cursor=cursor)
    assert (len(rest["items"]), rest["complete"], rest["next_cursor"]) == (3, True, None)

    for call in [
        farm.owner.get("/grades", cursor=cursor, search="l"),
        farm.owner.get("/units", cursor=cursor),
        farm.owner.get("/grades", cursor=cursor[:-4]),
        farm.owner.get("/grades", cursor="é"),
        (await new_farm()).owner.get("/grades", cursor=cursor),
    ]:
        assert (await refusal(call)).code == "invalid_cursor"


async def test_a_page_holds_one_to_a_hundred_rows(farm):
    for limit in (0, 101, "all"):
        assert (await refusal(farm.owner.get("/grades", limit=limit))).status == 422
    assert (await farm.owner.get("/grades", limit=5))["complete"]
