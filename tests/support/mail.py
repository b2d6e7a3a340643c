"""A real mail server on loopback, which keeps what it is sent."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace
from email import message_from_bytes, policy

import pytest
from aiosmtpd.smtp import SMTP


class Mailbox:
    """Set `answer` to a reply such as "451 Try later" or "550 No such user" to refuse mail."""

    def __init__(self):
        self.messages, self.answer = [], None

    def to(self, address):
        return [message for message in self.messages if message["To"] == address]

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.answer or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        content = envelope.content.replace(b"\r\n", b"\n")
        self.messages.append(message_from_bytes(content, policy=policy.default))
        return "250 OK"


@asynccontextmanager
async def mail_server():
    mailbox = Mailbox()
    listening = asyncio.get_running_loop().create_server(
        lambda: SMTP(mailbox, hostname="localhost"), "127.0.0.1", 0
    )
    async with await listening as listener:
        mailbox.url = f"smtp://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        yield mailbox


@pytest.fixture
async def mailbox(server, monkeypatch):
    """Sets mail up on the shared server. `await server.run_jobs()` then sends what is waiting."""
    async with mail_server() as mailbox:
        async with server.db.across_farms() as postgres:
            await postgres.execute("DELETE FROM pgqueuer")  # What earlier tests left unsent.
        site = replace(server.db.site, smtp_url=mailbox.url, mail_from="books@farm.example")
        monkeypatch.setattr(server.db, "site", site)
        yield mailbox
