"""Books that a released version wrote open whole: in place, and from that version's backup."""

import asyncio
import csv
import io
import json
from dataclasses import dataclass
from datetime import UTC, datetime

import pytest

from cluckwork.core import clock
from cluckwork.db.backups.archive import Archive
from cluckwork.db.backups.restoring import lock_tables, replace_tables, restore
from cluckwork.db.migrate import migrate
from cluckwork.identity import farms
from cluckwork.oversight.verification import verify
from tests.support.browser import Visitor
from tests.support.database import empty_database
from tests.support.oauth import App, granted
from tests.support.postgres import connected
from tests.support.server import Server, serving
from tests.upgrade import released
from tests.upgrade.comparing import differences

WAYS = ("in place", "its backup over it", "the checked-in backup")


@dataclass
class Book:
    server: Server
    told: dict

    async def send(self, request):
        """The reply's data or its refusal, and whether it is marked as a replay."""
        response = await self.server.http.request(**request)
        if "csv" in response.headers.get("content-type", ""):
            return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")))), False
        reply = response.json() if response.content else None
        if request["url"] == "/mcp" and "result" in reply:
            reply = json.loads(reply["result"]["content"][0]["text"])
            return reply, reply.pop("replayed", False)
        return reply, "Idempotent-Replayed" in response.headers


@pytest.fixture(scope="module")
def written():
    """The folder of each version's fresh calls and backup, so that its story is told once."""
    return {}


@pytest.fixture(
    scope="module", params=[(v, way) for v in released.COMMITS for way in WAYS], ids=", ".join
)
async def book(request, postgres_url, tmp_path_factory, written):
    version, way = request.param
    folder = released.KEPT / version
    async with empty_database(postgres_url) as url:
        if way != "the checked-in backup" and not released.in_history(version):
            pytest.skip("This copy has no git history, so the checked-in backup stands in.")
        if way == "in place":
            folder = written[version] = tmp_path_factory.mktemp(version)
            await asyncio.to_thread(released.write_book, version, url, folder)
            await migrate(url)
        else:
            if way == "its backup over it":
                folder = written.get(version, folder)
                await put_back_unmigrated(url, Archive(folder / "book.dump", folder))
            archive = Archive(folder / "book.dump", tmp_path_factory.mktemp("data"))
            is_over = way == "its backup over it"
            await restore(url, archive, overwrite=is_over, keep_access=not is_over)
        told = released.calls_in(folder)
        then = datetime.fromisoformat(told["at"])
        async with serving(url) as server:
            async with server.db.across_farms() as postgres:
                for table in ("tokens", "oauth_grants"):  # Postgres's own clock cannot be stopped.
                    later = "expires_at + (now() - CAST(:then AS timestamptz))"
                    await postgres.execute(f"UPDATE {table} SET expires_at = {later}", then=then)
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(clock, "now", lambda: then)
                yield Book(server, told)


async def put_back_unmigrated(url, archive):
    async with connected(url) as postgres, postgres.transaction():
        await lock_tables(postgres, archive, overwrite=False)
        await replace_tables(postgres, archive)


def report(faults, advice):
    """One fault for each route or tool and field, since one mistake shows in many records."""
    first_of_each = dict(reversed(faults))
    lines = [f"{where}: {fault}" for where, fault in sorted(first_of_each.items())]
    if lines:
        pytest.fail("\n".join([advice, *lines]), pytrace=False)


async def test_verify_passes(book):
    for farm in await farms.list_all(book.server.db):
        assert await verify(await farms.operate(book.server.db, farm["code"])) == []


async def test_every_question_has_the_same_answer(book):
    faults = []
    for call in book.told["reads"]:
        reply, _ = await book.send(call["request"])
        faults += differences(call["label"], call["reply"], reply)
    report(
        faults,
        "These answers changed across the upgrade. Mend that area's migration or reply type. "
        "If the change is meant, list it in tests/upgrade/comparing.py and in the changelog.",
    )


async def test_every_key_replays_its_result_and_refuses_other_arguments(book):
    events = "SELECT count(*) FROM audit_events"
    before, faults = await book.server.db.look_up(events), []
    for call in book.told["writes"]:
        reply, replayed = await book.send(call["request"])
        if replayed:
            faults += differences(call["label"], call["reply"], reply)
        else:
            faults.append((call["label"], f"was not replayed, and gave {str(reply)[:300]}"))
        other, _ = await book.send(call["other"])
        if (other or {}).get("code") != "idempotency_key_reused":
            faults.append((f"{call['label']} with other arguments", str(other)[:300]))
    report(
        faults,
        "A retry across the upgrade went wrong. Keep that write's operation name, its arguments "
        "and its inputs' class names and defaults (core/request_hashes.py), and let its reply's "
        "new fields load from an old result (core/stored.py).",
    )
    assert await book.server.db.look_up(events) == before


async def test_people_and_apps_keep_the_access_that_they_had(book, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: datetime.now(UTC))  # New tokens expire by Postgres's.
    people = book.told["people"]
    for token, status in (("worker_token", 200), ("disabled_token", 401)):
        headers = {"Authorization": f"Bearer {people[token]}"}
        assert (await book.server.http.get("/api/v1/farm", headers=headers)).status_code == status
    async with Visitor(book.server) as visitor:
        app = App(visitor, people["client_id"])
        assert await app.works(people["app_tokens"])
        assert await app.works(granted(await app.refresh(people["app_tokens"])))
        visitor.cookies.update(people["cookies"])
        assert "Barn Assistant" in (await visitor.get("/settings/apps")).text
    async with Visitor(book.server) as visitor:
        await visitor.sign_in(people["email"], people["password"])
        assert "Barn Assistant" in (await visitor.get("/settings/apps")).text
