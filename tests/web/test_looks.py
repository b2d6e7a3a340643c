"""The pages in Chromium: accessible, easy to tap, whole under large text, and right on paper."""

import pytest

from cluckwork.oversight.kinds import KINDS
from tests.support.browser import DESKTOP, PHONE, sign_in
from tests.web.reading import shape_of

# Going to each page would load its sheets and axe again, which takes longer than the checks.
SHOW = """async (path) => {
  const next = new DOMParser().parseFromString(await (await fetch(path)).text(), "text/html");
  document.documentElement.style.fontSize = "";
  document.documentElement.lang = next.documentElement.lang;
  document.title = next.title;
  document.body.replaceWith(next.body);
  for (const link of next.querySelectorAll("link[rel=stylesheet]")) {
    if (document.querySelector(`link[href="${link.getAttribute("href")}"]`)) continue;
    await new Promise((loaded) => document.head.append(Object.assign(link, { onload: loaded })));
  }
  for (const { src } of next.querySelectorAll("script[src]")) {
    if (!/sending|offline/.test(src)) await import(`${src}#${performance.now()}`);
  }
}"""
UNFOLD = """
  const folded = document.querySelectorAll(".extras, .filters, li:first-child details");
  folded.forEach((each) => (each.open = true));
"""
AXE = f"""async () => {{
  {UNFOLD}
  // A list of hundreds of options has nothing that its first few lack.
  document.querySelectorAll("option:nth-child(n + 5)").forEach((each) => each.remove());
  const rules = {{ "target-size": {{ enabled: true }} }};
  const {{ violations }} = await axe.run({{ resultTypes: ["violations"], rules }});
  return violations.flatMap(({{ id, nodes }}) => nodes.map(({{ html }}) => `${{id}}: ${{html}}`));
}}"""
# A link inside a sentence is as high as its line, which WCAG allows.
SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, summary")]
  .filter((each) => each.checkVisibility() && getComputedStyle(each).display !== "inline")
  .filter((each) => !each.matches(".skip") && each.getBoundingClientRect().height < 43)
  .map((each) => `small: ${each.outerHTML}`)"""
# The test farm's names hold one word of 60 letters, which has to break.
BROKEN_UNDER_LARGE_TEXT = """() => {
  document.documentElement.style.fontSize = "150%";
  const broken = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    if (texts.currentNode.parentElement.closest("pre, code, textarea, svg")) continue;
    if (/WideWide|@/.test(texts.currentNode.data)) continue;
    for (const word of texts.currentNode.data.matchAll(/[\\p{L}\\d][\\p{L}\\d.,]*/gu)) {
      const range = new Range();
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      const lines = new Set([...range.getClientRects()].map(({ top }) => Math.round(top)));
      if (lines.size > 1) broken.push(`broken: ${word[0]}`);
    }
  }
  return broken;
}"""
# A table that scrolls sideways hides the end of its figures: 17 reads as 1.
CUT_OFF = """() => [...document.querySelectorAll(".card:has(table)")]
  .filter((card) => card.scrollWidth > card.clientWidth && !/WideWide|@/.test(card.textContent))
  .map((card) => `cut off: ${card.querySelector("tr").innerText}`)"""
TOO_WIDE = "() => document.documentElement.scrollWidth > innerWidth ? ['too wide'] : []"
WITHOUT_A_LINK = ["/sign-in", "/sign-in/code", "/sign-in/forgot", "/search?q=Wide"]
REFUSED = ["/orders?customer=Wide", "/orders?date_from=soon"]


@pytest.fixture
def open_as_owner(new_page, node_clients):
    async def open_page(farm, language="en", **options):
        page = await new_page(bypass_csp=True, **options)
        await page.add_init_script(path=node_clients / "node_modules/axe-core/axe.min.js")
        await sign_in(page, farm.owner.email)
        await page.set_extra_http_headers({"Accept-Language": language})
        return page

    return open_page


def layouts(paths):
    """One address for each template: the moves of named records all share one."""
    plain_moves = {move.verb for kind in KINDS.values() for move in kind.moves if not move.input}
    found = {}
    for path in sorted(paths):
        last = path.rpartition("/")[2]
        found["a move" if last in plain_moves else shape_of(path)] = path
    return [*found.values(), *WITHOUT_A_LINK, *REFUSED]


async def problems_on(page, paths, *checks):
    problems = {}
    for path in paths:
        await page.evaluate(SHOW, path)
        if found := [problem[:200] for check in checks for problem in await page.evaluate(check)]:
            problems[path] = found[:3]
    return problems


async def test_every_page_passes_axe_and_fits_a_phone_with_large_text_too(site, open_as_owner):
    page = await open_as_owner(site.farm, viewport=PHONE)
    checks = AXE, TOO_WIDE, SMALL_TARGETS, BROKEN_UNDER_LARGE_TEXT, TOO_WIDE, CUT_OFF
    assert await problems_on(page, layouts(site.pages), *checks) == {}


async def test_every_page_fits_a_phone_in_spanish(site, open_as_owner):
    page = await open_as_owner(site.farm, "es", viewport=PHONE)
    checks = f"() => {{ {UNFOLD} return [] }}", TOO_WIDE, BROKEN_UNDER_LARGE_TEXT, TOO_WIDE, CUT_OFF
    assert await problems_on(page, layouts(site.pages), *checks) == {}


async def test_the_dark_theme_passes_axe_on_a_wide_screen(site, open_as_owner):
    page = await open_as_owner(site.farm, "es", viewport=DESKTOP, color_scheme="dark")
    # Forms share their colours, so two of them stand for the rest.
    paths = layouts(path for path in site.pages if "form_key" not in site.pages[path].text)
    assert await problems_on(page, [*paths, "/orders/new", "/entries/new"], AXE, TOO_WIDE) == {}


async def test_axe_finds_nothing_in_a_new_farms_first_steps(farm, open_as_owner):
    page = await open_as_owner(farm)
    assert "Start here" in await page.inner_text("main")
    assert await page.evaluate(AXE) == []


async def test_an_order_prints_as_an_invoice_with_no_private_notes(site, page):
    await sign_in(page, site.farm.owner.email)
    await page.goto("/orders?status=confirmed")
    await page.locator("tbody").get_by_role("link", name=site.markup, exact=True).click()
    assert "History" in await page.inner_text("body")
    await page.emulate_media(media="print")
    printed = await page.inner_text("body")
    assert [
        part for part in ("INVOICE", "$900.00", "Left to pay", "$765.44") if part not in printed
    ] == []
    assert [part for part in ("History", "Note", "Sign out", "Void") if part in printed] == []
