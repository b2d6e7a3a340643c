from cluckwork.oversight.kinds import KINDS


async def blockers(client, kind, id):
    found = await client.tool("list_allowed_transitions", kind=kind, id=id)
    return {move["to"]: move["blocked_by"] for move in found["transitions"]}


def test_every_move_has_a_service():
    assert [move for kind in KINDS.values() for move in kind.moves if not move.service] == []


async def test_each_move_names_what_blocks_it_and_nothing_is_written(farm):
    owner = farm.owner
    await owner.post("/customers", name="Ana")
    await owner.post("/products", name="Large", price="6", grade_id="Large", unit="tray")
    lines = [{"product_id": "Large", "quantity": 1}]
    id = (await owner.post("/sales", customer_id="Ana", lines=lines))["id"]
    trail = await owner.get("/audit")

    assert await blockers(owner, "sales_order", id) == {
        "confirmed": "insufficient_stock",
        "cancelled": None,
        "deleted": None,
    }
    assert await blockers(owner, "customer", "Ana") == {"archived": None, "deleted": "in_use"}
    assert await owner.get("/audit") == trail

    await owner.post("/stock/lots", grade_id="Large", quantity=30)
    await owner.post(f"/sales/{id}/confirm", payment={"method": "cash"})
    assert await blockers(owner, "sales_order", id) == {"voided": "has_payments"}
    assert await blockers(await farm.client("worker"), "sales_order", id) == {"voided": "forbidden"}
    reader = await farm.client("owner", ["farm:read"])
    assert await blockers(reader, "sales_order", id) == {"voided": "insufficient_scope"}
    rest = await owner.get(f"/sales/{id}/transitions")
    assert rest == await owner.tool("list_allowed_transitions", kind="sales_order", id=id)
