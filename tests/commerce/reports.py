"""All that the money reports say of some days, without what depends on the order of entry."""


async def reports_through(farm, customers, days):
    get, found = farm.owner.get, {}
    for day in days:
        period = {"date_from": farm.day(-400), "date_to": farm.day(day)}
        aging = await get("/reports/aging", as_of=period["date_to"])
        found[day, "aging"] = {row["customer"]: row | {"customer_id": 0} for row in aging["items"]}
        found[day, "takings"] = (await get("/payments", **period))["totals"]
        found[day, "sales"] = (await get("/reports/sales", **period))["totals"]
        for name in customers:
            statement = await farm.owner.tool("read_statement", customer=name, limit=100, **period)
            lines = [(e["date"], e["kind"], e["amount"]["amount"]) for e in statement["items"]]
            found[day, name] = statement | {"items": sorted(lines), "customer_id": 0}
    return found
