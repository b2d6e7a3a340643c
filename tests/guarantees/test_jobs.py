"""Jobs run once, after their service has committed, and mail is one of them."""

import asyncio
import signal
from datetime import timedelta

import pytest
from pydantic import BaseModel

from cluckwork.core import jobs, mail
from cluckwork.core.transaction import Tx, transaction
from cluckwork.db.database import Database
from cluckwork.db.migrate import migrate
from cluckwork.identity import farms
from cluckwork.jobs import backups, queue
from tests.support.database import empty_database
from tests.support.farm import Farm
from tests.support.mail import mail_server
from tests.support.postgres import through_pgbouncer
from tests.support.process import eventually, served
from tests.support.server import serving


class Letter(BaseModel):
    to: str = "ana@farm.example"
    subject: str = "Eggs"


async def note(tx, action):
    tx.audit("farm", tx.farm.id, action)


async def note_failure(tx, data, error):
    await note(tx, f"gave up: {type(error).__name__}")


@jobs.job("tests.write", on_failure=note_failure)
async def write(tx: Tx, data: Letter) -> None:
    await note(tx, "wrote")
    await tx.flush_audit()
    if data.subject == "slow":
        await asyncio.sleep(0.5)
    if tx.site.sends_mail:
        pdf = mail.Attachment("Factura nº 1.pdf", b"%PDF\xff")
        await mail.send(tx.site, to=data.to, subject=data.subject, text="¡Hola!", attachments=[pdf])


@jobs.for_every_farm("tests.hourly")
async def hourly(tx: Tx) -> None:
    await note(tx, "hourly")


@pytest.fixture(scope="module")
async def server(postgres_url):
    async with empty_database(postgres_url) as url:
        await migrate(url)
        async with serving(url) as server:
            yield server


@pytest.fixture
async def farm(server):
    return await Farm.open(server)


async def enqueue(ctx, delay=timedelta(0), **letter):
    async with transaction(ctx) as tx:
        await write.enqueue(tx, Letter(**letter), delay)


async def noted(farm):
    async with transaction(farm.ctx) as tx:
        rows = await tx.all("SELECT action FROM audit_events WHERE via = 'job' ORDER BY id")
    return [row["action"] for row in rows]


async def queue_is_empty(db):
    return await db.look_up("SELECT 1 FROM pgqueuer LIMIT 1") is None


async def test_only_a_committed_job_runs_and_only_when_due(server, farm):
    await enqueue(farm.ctx.attempting(dry_run=True))
    with pytest.raises(ZeroDivisionError):
        async with transaction(farm.ctx) as tx:
            await write.enqueue(tx, Letter())
            raise ZeroDivisionError
    await enqueue(farm.ctx, timedelta(hours=1))
    await server.run_jobs()
    assert await noted(farm) == []
    for _ in range(2):
        await server.run_jobs(waiting_too=True)
        assert await noted(farm) == ["wrote"]


async def test_a_farm_sees_no_other_farms_jobs(server, farm):
    await enqueue(farm.ctx)
    async with transaction((await Farm.open(server)).ctx) as tx:
        assert await tx.all("DELETE FROM pgqueuer RETURNING id") == []
    await server.run_jobs()
    assert await noted(farm) == ["wrote"]


async def test_a_job_that_two_workers_take_writes_once(server, farm, monkeypatch):
    monkeypatch.setattr(queue, "TAKEN_FOR_DEAD", timedelta(0))
    await enqueue(farm.ctx, subject="slow")
    first = asyncio.create_task(server.run_jobs())
    await eventually(lambda: server.db.look_up("SELECT 1 FROM pgqueuer WHERE status = 'picked'"))
    await asyncio.gather(first, server.run_jobs())
    assert await noted(farm) == ["wrote"]


async def test_a_job_cut_short_by_a_shutdown_is_kept(server, farm, monkeypatch):
    monkeypatch.setattr(queue, "STOP_SECONDS", 0.15)
    monkeypatch.setattr(jobs, "FARM_SCHEDULES", {})
    await enqueue(farm.ctx, subject="slow")
    picked = "SELECT 1 FROM pgqueuer WHERE status = 'picked' AND entrypoint = 'tests.write'"
    async with queue.running(server.db):
        await eventually(lambda: server.db.look_up(picked))
    await server.run_jobs(waiting_too=True)
    assert await noted(farm) == ["wrote"]


async def test_a_schedule_runs_once_for_each_farm_that_is_open(server, farm):
    suspended = await Farm.open(server)
    await farms.set_suspended(suspended.ctx, True)
    await server.run_jobs("tests.hourly", "tests.hourly")
    assert (await noted(farm), await noted(suspended)) == (["hourly"], [])


async def test_mail_is_tried_again_until_it_is_taken(server, farm, mailbox):
    mailbox.answer = "451 Try later"
    await enqueue(farm.ctx, subject="Año\r\nBcc: eve@else.example")
    await server.run_jobs()
    assert await noted(farm) == mailbox.messages == []
    mailbox.answer = None
    await server.run_jobs(waiting_too=True)
    (message,) = mailbox.messages
    assert (message["Subject"], message["Bcc"]) == ("Año Bcc: eve@else.example", None)
    assert message.get_body().get_content().strip() == "¡Hola!"
    (pdf,) = message.iter_attachments()
    assert (pdf.get_filename(), pdf.get_content()) == ("Factura nº 1.pdf", b"%PDF\xff")
    assert await noted(farm) == ["wrote"]


@pytest.mark.parametrize(
    ("answer", "to", "attempts", "error"),
    [
        ("451 Try later", "ana@farm.example", 8, "SMTPRecipientsRefused"),
        ("550 No such user", "ana@farm.example", 1, "Undeliverable"),
        (None, "ana@farm.example, eve@else.example", 1, "Undeliverable"),
    ],
)
async def test_a_job_gives_up_and_says_so(server, farm, mailbox, answer, to, attempts, error):
    mailbox.answer = answer
    await enqueue(farm.ctx, to=to)
    for _ in range(attempts):
        assert await noted(farm) == []
        await server.run_jobs(waiting_too=True)
    assert await noted(farm) == [f"gave up: {error}"]
    assert mailbox.messages == []


@pytest.mark.installed
async def test_jobs_outlive_a_kill_and_run_once_on_two_workers_behind_pgbouncer(server, farm):
    addresses = [f"owner{number}@farm.example" for number in range(12)]
    async with mail_server() as inbox, through_pgbouncer(server.db.url, 3) as url:
        async with served(database_url=url, smtp_url=inbox.url) as killed:
            async with Database(url) as db, transaction(await farms.operate(db, farm.code)) as tx:
                for address in addresses:
                    notice = backups.FailureNotice(to=address, taken_at=None)
                    await backups.mail_owner.enqueue(tx, notice, timedelta(hours=1))
            await killed.stop(signal.SIGKILL)
        async with server.db.across_farms() as postgres:
            # As if half had been taken by the killed worker, whose heartbeat has stopped.
            await postgres.execute(
                "UPDATE pgqueuer SET execute_after = now(), heartbeat = now() - interval '1 hour', "
                "status = CASE id % 2 WHEN 0 THEN 'picked' ELSE status END"
            )
        async with served("serve", "--workers=2", database_url=url, smtp_url=inbox.url) as again:
            await eventually(lambda: queue_is_empty(server.db))
            assert "failure" not in again.log
    assert sorted(message["To"] for message in inbox.messages) == sorted(addresses)
