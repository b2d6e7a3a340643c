"""The pages in Chromium: accessible, no wider than the screen, and right on paper."""

import pytest

from cluckwork.oversight.kinds import KINDS
from tests.support.browser import DESKTOP, PHONE, sign_in
from tests.web.reading import shape_of

PROBLEMS = """async () => {
  const folded = document.querySelectorAll(".extras, .filters, li:first-child details");
  folded.forEach((each) => (each.open = true));
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  return document.documentElement.scrollWidth > innerWidth ? [...found, "too wide"] : found;
}"""


@pytest.fixture
def axe_page(new_page, node_clients):
    async def open_as_owner(farm, **options):
        page = await new_page(bypass_csp=True, **options)
        await page.add_init_script(path=node_clients / "node_modules/axe-core/axe.min.js")
        await sign_in(page, farm.owner.email)
        return page

    return open_as_owner


def layouts(paths):
    """One address for each template: every kind's form for a move is the same one."""
    found, verbs = {}, {move.verb for kind in KINDS.values() for move in kind.moves}
    for path in sorted(paths):
        last = path.rpartition("/")[2]
        found[last if last in verbs else shape_of(path)] = path
    return found.values()


@pytest.mark.parametrize(
    ("viewport", "scheme", "forms"), [(PHONE, "light", True), (DESKTOP, "dark", False)]
)
async def test_axe_finds_nothing_and_nothing_overflows(site, axe_page, viewport, scheme, forms):
    page = await axe_page(site.farm, viewport=viewport, color_scheme=scheme)
    problems = {}
    # Forms share their colours, so two of them stand for the rest in the dark.
    paths = [path for path in site.pages if forms or "form_key" not in site.pages[path].text]
    refused = ["/orders?customer=Wide", "/orders?date_from=soon"]
    for path in {*layouts(paths), *refused, "/orders/new", "/entries/new"}:
        await page.goto(path)
        if found := await page.evaluate(PROBLEMS):
            problems[path] = found[:3]
    assert problems == {}


async def test_axe_finds_nothing_in_a_new_farms_first_steps(farm, axe_page):
    page = await axe_page(farm)
    assert "Start here" in await page.inner_text("main")
    assert await page.evaluate(PROBLEMS) == []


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
