"""`cluckwork demo`."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from cluckwork.cli.books import checked, read_settings
from cluckwork.cli.serve import Port, listening, run_workers
from cluckwork.demo import cast
from cluckwork.demo.folder import Sample, sample_farm
from cluckwork.settings import Settings

WELCOME = """
{farm} is open at {url}

Sign in there with the password {password} as any of:
{staff}

The owner's token, with every scope:
  {token}

Connect an assistant. Give it {url}/mcp and sign in when asked, or paste:
{client}

Or ask from another terminal who owes the most:
  {program} call cluckwork_list_customer_balances '{{"limit": 3}}' --url {url} --token {token}

Other commands reach the sample when they are given its folder:
  CLUCKWORK_DATA_DIR={quoted_folder} {program} user list --farm demo

The sample is kept in {folder}; --reset starts it afresh. Ctrl-C stops the server.
"""


def demo(
    port: Port = 8000,
    reset: Annotated[
        bool, typer.Option("--reset", help="Discard the sample farm and make it again.")
    ] = False,
    public_url: Annotated[
        str | None, typer.Option(help="The https:// address of a tunnel or proxy to the demo.")
    ] = None,
) -> None:
    """Serve a sample farm with a year of history, and print how to connect to it.

    It has a Postgres of its own, and never opens your real database. What you record is kept, and
    the days since the last run are filled in.
    """
    settings = read_settings()
    public_url = checked(Settings, public_url=public_url).public_url
    folder = settings.demo_dir
    with listening("127.0.0.1", port) as (listener, address), sample_farm(folder, reset) as sample:
        print(_welcome(sample, public_url or address, folder), flush=True)
        # A line for each request would scroll the welcome away.
        quiet = settings.model_copy(update={"log_level": "warning"})
        # The sample's backups must never be taken for yours, nor its made-up people be mailed.
        os.environ.update(CLUCKWORK_AUTOMATIC_BACKUPS="false", CLUCKWORK_SMTP_URL="")
        run_workers(listener, quiet, sample.database_url, public_url or address)


def _welcome(sample: Sample, url: str, folder: Path) -> str:
    headers = {"Authorization": f"Bearer {sample.token}"}
    client = {
        "mcpServers": {"cluckwork": {"type": "http", "url": f"{url}/mcp", "headers": headers}}
    }
    program = str(Path(sys.executable).with_name("cluckwork"))
    return WELCOME.format(
        farm=cast.NAME,
        url=url,
        password=sample.password,
        staff="\n".join(f"  {cast.email_of(role):<26}{name}" for role, name in cast.STAFF.items()),
        token=sample.token,
        client=json.dumps(client, indent=2),
        program=shlex.quote(shutil.which(program) or "cluckwork"),
        folder=folder,
        quoted_folder=shlex.quote(str(folder)),
    )
