"""The pages stand under the same guards: who gets in, and what a worker or another farm learns."""

import re
from dataclasses import replace
from uuid import uuid4

from cluckwork.core.access import ANY_ROLE, ROLES
from cluckwork.web import routing
from tests.guards.areas import merged
from tests.guards.books import Books, move_money
from tests.guards.surface import assembled
from tests.guards.test_declarations import PUBLIC

# Owner, Manager, Sales, Worker, Read-only. The first pattern that matches a page's path holds.
WHO = merged("PAGES")
RECORDS = merged("PAGE_RECORDS")


def pages_of(surface):
    return [each for each in surface.routes if each not in surface.rest and each.path not in PUBLIC]


def roles_for(page):
    path = re.sub("{.*?}", "ID", page.path)
    letters = next((who for pattern, who in WHO.items() if re.fullmatch(pattern, path)), ".....")
    return tuple(role for role, letter in zip(ROLES, letters, strict=True) if letter != ".")


def misdeclared(surface):
    return [
        f"{page.method} {page.path}"
        for page in pages_of(surface)
        if [policy.roles for policy in page.policies] != [roles_for(page)]
    ]


def with_id(page, id):
    return re.sub("{.*?}", str(id), page.path)


def addresses(page, books):
    """The page's path, once for each of the books' records that it can show."""
    ids = books.ids | {"user": books.staff["worker"].user_id}
    parts = RECORDS.get(page.path.partition("/{")[0], ()) if "{" in page.path else ()
    return [with_id(page, ids[part]) for part in parts] or [with_id(page, uuid4())]


def shown_pages():
    return [page for page in pages_of(assembled()) if page.method == "GET"]


def settled(response):
    """Without what is new on every visit."""
    text = re.sub(r'name="(form_key|csrf_token|nonce)" value=".*?"', "", response.text)
    return response.status_code, text


async def open_to_strangers(visitor, pages):
    faults, token = [], await visitor.csrf_token()
    for page in pages:
        form = {"csrf_token": token} if page.method == "POST" else None
        response = await visitor.request(page.method, with_id(page, uuid4()), data=form)
        if not response.headers.get("location", "").startswith("/sign-in"):
            faults.append(f"{page.method} {page.path}")
    return faults


def test_each_page_declares_the_roles_written_here():
    assert misdeclared(assembled()) == []


def test_a_widened_or_unlisted_page_is_reported():
    owed = next(page for page in pages_of(assembled()) if page.path == "/owed")
    assert misdeclared(assembled().with_route(owed.name, policies=[ANY_ROLE])) == ["GET /owed"]
    assert misdeclared(assembled().with_route(owed.name, path="/debts")) == ["GET /debts"]


async def test_each_page_admits_just_those_roles(books, visit):
    faults = []
    for role in ROLES:
        visitor = await visit(books.staff[role])
        form = {"csrf_token": await visitor.csrf_token()}
        for page in pages_of(assembled()):
            admitted, path = role in roles_for(page), addresses(page, books)[0]
            if page.method == "GET":
                status = (await visitor.get(path)).status_code
            elif not admitted:
                status = (await visitor.post(path, data=form)).status_code
            else:
                continue
            if status >= 500 or (status == 403) == admitted:
                faults.append(f"{role}: {page.method} {page.path} gave {status}")
    assert faults == []


async def test_no_page_opens_without_a_session_even_to_a_bearer_token(books, visit):
    stranger = await visit()
    stranger.headers.update(books.farm.owner.headers)
    assert await open_to_strangers(stranger, pages_of(assembled())) == []


async def test_a_page_that_opens_to_a_stranger_is_reported(visit):
    public = replace(shown_pages()[0], path=routing.SIGN_IN_PATH)
    assert await open_to_strangers(await visit(), [public]) == ["GET /sign-in"]


async def test_another_farms_pages_look_missing(books, farm, visit):
    visitor = await visit(farm.owner)
    for page in shown_pages():
        missing = settled(await visitor.get(with_id(page, uuid4())))
        assert books.farm.code not in missing[1], page.path
        if "{" in page.path:
            assert missing[0] == 404, page.path
            assert settled(await visitor.get(addresses(page, books)[0])) == missing, page.path


async def test_no_page_of_a_workers_changes_when_money_moves(farm, visit):
    books = await Books.open(farm)
    paths = [path for page in shown_pages() for path in addresses(page, books)]
    paths += ["/orders?unpaid=true", "/customers/names?search=of"]
    worker, seller = await visit(books.staff["worker"]), await visit(books.staff["sales"])
    order = f"/orders/{books.ids['order']}"
    paths.remove("/settings/two-step/new")  # It shows a new secret each time.
    visits = [(worker, path) for path in paths] + [(seller, order)]

    async def seen():
        return [settled(await visitor.get(path)) for visitor, path in visits]

    before = await seen()
    await move_money(books)
    pairs = zip(visits, before, await seen(), strict=True)
    assert [path for (_, path), one, other in pairs if one != other] == [order]
