"""Choosing a new password through a link that is mailed to the user. A second factor stays."""

from datetime import timedelta
from uuid import UUID

from cluckwork.core import mail
from cluckwork.core.context import Context
from cluckwork.core.errors import Invalid, Unauthenticated
from cluckwork.core.inputs import Input
from cluckwork.core.jobs import job
from cluckwork.core.messages import msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.core.translation import Translated
from cluckwork.db.database import Database
from cluckwork.identity import sessions, sign_in, tokens, users
from cluckwork.identity.authentication import authenticate
from cluckwork.identity.throttle import Throttle, network_of

LINK_PATH = "/sign-in/reset"
LINK_LIFETIME = timedelta(hours=1)
BY_ADDRESS = Throttle("reset address", msg("requests"), 20, timedelta(hours=1))
BY_EMAIL = Throttle("reset email", msg("requests"), 3, timedelta(hours=1))


class _Request(Input):
    user_id: UUID
    language: str


async def request_link(db: Database, email: str, address: str, language: str) -> None:
    """Mail a link for each account with this email. The caller learns nothing of which exist."""
    await BY_ADDRESS.count(db, network_of(address))
    await BY_EMAIL.count(db, email)
    for account in await sign_in.accounts_with(db, email):
        data = _Request(user_id=account["user_id"], language=account["language"] or language)
        await _queue(sign_in.context_of_account(db, account), data)


@writes("user.request_reset")
async def _queue(tx: Tx, data: _Request) -> None:
    await mail_link.enqueue(tx, data)


@job("user.mail_reset_link")
async def mail_link(tx: Tx, data: _Request) -> None:
    """The secret is made here, so that the queue never holds it."""
    user = await users.find(tx, data.user_id)
    if user["disabled"]:
        return
    link = await tokens.issue(tx, "step", user["id"], [], ["reset"], lifetime=LINK_LIFETIME)
    text = msg(
        "Someone asked to reset your Cluckwork password at {farm}. To choose a new one, open "
        "this link within an hour:\n\n{url}\n\nIf that was not you, do nothing. Your password "
        "has not changed.",
        farm=tx.farm.name,
        url=f"{tx.site.public_url}{LINK_PATH}?token={link.secret}",
    )
    say = Translated(data.language).say
    subject = say(msg("Reset your Cluckwork password"))
    await mail.send(tx.site, to=user["email"], subject=subject, text=say(text))


async def open_link(db: Database, secret: str) -> Context:
    """Looking spends nothing, since mail scanners open links too."""
    try:
        return await authenticate(db, secret, "reset")
    except Unauthenticated:
        raise Invalid(
            "stale_link", msg("This link has been used, or is over an hour old. Ask for a new one.")
        ) from None


@writes("user.reset_own_password")
async def finish(tx: Tx, password: str) -> None:
    """Takes the context of `open_link`. Ends the user's sessions, apps, tokens and links."""
    await users.lock_own_row(tx)
    await sessions.hold_open(tx)
    await users.change_own_password(tx, password, keep_tokens=False, action="password_reset")
