from tests.support.shop import amount, every_item, sold

JOB = "standing_orders.draft"
EVERY_DAY = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


async def save(client, **item):
    return (await client.write("save_standing_orders", items=[item]))["items"][0]


async def standing(shop, customer="Hotel", weekdays=("Tuesday",), quantity=10, **fields):
    fields = {"lines": sold(quantity), "weekdays": list(weekdays)} | fields
    return await save(shop.client, customer=customer, **fields)


async def drafts(shop):
    """Oldest first."""
    return (await every_item(shop.client.get, "/sales", status="draft"))[::-1]


async def totals(shop):
    """Each draft's day of the month and total."""
    return [(int(each["order_date"][-2:]), amount(each, "total")) for each in await drafts(shop)]


async def days(shop):
    return [day for day, _ in await totals(shop)]
