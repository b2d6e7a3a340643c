from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest

from cluckwork.identity import users
from cluckwork.oversight.kinds import KINDS
from tests.guards.areas import hooks
from tests.production.steps import lay, open_shop, place, withdraw
from tests.support.browser import Visitor
from tests.web.reading import crawl

MARKUP = '</title></textarea></select>"><blink>' + "Wide" * 15


@pytest.fixture
async def shop(farm):
    """A farm with a flock, 900 Large eggs at 0.25 and the customer Ana."""
    farm.flock = await place(farm)
    await lay(farm, farm.flock, 900, days_ago=2)
    await open_shop(farm)
    (farm.ana,) = (await farm.owner.get("/customers"))["items"]
    farm.large, farm.small = (await farm.owner.get("/products"))["items"]
    return farm


@pytest.fixture
async def owner(shop, visit):
    return await visit(shop.owner)


@pytest.fixture(scope="session")
async def site(new_farm, server):
    """A record of every kind and state, with markup in all that can be typed. Tests only read it.

    `pages` holds every page that the owner can reach by links.
    """
    farm = await new_farm(name=MARKUP)
    await _fill_the_books(farm)
    for fill in hooks("fill_site"):
        await fill(farm, MARKUP)
    async with AsyncExitStack() as stack:
        visitor = await stack.enter_async_context(Visitor(server))
        await visitor.sign_in(farm.owner.email)
        # A filter leads to archived records, and no link does.
        lists = [kind.page_path for kind in KINDS.values() if "archived" in kind.targets]
        pages = await crawl(visitor, *(f"{path}?status=archived" for path in lists))
        yield SimpleNamespace(farm=farm, pages=pages, markup=MARKUP, owner=visitor)


async def _fill_the_books(farm):
    post = farm.owner.post
    await post("/grades", name=MARKUP)
    await post("/units", name=MARKUP, eggs=6)
    await post("/products", name=MARKUP, grade_id=MARKUP, unit=MARKUP, price="100")
    flock = await place(farm, MARKUP)
    await lay(farm, flock, 600, days_ago=50, grade=MARKUP, note=MARKUP)
    await lay(farm, flock, 600, days_ago=1, grade=MARKUP)
    await lay(farm, flock, 600, grade=MARKUP, submit=False, note=MARKUP)
    await post(f"/flocks/{flock['id']}/movements", kind="cull", birds=1, reason=MARKUP)
    await post("/stock/lots", grade_id=MARKUP, quantity=6, note=MARKUP)

    texts = dict.fromkeys(("name", "phone", "email", "address", "note"), MARKUP)
    customer = await post("/customers", credit_limit="7654.32", **texts)
    order = {"customer_id": MARKUP, "lines": [{"product_id": MARKUP, "quantity": 9}]}
    sale = await post("/sales", **order, note=MARKUP, confirm=True, order_date=farm.day(-40))
    await post("/sales", **order, note=MARKUP)
    paid = {"amount": "123.45", "method": "cash", "reference": MARKUP, "note": MARKUP}
    await post(f"/sales/{sale['id']}/payments", **paid)
    await post(f"/customers/{customer['id']}/credit-notes", amount="11.11", reason=MARKUP)
    await withdraw(farm, flock, -50, 1)

    for path in ("/customers", "/products", "/grades"):
        await post(f"{path}/{(await post(path, name='Old'))['id']}/archive")
    await post(f"/units/{(await post('/units', name='Old', eggs=2))['id']}/archive")
    await post(f"/flocks/{(await place(farm, 'Old'))['id']}/archive")
    await users.create(farm.ctx, users.NewUser(email="a@b.example", role="worker", name=MARKUP))
    await users.set_disabled(farm.ctx, "a@b.example", True)
