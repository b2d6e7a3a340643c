"""Users, tokens and forgotten passwords."""

import re

import pytest
from pydantic import ValidationError

from cluckwork.identity import tokens, users
from tests.support.browser import press, sign_in
from tests.support.farm import PASSWORD, refusal
from tests.web.reading import send

NEW_PASSWORD = "a wholly new password"


@pytest.mark.parametrize(
    "email", ["typo@gmail,com", "typo@gmail", "a@b@c.com", "a..b@c.com", "a@-c.com", "a b@c.com"]
)
def test_a_mistyped_email_is_refused(email):
    with pytest.raises(ValidationError):
        users.NewUser(email=email, role="worker")


@pytest.mark.parametrize("email", ["o'neil+eggs@farm.co.uk", "josé@granja-niño.es", "a@pi.local"])
def test_an_unusual_email_is_accepted(email):
    assert users.NewUser(email=email, role="worker").email == email


async def test_an_owner_corrects_a_name_and_an_email(farm, page, visit):
    worker, corrected = await farm.client("worker"), f"maria@{farm.code}.example"
    await page.goto(f"/settings/users/{worker.user_id}/edit")
    await sign_in(page, farm.owner.email)
    await page.get_by_label("Name").fill("María")
    for email, answer in [
        ("typo@gmail,com", "Must be an email address"),
        (farm.owner.email, "already has a user"),
        (corrected, "María"),
    ]:
        await page.locator("[name=email]").fill(email)
        await page.get_by_label("Your password").fill(PASSWORD)
        assert answer in await press(page, "Correct name or email")
    assert (await (await visit()).sign_in(corrected)).status_code == 303


async def test_a_disabled_user_gets_no_password_that_cannot_work(farm, page):
    worker = await farm.client("worker")
    await users.set_disabled(farm.ctx, worker.user_id, True)
    await page.goto(f"/settings/users/{worker.user_id}/reset-password")
    await sign_in(page, farm.owner.email)
    await page.get_by_label("Your password").fill(PASSWORD)
    assert "Enable them first" in await press(page, "Reset password")


async def test_tokens_say_what_they_allow_and_that_they_have_expired(farm, page, set_clock):
    await sign_in(page, farm.owner.email)
    set_clock("2020-01-01T00:00Z")
    await tokens.create(farm.ctx, tokens.NewToken(user=farm.owner.user_id, expires_in_days=1))
    set_clock("2020-01-03T00:00Z")
    await page.goto("/settings/tokens")
    live, expired = await page.locator(".people li").all_inner_texts()
    assert ("Expired" in live, "Expired" in expired) == (False, True)
    assert "Read the farm's records" in expired and "farm:read" not in live + expired


async def mailed_links(farm, mailbox):
    await farm.server.run_jobs()
    ours = [each for each in mailbox.messages if farm.code in each["To"]]
    return [re.search(r"http\S+", each.get_content())[0] for each in ours]


async def test_a_forgotten_password_is_reset_by_a_link_that_works_once(farm, page, mailbox):
    await page.goto("/sign-in")
    await page.get_by_role("link", name="Forgot your password?").click()
    await page.get_by_label("Email").fill(farm.owner.email.upper())
    assert "a link is on its way" in await press(page, "Send me a link")
    (link,) = await mailed_links(farm, mailbox)
    for _ in range(2):  # A mail scanner opens it first.
        await page.goto(link)
    await page.get_by_label("New password").fill(NEW_PASSWORD)
    await page.get_by_label("Repeat it").fill(NEW_PASSWORD)
    assert "Your password is changed" in await press(page, "Change password")
    await sign_in(page, farm.owner.email, NEW_PASSWORD)
    assert page.url == f"{farm.server.url}/"
    assert (await refusal(farm.owner.get("/farm"))).status == 401
    await page.goto(link)
    assert "has been used" in await page.inner_text("main")


async def test_asking_for_a_link_tells_nothing_and_is_limited(farm, visit, mailbox):
    visitor = await visit()
    for email in (farm.owner.email, f"nobody@{farm.code}.example"):
        replies = [await send(visitor, "/sign-in/forgot", email=email) for _ in range(4)]
        assert [reply.status_code for reply in replies] == [303, 303, 303, 429]
    assert len(await mailed_links(farm, mailbox)) == 3


async def test_correcting_an_email_ends_the_link_sent_to_the_wrong_one(farm, visit, mailbox):
    visitor = await visit()
    await send(visitor, "/sign-in/forgot", email=farm.owner.email)
    (link,) = await mailed_links(farm, mailbox)
    assert (await visitor.get(link)).status_code == 200
    await users.update(farm.ctx, farm.owner.user_id, users.UserPatch(email="right@farm.example"))
    assert (await visitor.get(link)).status_code == 422


async def test_no_link_is_offered_where_no_mail_is_set_up(visit):
    assert "/sign-in/forgot" not in (await (await visit()).get("/sign-in")).text
