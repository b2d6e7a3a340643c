"""The harness works on a tiny book, and notices wrong replies. No time is asserted."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks import workloads
from benchmarks.books.shelf import open_shelf
from benchmarks.client import BenchmarkFailed
from benchmarks.load import apply
from benchmarks.report import PAGE, Report, published
from benchmarks.servers import serving
from tests.support.programs import installed

pytestmark = pytest.mark.installed

ONE_OF_EACH = "--match=2026|/sales REST"
TINY = [ONE_OF_EACH, "--scale=0.002", "--rounds=1", "--seconds=0.03", "--mcp-baselines=sdk"]


def test_the_baselines_answer_alike_and_every_ratio_is_written(tmp_path):
    installed("wrk")
    report = tmp_path / "report.json"
    command = [sys.executable, "-m", "benchmarks", "--quick", f"--json={report}", *TINY]
    command.append(f"--output={tmp_path}/tables.md")

    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert json.loads(report.read_text())["ratios"].keys() == {
        "mcp_customers",
        "mcp_orders",
        "mcp_order_payments",
        "mcp_balances",
        "mcp_aging",
        "mcp_record_payment",
        "rest_pages",
    }


def test_only_whole_tables_reach_the_manual(tmp_path):
    def cut_short():
        yield ["half"]
        raise BenchmarkFailed

    report = Report(tmp_path / "tables.md")
    with pytest.raises(BenchmarkFailed):
        report.table("jobs", "Jobs", ["What"], cut_short())
    report.table("worker", "A worker", ["What"], [["whole"]])
    report.text("unknown", "Not in the manual.")

    before = PAGE.read_text()
    after = published(before, report.file.read_text())

    head, _, rest = before.partition("<!-- worker -->\n")
    table = "<!-- worker -->\n| What |\n|---|\n| whole |\n"
    assert after == head + table + rest[rest.index("<!-- end -->") :]


def test_a_reply_that_differs_stops_the_run():
    installed("wrk")
    # The harness runs event loops of its own, which must not disturb the tests'.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(_compare_wrong_pages).result()


def _compare_wrong_pages():
    with (
        open_shelf(None, 0.002) as shelf,
        shelf.copy("large") as book,
        serving(book) as server,
        server.client() as client,
    ):
        ask = workloads.ask_route("/customers")
        five, six = (workloads.reading(client, ask, [({"limit": n}, 1)]) for n in (5, 6))

        assert apply(five.load, server, 0.05).calls > 0
        with pytest.raises(BenchmarkFailed, match="replies were wrong"):
            apply(replace(five.load, replies=six.load.replies), server, 0.05)
        with pytest.raises(BenchmarkFailed, match="answers differently"):
            workloads.check_equal("A baseline", five, six)
