"""The records that the rows of `documents` need, which come after orders and payments."""

ORDER = 90


async def write_up(books):
    ids, farm = books.ids, books.farm
    late = ids["late_payer"] = await books.write("/customers", name=books.name("late_payer"))
    product = await books.write("/products", name=books.name("manure"))
    lines = [{"product_id": product, "quantity": 1, "unit_price": "40"}]
    days = {"order_date": farm.day(-9), "due_date": farm.day(-5)}
    await farm.owner.post("/sales", customer_id=late, lines=lines, confirm=True, **days)
    ids["credit_note"] = await books.write(f"/customers/{late}/credit-notes", amount="4")
    ids["shared_document"] = (await farm.owner.post(f"/sales/{ids['order']}/invoice/share"))["id"]


async def fill_site(farm, markup):
    (customer,) = (await farm.owner.get("/customers", search=markup))["items"][:1]
    await farm.owner.post(f"/customers/{customer['id']}/statement/share")
