"""A new farm follows docs/guide.md on a phone, by the names that it gives."""

from tests.support.browser import sign_in
from tests.web.test_days import enter, follow, go_to, press, sees

LARGE = "Large eggs, $9.00 / tray"


async def do(page, *way, button="Save", **fields):
    """From a section of the menu, follow some links, fill in the form and send it."""
    await go_to(page, way[0])
    for name in way[1:]:
        await follow(page, name)
    await enter(page, **fields)
    await press(page, button)


async def test_the_first_day_a_days_work_a_mistake_and_month_end(farm, page):
    await sign_in(page, farm.owner.email)
    placed = farm.day(-80)
    await do(page, "Today", "Add a flock", Name="House 1", Day_placed=placed, Birds="1,200")
    await do(
        page, "Today", "Add a product", Name="Large eggs", Grade="Large", Unit="tray", Price="9"
    )
    await do(page, "Today", "Add a customer", Name="Grand Hotel", Days_to_pay="30")
    await do(
        page, "Today", "Count the eggs that you have", Grade="Large", Quantity="40", Unit="tray"
    )
    await do(
        page,
        "Owed",
        "Opening balances",
        button="Record",
        Customer="Grand Hotel",
        Amount="180",
        Since=farm.day(-40),
    )
    await do(page, "Cash", "Count", Amount="250")

    await go_to(page, "Today")
    await follow(page, "Record eggs")
    await page.locator("tr", has_text="Large").locator("[name=packs]").fill("31")
    await press(page, "Submit entry")
    sale = {"button": "Confirm sale", "Product": LARGE}
    await do(page, "Today", "New sale", **sale, Customer="Grand Hotel", Quantity="10")
    await do(page, "Today", "New sale", **sale, Quantity="2", Paid_now="Cash")
    paid = {"Customer": "Grand Hotel", "Amount": "100", "Method": "Bank transfer"}
    await do(page, "Today", "Payment", button="Record payment", **paid)
    diesel = {"Category": "Transport", "Amount": "40", "Paid_by": "Cash"}
    await do(page, "Expenses", "Record an expense", button="Record expense", **diesel)
    dropped = {"Grade": "Large", "Quantity": "1", "Unit": "tray", "Reason": "Dropped"}
    await do(page, "Stock", "Take out or count", **dropped)
    price = {"Price_of": "9.50", "Reason": "The agreed price"}
    await do(page, "Orders", "Grand Hotel", "Correct sale", button="Correct sale", **price)

    await go_to(page, "Today")
    await sees(page, "Owed to you\n$175.00", "Profit this month\n$73.00", "In stock\n1,740")
    await go_to(page, "Cash")
    await sees(page, "$228.00", "In all accounts\n$328.00")
    await do(page, "Month end", button="Close the books")
    await sees(page, "The books are closed through")
    await follow(page, "Profit")
    await sees(page, "Sales\n$0.00")


async def test_orders_start_at_today_and_later_drafts_are_a_tap_away(shop, page):
    lines = [{"product": "Large", "quantity": 4}]
    draft = {"customer": "Ana", "lines": lines, "confirm": False}
    await shop.owner.write("record_sale", **draft, order_date=shop.day(3))
    await sign_in(page, shop.owner.email)
    await go_to(page, "Orders")
    await sees(page, "No order matches.")
    await follow(page, "All drafts")
    await sees(page, "Ana")
