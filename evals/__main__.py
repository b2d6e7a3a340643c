"""Put farm requests to a model, and score the books afterwards. See docs/evals.md."""

import argparse
import asyncio
import re
import sys
import tempfile
from pathlib import Path

from pydantic_ai.exceptions import ModelAPIError, UserError
from pydantic_ai.models import infer_model

from cluckwork.db.local import local_postgres
from evals import model, replay, report, request
from evals.scoring import attempt
from evals.stage import staged


def parsed_options(arguments: list[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m evals", description=__doc__)
    one_of = parser.add_mutually_exclusive_group().add_argument
    one_of("--model", metavar="PROVIDER:NAME", help="ask this model, not the scripted calls")
    one_of("--replay", type=Path, metavar="FILE", help="make the calls in this JSON file")
    one_of("--wrong", action="store_true", help="make the scripted mistakes, which must all fail")
    one_of("--brief", action="store_true", help="print the tools and the requests, as JSON")
    parser.add_argument("--match", default="", type=re.compile, help="only ids that hold this")
    parser.add_argument("--verbose", action="store_true", help="show the replies of passes too")
    return parser.parse_args(arguments)


async def run(empty_database_url: str, options: argparse.Namespace) -> bool:
    requests = request.load()
    try:
        assistant = (
            model.assistant(infer_model(options.model)) if options.model else replay.scripted
        )
        if options.replay:
            requests = replay.chosen_in(options.replay, requests)
    except (UserError, ImportError, OSError, ValueError) as error:
        sys.exit(f"Cannot use {options.model or options.replay}: {error}")
    if options.wrong:
        requests = replay.mistaken(requests)
    if not (requests := [each for each in requests if options.match.search(each.id)]):
        sys.exit("No request matches.")
    outcomes = []
    async with staged(empty_database_url) as stage:
        if options.brief:
            print(await report.brief(stage, requests))
            return True
        for each in requests:
            outcomes.append(outcome := await attempt(stage, each, assistant))
            print(*report.lines(outcome, options.verbose), sep="\n", flush=True)
    print(report.summary(outcomes))
    return all(not each.right if options.wrong else each.passed for each in outcomes)


def main() -> None:
    options = parsed_options()
    with tempfile.TemporaryDirectory(prefix="cluckwork-evals-") as folder:
        Path(folder).chmod(0o755)  # As root, Postgres runs as a user who must reach it.
        with local_postgres(Path(folder)) as url:
            try:
                sys.exit(0 if asyncio.run(run(url, options)) else 1)
            except ModelAPIError as error:
                sys.exit(f"The model did not answer: {error}")


if __name__ == "__main__":
    main()
