"""Every page in Chromium: accessible, no wider than the screen, and right on paper."""

import pytest

from cluckwork.core.lifecycle import VERBS
from tests.support.browser import DESKTOP, PHONE, sign_in
from tests.web.reading import shape_of

PROBLEMS = """async () => {
  const folded = document.querySelectorAll(".extras, .filters, li:first-child details");
  folded.forEach((each) => (each.open = true));
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  return document.documentElement.scrollWidth > innerWidth ? [...found, "too wide"] : found;
}"""


def layouts(paths):
    """One address for each template, since every kind's form for a move is the same."""
    verbs = {shape_of(path).rpartition("/")[2]: path for path in sorted(paths)}
    others = {shape_of(p): p for p in sorted(paths) if p.rpartition("/")[2] not in VERBS.values()}
    return [*others.values(), *(verbs[verb] for verb in VERBS.values())]


@pytest.mark.parametrize(("viewport", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")])
async def test_axe_finds_nothing_and_nothing_overflows(
    site, new_page, node_clients, viewport, scheme
):
    page = await new_page(viewport=viewport, color_scheme=scheme, bypass_csp=True)
    await page.add_init_script(path=node_clients / "node_modules/axe-core/axe.min.js")
    await sign_in(page, site.farm.owner.email)
    problems = {}
    for path in [
        *layouts(site.pages),
        "/orders?customer=Wide&date_from=soon",
        "/orders?customer=Wide",
    ]:
        await page.goto(path)
        if found := await page.evaluate(PROBLEMS):
            problems[path] = found[:3]
    assert problems == {}


async def test_an_order_prints_as_an_invoice_with_no_private_notes(site, page):
    await sign_in(page, site.farm.owner.email)
    await page.goto("/orders?status=confirmed")
    await page.locator("tbody a").click()
    assert "History" in await page.inner_text("body")
    await page.emulate_media(media="print")
    printed = await page.inner_text("body")
    assert [
        part for part in ("INVOICE", "$900.00", "Left to pay", "$765.44") if part not in printed
    ] == []
    assert [part for part in ("History", "Note", "Sign out", "Void") if part in printed] == []
