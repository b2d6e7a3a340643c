"""A real Chromium, and a quicker stand-in that only keeps cookies and fills in forms."""

import re
import secrets
from contextlib import AsyncExitStack
from datetime import timedelta

import httpx2
import pyotp
import pytest
from playwright.async_api import async_playwright

from cluckwork.core import clock
from tests.support.farm import PASSWORD
from tests.support.programs import installed

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 800}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker("installed")


@pytest.fixture(scope="session")
async def chromium():
    program = installed("chromium", "chromium-browser", "google-chrome")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
        yield browser
        await browser.close()


@pytest.fixture
async def new_page(chromium, server):
    """Opens a page with cookies of its own. It takes the options of Playwright's `new_context`."""
    async with AsyncExitStack() as contexts:

        async def open_page(**options):
            options = {
                "base_url": server.url,
                "viewport": PHONE,
                "service_workers": "block",
            } | options
            context = await contexts.enter_async_context(await chromium.new_context(**options))
            return await context.new_page()

        yield open_page


@pytest.fixture
async def page(new_page):
    return await new_page()


async def sign_in(page, email, password=PASSWORD):
    """Fill in the sign-in form, going to it first unless the page is already there."""
    if "/sign-in" not in page.url:
        await page.goto("/sign-in")
    await page.get_by_label("Email").fill(email)
    await page.get_by_label("Password").fill(password)
    async with page.expect_navigation():
        await page.get_by_role("button", name="Sign in").click()


async def press(page, name):
    """Press a button that sends its form, and return the text of the page that answers."""
    async with page.expect_navigation():
        await page.get_by_role("button", name=name, exact=True).click()
    return await page.inner_text("main")


def code_for(secret, steps_on=0):
    """What an authenticator app shows, now or some steps from now."""
    return pyotp.TOTP(secret).at(clock.now() + timedelta(seconds=30 * steps_on))


def new_address():
    """A header that gives a client an address of its own, as a proxy on loopback would."""
    return {"X-Forwarded-For": f"2001:db8:{secrets.token_hex(2)}:{secrets.token_hex(2)}::1"}


class Visitor(httpx2.AsyncClient):
    """Follows no redirect."""

    def __init__(self, server):
        super().__init__(base_url=server.url, headers=new_address(), timeout=60, trust_env=False)

    async def csrf_token(self):
        html = (await self.get("/sign-in")).text
        return re.search(r'name="csrf_token" value="(\w+)"', html)[1]

    async def submit(self, path, /, **fields):
        return await self.post(path, data={"csrf_token": await self.csrf_token()} | fields)

    async def sign_in(self, email, password=PASSWORD, **fields):
        return await self.submit("/sign-in", email=email, password=password, **fields)


@pytest.fixture
async def visit(server):
    """`await visit(farm.owner)` is signed in as that user; `await visit()` is a stranger."""
    async with AsyncExitStack() as visitors:

        async def arrive(user=None, server=server):
            visitor = await visitors.enter_async_context(Visitor(server))
            if user:
                assert (await visitor.sign_in(user.email)).status_code == 303
            return visitor

        yield arrive
