"""An opening debt is stored as an order, but its total is what a customer owed."""

from tests.support.farm import refusal
from tests.support.shop import column


async def test_a_worker_is_never_shown_an_opening_debt(shop, maria):
    items = [{"customer_id": maria, "amount": "7391.37"}]
    (debt,) = (await shop.client.post("/opening-balances", items=items))["items"]
    sale = await shop.sell(maria, "5")
    reference = (await shop.read(debt))["reference"]
    seller, worker = await shop.farm.client("sales"), await shop.farm.client("worker")

    assert set(column(await seller.get("/sales"), "id")) == {debt["id"], sale["id"]}
    assert column(await worker.get("/sales"), "id") == [sale["id"]]
    for call in (
        worker.get(f"/sales/{debt['id']}"),
        worker.get(f"/sales/{debt['id']}/history"),
        worker.get("/sales", order=reference),
        worker.get("/sales", order=reference[3:]),
    ):
        assert (await refusal(call)).code == "not_found"
