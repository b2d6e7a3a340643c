"""Every command, once each, from its start to its end or until it serves."""

import tempfile
from pathlib import Path

from benchmarks.commands import cluckwork
from benchmarks.sections.wide.accounts import new_customers
from benchmarks.sections.wide.tour import Tour, surface
from benchmarks.servers import CLUCKWORK, environment, launched


def run_every_command(tour: Tour) -> None:
    """Some need what others made, so they all run or none does."""
    if not any(label.startswith("command") and tour.run.wants(label) for label in surface()):
        return
    code, email = tour.book.code, "new@staff.example"
    farm = f"--farm={code}"

    def run(command: str, *arguments: object, url: str = tour.book.url) -> None:
        seconds = cluckwork(url, *command.split(), *arguments).seconds
        tour.note(f"command {command}", seconds * 1000)

    run("call", "get_farm", f"--url={tour.client.url}", f"--token={tour.book.token}")
    run("user create", email, farm, "--role=sales")
    run("user set-role", email, farm, "--role=worker")
    for step in ("assign-flocks", "disable", "enable", "reset-password"):
        run(f"user {step}", email, farm)
    run("token create", farm, f"--user={email}")
    run("token revoke", tour.newest("token"), farm)
    for command in ("user list", "token list", "verify"):
        run(command, farm)
    new_farm = ["--name=Another", "--currency=USD", "--timezone=UTC", f"--owner={email}"]
    run("farm create", "another", *new_farm)
    run("farm suspend", "another")
    run("farm resume", "another")
    run("farm list")
    run("migrate")
    with tempfile.TemporaryDirectory() as name, tour.run.shelf.database() as empty:
        folder = Path(name)
        folder.chmod(0o755)  # As root, the demo's Postgres runs as a user who must reach it.
        (folder / "customers.csv").write_bytes(new_customers())
        run("import", "customers", folder / "customers.csv", farm)
        run("export", "balances", farm, f"--output={folder}/balances.csv")
        run("docs", f"--folder={folder}/reference")
        run("backup", folder / "backup")
        run("restore", folder / "backup", url=empty)
        env = environment(tour.book.url) | {"CLUCKWORK_DATA_DIR": name}
        for command in ("serve", "demo"):
            with launched([*CLUCKWORK, command], env) as server:
                tour.note(f"command {command}", server.ready_seconds * 1000)
