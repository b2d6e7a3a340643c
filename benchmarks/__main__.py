"""Measure Cluckwork on generated farms. docs/performance.md explains each section."""

import argparse
import json
import shutil
import sys
import time
from pathlib import Path

from benchmarks.books.shelf import open_shelf
from benchmarks.figures import hardware
from benchmarks.report import DEFAULT_FILE, Report
from benchmarks.run import Run
from benchmarks.sections import growth, jobs, laying, ratios, targets, wide, worker

SECTIONS = {
    "ratios": ratios.against_baselines,
    "targets": targets.one_client,
    "jobs": jobs.large_jobs,
    "worker": worker.memory_and_restart,
    "laying": laying.back_tests,
    "growth": growth.as_the_book_grows,
    "wide": wide.everything,
}
_NEED_WRK = {"ratios", "worker"}
_MCP_BASELINES = ["sdk", "fastmcp"]
_FULL = {"only": [*SECTIONS], "rounds": 3, "seconds": 0.6, "memory_seconds": 20, "repeats": 30}
_QUICK = {"only": ["ratios"], "rounds": 2, "seconds": 0.6, "memory_seconds": 6, "repeats": 10}


def parsed_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    option = parser.add_argument
    option("--quick", action="store_true", help="fewer rounds, and by default only the ratios")
    option("--only", nargs="+", choices=SECTIONS, help="the sections to run")
    option("--match", default="", metavar="REGEX", help="only the rows whose name holds this")
    option("--output", type=Path, default=DEFAULT_FILE, help="write the tables here")
    option("--json", type=Path, metavar="FILE", help="write the ratios here")
    option("--data-dir", type=Path, help="keep the generated books here, and reuse them")
    option("--scale", type=float, default=1, help="multiplies the size of the books")
    option("--rounds", type=int, help="rounds of load on each server")
    option("--seconds", type=float, help="the length of a round")
    option("--memory-seconds", type=float, help="the length of the mixed load")
    option("--repeats", type=int, help="calls behind each of one client's figures")
    option("--mcp-baselines", nargs="+", choices=_MCP_BASELINES, default=_MCP_BASELINES)
    parser.set_defaults(**_QUICK if parser.parse_args().quick else _FULL)
    return parser.parse_args()


def main() -> None:
    options = parsed_options()
    if _NEED_WRK.intersection(options.only) and not shutil.which("wrk"):
        sys.exit(
            "The load comes from wrk. Install it with `apt install wrk` or `brew install wrk`."
        )
    settings = {name: value for name, value in vars(options).items() if name in Run.__match_args__}
    with open_shelf(options.data_dir, options.scale) as shelf:
        run = Run(shelf, Report(options.output), **settings)
        run.report.text("machine", hardware(shelf))
        for name in options.only:
            started = time.perf_counter()
            with run.surviving(f"The {name} section"):
                SECTIONS[name](run)
            print(f"Ran {name} in {time.perf_counter() - started:.0f} s.", file=sys.stderr)
            if options.json:
                options.json.write_text(json.dumps({"ratios": run.ratios}, indent=2) + "\n")
    print(f"The tables are in {options.output}.", file=sys.stderr)
    if run.failures:
        sys.exit("\n".join(run.failures))


main()
