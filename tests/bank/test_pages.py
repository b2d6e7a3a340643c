"""An owner clears a statement on a phone."""

from tests.bank.statements import bring, statuses
from tests.support.browser import press, sign_in


async def test_a_statement_is_cleared(office, page):
    await office.sell("70", -9)
    rows = [(-4, "Funds received from 0712***345 MARIA", 25), (-3, "LEDGER FEE", -2)]
    await bring(office, *rows, (-2, "CHEQUE DEPOSIT", 50))
    await sign_in(page, office.owner.email)
    await page.goto("/bank")
    await (
        page.get_by_role("row", name="LEDGER FEE")
        .get_by_role("combobox")
        .select_option(label="Other")
    )
    await press(page, "Save these choices")
    assert await statuses(office) == ["matched", "matched", "open"]

    await page.get_by_role("link", name="CHEQUE DEPOSIT").click()
    await page.get_by_role("combobox", name="Customer", exact=True).fill("Maria")
    assert "too much" in await press(page, "Save")
    await page.get_by_label("Keep any extra as credit").check()
    assert "No line is waiting" in await press(page, "Save")
    assert (await office.cash())["bank"] == "73.00"

    await page.goto("/bank?status=matched")
    await page.get_by_role("link", name="LEDGER FEE").click()
    assert "LEDGER FEE" in await press(page, "Undo")
    assert await office.costs() == "0.00"
