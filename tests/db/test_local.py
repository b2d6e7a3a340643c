import asyncio
import os
import pwd
import shutil
import signal
import stat
import subprocess
import sys
import time
from contextlib import contextmanager

import asyncpg
import pytest

from cluckwork.db.database import DRIVER_ERRORS
from cluckwork.db.local import PostgresError, account, default_data_dir, local_postgres
from cluckwork.db.local.cluster import Cluster
from cluckwork.db.local.locks import is_free

# Holds the server until its input closes. On Ctrl-C it goes on working, as a graceful exit does.
HOLDER = """
import pathlib, signal, sys
from cluckwork.db.local import local_postgres

signal.signal(signal.SIGINT, lambda *_: print("interrupted", flush=True))
with local_postgres(pathlib.Path(sys.argv[1])) as url:
    print(url, flush=True)
    sys.stdin.read()
"""


@contextmanager
def other_holder(data_dir):
    with subprocess.Popen(
        [sys.executable, "-W", "error", "-c", HOLDER, data_dir],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        yield process


def url_from(holder):
    return holder.stdout.readline().strip()


def ask(url, sql):
    async def query():
        connection = await asyncpg.connect(url)
        try:
            return await connection.fetchval(sql)
        finally:
            await connection.close()

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(query())


def started_at(url):
    try:
        return ask(url, "SELECT pg_postmaster_start_time()")
    except DRIVER_ERRORS:
        return None


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def cluster_in(data_dir):
    return Cluster(data_dir / "postgres")


def server_pid(data_dir):
    return int(cluster_in(data_dir).pid_file.read_text().split()[0])


def keeper_pid(data_dir):
    return os.getpgid(server_pid(data_dir))


def is_stopped(data_dir):
    cluster = cluster_in(data_dir)
    return is_free(cluster.server_lock) and not cluster.pid_file.exists()


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    with local_postgres(folder) as url:
        ask(url, "CREATE TABLE eggs AS SELECT 12 AS count")
    yield folder
    shutil.rmtree(folder)


def test_the_server_is_private_durable_and_free_of_locale(data_dir):
    expected = {
        "listen_addresses": "",
        "fsync": "on",
        "server_encoding": "UTF8",
        "is_superuser": "on",
        "shared_buffers": "256MB",
        "max_connections": "200",
        "random_page_cost": "1.1",
        "TimeZone": "UTC",
    }
    with local_postgres(data_dir) as url:
        assert {name: ask(url, f"SHOW {name}") for name in expected} == expected
        assert ask(url, "SELECT datcollate FROM pg_database WHERE datname = 'cluckwork'") == "C"
        assert stat.S_IMODE(cluster_in(data_dir).data.stat().st_mode) == 0o700
        assert cluster_in(data_dir).pid_file.stat().st_uid != 0
    assert stat.S_IMODE(data_dir.stat().st_mode) == 0o700


def test_the_environment_cannot_redirect_it(data_dir, monkeypatch):
    for name, value in {"PGPORT": "6000", "PGDATA": "/none", "LC_ALL": "xx_XX"}.items():
        monkeypatch.setenv(name, value)
    with local_postgres(data_dir) as url:
        assert ask(url, "SELECT count FROM eggs") == 12


def test_it_runs_until_the_last_holder_leaves(data_dir):
    with other_holder(data_dir) as first:
        start = started_at(url_from(first))
        with local_postgres(data_dir) as url:
            first.communicate()
            assert first.returncode == 0
            assert started_at(url) == start is not None
    assert is_stopped(data_dir)


def test_it_does_not_outlive_a_killed_holder(data_dir):
    with other_holder(data_dir) as holder:
        assert started_at(url_from(holder))
        holder.kill()
    wait_until(lambda: is_stopped(data_dir))


def test_ctrl_c_leaves_it_up_for_a_graceful_exit(data_dir):
    with other_holder(data_dir) as holder:
        url = url_from(holder)
        start = started_at(url)
        os.killpg(holder.pid, signal.SIGINT)
        assert holder.stdout.readline() == "interrupted\n"
        assert started_at(url) == start is not None
    assert is_stopped(data_dir)


@pytest.mark.parametrize("victim", [server_pid, keeper_pid])
def test_it_comes_back_with_its_data_when_killed(data_dir, victim):
    with local_postgres(data_dir) as url:
        start = started_at(url)
        ask(url, f"CREATE TABLE {victim.__name__} AS SELECT 30 AS count")
        os.kill(victim(data_dir), signal.SIGKILL)
        wait_until(lambda: started_at(url) not in (None, start))
        assert ask(url, f"SELECT count FROM {victim.__name__}") == 30
    assert is_stopped(data_dir)


def test_a_pid_file_whose_pid_is_in_use_again_does_not_block_a_start(data_dir):
    cluster = cluster_in(data_dir)
    with subprocess.Popen(
        [shutil.which("cat")], stdin=subprocess.PIPE, **account.as_owner_of(cluster.data)
    ) as bystander:
        cluster.server_lock.write_text(str(bystander.pid))
        cluster.pid_file.write_text(f"{bystander.pid}\n\n\n\n\n\n\nready   \n")
        shutil.chown(cluster.pid_file, cluster.data.stat().st_uid)
        with local_postgres(data_dir) as url:
            assert ask(url, "SELECT count FROM eggs") == 12
        assert bystander.poll() is None


@pytest.mark.parametrize("name", ["my farm", "x" * 150, "a,b:c&d%20 'é'+"])
def test_a_copied_folder_opens_under_any_path(data_dir, tmp_path_factory, name):
    copy = tmp_path_factory.mktemp("c") / name
    shutil.copytree(data_dir, copy)
    with local_postgres(copy) as url:
        assert ask(url, "SELECT count FROM eggs") == 12
    shutil.rmtree(copy)


def test_concurrent_first_starts_share_one_server(tmp_path):
    folder = tmp_path / "new"
    with other_holder(folder) as a, other_holder(folder) as b, other_holder(folder) as c:
        starts = {started_at(url_from(holder)) for holder in (a, b, c)}
    assert len(starts) == 1
    assert None not in starts
    assert is_stopped(folder)


def test_an_interrupted_first_start_leaves_nothing_half_made(tmp_path):
    draft = cluster_in(tmp_path).folder / "draft"
    with other_holder(tmp_path) as holder:
        wait_until((draft / "PG_VERSION").exists)
        os.killpg(holder.pid, signal.SIGKILL)
    assert not cluster_in(tmp_path).data.exists()
    with local_postgres(tmp_path) as url:
        assert ask(url, "SELECT current_database()") == "cluckwork"
    assert not draft.exists()


def test_it_needs_no_postgres_account(tmp_path, monkeypatch):
    monkeypatch.setattr(account, "ACCOUNTS", ("no-such-account", account.ACCOUNTS[-1]))
    with local_postgres(tmp_path) as url:
        assert ask(url, "SELECT 1") == 1
        owner = cluster_in(tmp_path).pid_file.stat().st_uid
    assert owner == (os.geteuid() or pwd.getpwnam("nobody").pw_uid)


def test_a_server_that_cannot_start_says_why(data_dir):
    settings = cluster_in(data_dir).data / "postgresql.auto.conf"
    settings.write_text("work_mem = plenty\n")
    try:
        with pytest.raises(PostgresError, match="plenty"), local_postgres(data_dir):
            pass
    finally:
        settings.write_text("")


def test_a_damaged_folder_is_reported_and_left_alone(tmp_path):
    data = cluster_in(tmp_path).data
    data.mkdir(parents=True)
    (data / "remains").touch()
    with pytest.raises(PostgresError, match="restore a backup"), local_postgres(tmp_path):
        pass
    assert (data / "remains").exists()


def test_a_file_is_refused_as_the_data_folder(tmp_path):
    file = tmp_path / "file"
    file.touch()
    with pytest.raises(PostgresError, match="Cannot keep a database"), local_postgres(file):
        pass


def test_the_default_folder_depends_on_the_user(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert default_data_dir() == tmp_path / "cluckwork"
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert str(default_data_dir()) == "/var/lib/cluckwork"


def test_the_keeper_imports_nothing_heavy():
    script = "import sys, cluckwork.db.local.keeper; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "cluckwork.db.local.keeper" in modules
    assert not {"rattler", "sqlalchemy", "asyncpg", "pydantic"} & set(modules)
