"""What holds for every page, found by following links as a person would."""

import pytest
from fastapi import APIRouter

from cluckwork.core.access import ROLES
from cluckwork.core.discovery import declared
from tests.web.reading import ID, Html, crawl, is_file, shape_of

# The site's order is for 900.00. This much was paid and credited, so this is owed, against this.
PAID_OR_OWED = ["123.45", "11.11", "765.44", "7,654.32", "7654.32"]
WITHOUT_THE_FARMS_NAME = ("/settings/password", "/settings/two-step/new")


def routes(method):
    routers = declared(APIRouter, "cluckwork.web.pages")
    paths = {r.path for router in routers for r in router.routes if method in r.methods}
    return {path for path in paths if not is_file(path)}


def test_links_lead_to_every_page(site):
    unlinked = routes("GET") - {shape_of(path) for path in site.pages}
    # The script asks for names, an assistant gives the download's address, and only a record with
    # many changes links to its history.
    others = sorted(path for path in unlinked if not path.endswith("/history"))
    assert " ".join(others) == "/customers/names /settings/export/download"
    assert {path: r.status_code for path, r in site.pages.items() if r.status_code != 200} == {}


async def test_every_kind_of_record_has_a_history(site):
    records = {shape_of(path): path for path in site.pages}
    for path in [path for path in routes("GET") if path.endswith("/history")]:
        response = await site.owner.get(records[path.removesuffix("/history")] + "/history")
        assert response.status_code == 200, path
        assert "blink" not in Html(response).tags


@pytest.mark.parametrize("role", ROLES[1:])
async def test_nobody_is_offered_a_link_that_they_may_not_open(site, visit, role):
    reached = await crawl(await visit(await site.farm.client(role)))
    assert len(reached) > 20
    assert {path: r.status_code for path, r in reached.items() if r.status_code != 200} == {}


def test_markup_shows_as_text(site):
    for path, response in site.pages.items():
        page = Html(response)
        assert "blink" not in page.tags, path
        assert site.markup in page.text or path in WITHOUT_THE_FARMS_NAME, path


async def test_a_worker_finds_nothing_that_is_paid_or_owed(site, visit):
    everything = "".join(response.text for response in site.pages.values())
    assert [amount for amount in PAID_OR_OWED if amount not in everything] == []

    worker = await visit(await site.farm.client("worker"))
    histories = [f"{path}/history" for path in site.pages if shape_of(path).endswith("{id}")]
    seen = {path: (await worker.get(path)).text for path in [*site.pages, *histories]}
    assert any("$900.00" in html for html in seen.values())
    for path, html in seen.items():
        assert [sign for sign in [*PAID_OR_OWED, "overdue", ">Paid<"] if sign in html] == [], path


async def test_another_farms_records_look_missing(site, farm, visit):
    neighbour = await visit(farm.owner)
    for path in {shape_of(path): path for path in site.pages}.values():
        response = await neighbour.get(path)
        assert "blink" not in response.text, path
        # Every farm has its own first money accounts, under the same ids.
        if ID.search(path.partition("?")[0]) and "/00000000-" not in path:
            assert response.status_code == 404, path


@pytest.mark.parametrize("nonsense", ["", "\x00<blink>", "9" * 5000], ids=["blank", "odd", "long"])
async def test_nonsense_in_any_field_is_refused_and_shown_as_text(site, nonsense):
    token = await site.owner.csrf_token()
    for shape, path in {shape_of(path): path for path in site.pages}.items():
        names = Html(site.pages[path]).fields.keys() - {"csrf_token", "form_key", "password"}
        typed = dict.fromkeys(names, nonsense[:1000] if len(names) > 5 else nonsense)
        replies = [await site.owner.get(path, params=typed | {"cursor": nonsense})]
        if names and shape in routes("POST"):  # The key is too long, so that nothing is written.
            sent = typed | {"csrf_token": token, "form_key": "k" * 201}
            replies.append(await site.owner.post(path, data=sent))
        for reply in replies:
            assert reply.status_code in (200, 403, 404, 422), (reply.request.method, path)
            assert "<blink" not in reply.text, path
