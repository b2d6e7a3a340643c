import os
import subprocess
import sys
import tempfile
from pathlib import Path

import asyncpg
import pytest

from cluckwork.db.local import PostgresError, fetch, local_postgres, programs
from cluckwork.db.local.cluster import Cluster
from cluckwork.db.local.locks import LOCK_SH, locked
from cluckwork.db.local.programs import MAJORS, find_programs

# Stands in for the download: it gets as far as one program, then ends as told.
DOWNLOADER = """
import pathlib, sys
program = pathlib.Path(sys.argv[2], "prefix/bin/postgres")
program.parent.mkdir(parents=True)
program.write_text("#!/bin/sh\\necho 'postgres (PostgreSQL) %s.1'" % sys.argv[1][-4:-2])
program.chmod(0o755)
"""


@pytest.fixture
def store(monkeypatch):
    """A machine with no Postgres on it."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        monkeypatch.setattr(programs, "LAYOUTS", ())
        monkeypatch.setenv("PATH", folder)
        monkeypatch.setattr(fetch, "user_store", lambda: Path(folder, "store"))
        yield Path(folder, "store")


def install(folder, major, names=("postgres", "initdb")):
    folder.mkdir(parents=True)
    for name in names:
        (folder / name).write_text(f"#!/bin/sh\necho '{name} (PostgreSQL) {major}.2 (Debian)'")
        (folder / name).chmod(0o755)
    return folder.resolve()


def download_with(script, tmp_path, monkeypatch):
    (tmp_path / "download.py").write_text(script)
    monkeypatch.setattr(fetch, "DOWNLOADER", tmp_path / "download.py")


def test_the_machines_programs_are_chosen_by_version(store, tmp_path, monkeypatch):
    on_path = [install(tmp_path / "old", 14), install(tmp_path / "part", 16, ["postgres"])]
    on_path.append(install(tmp_path / "whole", 16))
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, on_path)))
    monkeypatch.setattr(programs, "LAYOUTS", (f"{tmp_path.resolve()}/{{major}}",))
    older, newer = install(tmp_path / "15", 15), install(tmp_path / "17", 17)
    names = ["postgres", "initdb"]
    assert find_programs(names, MAJORS, tmp_path) == newer
    assert find_programs(names, [15], tmp_path) == older
    assert find_programs(names, [16], tmp_path) == on_path[-1]
    assert not store.exists()


def test_a_folder_is_opened_only_by_the_version_that_made_it(store, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(install(store.parent / "bin", 18)))
    download_with("print('no network'); raise SystemExit(1)", tmp_path, monkeypatch)
    (tmp_path / "postgres/data").mkdir(parents=True)
    (tmp_path / "postgres/data/PG_VERSION").write_text("16\n")
    with pytest.raises(PostgresError, match="Postgres 16: no network"), local_postgres(tmp_path):
        pass


def test_an_interrupted_download_leaves_nothing(store, tmp_path, monkeypatch):
    download_with(DOWNLOADER + "import os; os.kill(os.getpid(), 9)", tmp_path, monkeypatch)
    with pytest.raises(PostgresError, match="try again"):
        find_programs(["postgres"], [17], tmp_path)
    assert [path.name for path in store.iterdir()] == ["fetch.lock"]


RATTLER_THAT_ABORTS_AT_SHUTDOWN = """
import atexit, os, sys
from unittest.mock import AsyncMock, Mock
solve, install = AsyncMock(return_value=[]), AsyncMock()
Gateway = VirtualPackage = sys.modules["rattler.networking"] = Mock()
atexit.register(os.abort)
"""


def test_a_finished_download_does_not_fail_on_its_way_out(tmp_path, monkeypatch):
    (tmp_path / "rattler.py").write_text(RATTLER_THAT_ABORTS_AT_SHUTDOWN)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    command = [sys.executable, "-P", fetch.DOWNLOADER, "postgresql", tmp_path, tmp_path]
    assert subprocess.run(command, cwd=tmp_path).returncode == 0


def test_a_user_with_no_home_keeps_programs_in_the_data_folder(store, tmp_path, monkeypatch):
    monkeypatch.setattr(fetch, "user_store", lambda: Path(os.devnull, "store"))
    download_with(DOWNLOADER, tmp_path, monkeypatch)
    found = find_programs(["postgres"], [17], tmp_path)
    assert found == tmp_path.resolve() / "programs/postgresql-17/bin"


async def test_postgres_is_fetched_once_and_runs(store, tmp_path, capfd):
    umask = os.umask(0o077)
    try:
        with local_postgres(tmp_path) as url:
            connection = await asyncpg.connect(url)
            assert connection.get_server_version().major == MAJORS[0]
            # The time zone files are found through a path written into the program.
            await connection.execute("SET TIME ZONE 'Asia/Kuwait'")
            await connection.close()
    finally:
        os.umask(umask)
    printed = capfd.readouterr()
    assert (printed.out, printed.err.count("Fetching Postgres")) == ("", 1)
    with local_postgres(tmp_path):
        assert capfd.readouterr().err == ""


def test_fetched_programs_are_replaced_only_by_a_whole_update(store, tmp_path, monkeypatch):
    old = install(store / "postgresql-17/bin", 17)
    (tmp_path / "postgres/data").mkdir(parents=True)
    (tmp_path / "postgres/data/PG_VERSION").write_text("17\n")
    cluster = Cluster(tmp_path / "postgres")
    with locked(cluster.holders_lock, LOCK_SH), pytest.raises(PostgresError, match="in use"):
        cluster.update()
    download_with("print('no network'); raise SystemExit(1)", tmp_path, monkeypatch)
    with pytest.raises(PostgresError, match="no network"):
        cluster.update()
    assert "17.2" in (old / "postgres").read_text()

    newer = install(tmp_path / "newer/bin", "17.9")
    copy = f"import shutil, sys; shutil.copytree('{newer.parent}', sys.argv[2] + '/prefix')"
    download_with(copy, tmp_path, monkeypatch)
    assert "17.9" in cluster.update()
    assert sorted(path.name for path in store.iterdir()) == ["fetch.lock", "postgresql-17"]
