"""Measure Cluckwork on generated farms. docs/performance.md explains each section."""

import argparse
import json
import shutil
import sys
from pathlib import Path

from benchmarks.books.shelf import open_shelf
from benchmarks.client import BenchmarkFailed
from benchmarks.run import Run
from benchmarks.sections import footprint, growth, ratios, targets, transfer, wide
from benchmarks.tables import hardware

SECTIONS = {
    "ratios": ratios.against_baselines,
    "targets": targets.one_client,
    "keyset": growth.keyset_pages,
    "search": targets.name_search,
    "sharing": growth.sharing,
    "restart": footprint.restart,
    "memory": footprint.memory,
    "transfer": transfer.import_and_export,
    "wide": wide.everything,
}
_NEED_WRK = {"ratios", "memory"}
_MCP_BASELINES = ["sdk", "fastmcp"]
_FULL = {"only": [*SECTIONS], "rounds": 7, "seconds": 1, "memory_seconds": 600, "repeats": 300}
_QUICK = {"only": ["ratios"], "rounds": 2, "seconds": 0.6, "memory_seconds": 20, "repeats": 20}


def parsed_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    option = parser.add_argument
    option("--quick", action="store_true", help="shorter rounds, and by default only the ratios")
    option("--only", nargs="+", choices=SECTIONS, help="the sections to run")
    option("--match", default="", metavar="REGEX", help="only the rows whose name holds this")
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
        run = Run(shelf, **settings)
        large = shelf.plans["large"].farms[0]
        print(hardware(shelf))
        print(f"The large farm has {large.customers:,} customers and {large.orders:,} orders.")
        for name in options.only:
            try:
                SECTIONS[name](run)
            except BenchmarkFailed as failure:
                sys.exit(f"The {name} section failed. {failure}")
            if options.json:
                options.json.write_text(json.dumps({"ratios": run.ratios}, indent=2) + "\n")


main()
