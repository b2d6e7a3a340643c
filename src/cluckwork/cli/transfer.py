"""Spreadsheets in and out."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer
from pydantic_core import to_json
from rich.console import Console
from rich.progress import Progress

from cluckwork.cli.books import FarmOption, checked, on_farm
from cluckwork.core.context import Context
from cluckwork.core.errors import Invalid
from cluckwork.transfer import exports, imports
from cluckwork.transfer.exports.service import extension_of
from cluckwork.transfer.imports.job import OPTION_HELP
from cluckwork.transfer.reading.problems import Problem
from cluckwork.transfer.reading.table import MAX_FILE_BYTES

MAX_NAMES_SHOWN = 100

Day = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Included.")]


def _option(metavar: str, field: str) -> Any:
    return typer.Option(f"--{field.replace('_', '-')}", metavar=metavar, help=OPTION_HELP[field])


def import_file(
    kind: Annotated[imports.ImportKind, typer.Argument(help="What the file holds.")],
    file: Annotated[
        typer.FileBinaryRead, typer.Argument(help="A CSV file or a workbook; `-` reads a pipe.")
    ],
    farm: FarmOption,
    map: Annotated[list[str] | None, _option("FIELD=COLUMN", "map")] = None,
    date_order: Annotated[str | None, _option("dmy|mdy", "date_order")] = None,
    decimal: Annotated[str | None, _option("point|comma", "decimal")] = None,
    sheet: Annotated[str | None, _option("NAME", "sheet")] = None,
    flock: Annotated[str | None, _option("NAME", "flock")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check it, and keep nothing.")] = False,
    json: Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")] = False,
) -> None:
    """Import a spreadsheet, all or nothing. Importing it again changes nothing."""
    given = {"date_order": date_order, "decimal": decimal, "sheet": sheet, "flock": flock}
    options = checked(imports.ImportOptions, map=map or [], **given)
    data = file.read(MAX_FILE_BYTES + 1)

    async def run(ctx: Context) -> imports.ImportSummary:
        with _bar(f"Importing {kind}") as progress:
            attempt = ctx.attempting(dry_run=dry_run)
            return await imports.import_file(attempt, kind, data, options, progress)

    try:
        summary = on_farm(farm, run)
    except Invalid as refusal:
        if "problems" not in refusal.details:
            raise
        for problem in refusal.details["problems"]:
            print(Problem(**problem), file=sys.stderr)
        print(refusal.details["headline"], file=sys.stderr)
        raise typer.Exit(1) from None
    told = (
        to_json(summary, indent=2, ensure_ascii=True).decode()
        if json
        else "\n".join(_told(summary))
    )
    # The import has committed, so a name that the terminal lacks must not end in an error.
    print(told.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))


def export_file(
    farm: FarmOption,
    data_set: Annotated[
        str, typer.Argument(help=f"The whole farm, or one of: {', '.join(exports.DATA_SETS)}.")
    ] = exports.WHOLE_FARM,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            allow_dash=True,
            dir_okay=False,
            help="The file to write, or `-` for a pipe. Default: named by farm, data set and day.",
        ),
    ] = None,
    format: Annotated[
        str | None, typer.Option(metavar="csv|xlsx", help="Default: csv, or as the file is named.")
    ] = None,
    date_from: Day = None,
    date_to: Day = None,
) -> None:
    """Export a data set, or the whole farm from one snapshot: a zip of CSV files or a workbook."""
    format = format or ("xlsx" if output and output.suffix.lower() == ".xlsx" else "csv")
    options = checked(exports.ExportOptions, format=format, date_from=date_from, date_to=date_to)
    if output:
        _check_name(output, extension_of(data_set, options))
    download = on_farm(farm, exports.export_file, data_set, options)
    if output == Path("-"):
        sys.stdout.buffer.writelines(download.chunks())
        return
    path = output or Path(download.filename)
    _save(path, download.chunks())
    print(f"Wrote {path} ({sum(download.rows.values()):,} rows, {download.size_bytes:,} bytes).")


def _check_name(path: Path, extension: str) -> None:
    """A spreadsheet trusts a file's name, and shows a zip called .csv as garbage."""
    if path.suffix.lower() in {".csv", ".zip", ".xlsx", ".xls"} - {f".{extension}"}:
        raise Invalid(
            "invalid_input", f"This export is a .{extension} file, so it cannot be called {path}."
        )


def _save(path: Path, chunks: Iterator[bytes]) -> None:
    """A full disk must not leave half a file, or cost the one that was there."""
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".cluckwork-") as folder:
            with (draft := Path(folder, path.name)).open("wb") as file:
                file.writelines(chunks)
            draft.chmod(0o600)
            draft.replace(path)
    except OSError as error:
        raise Invalid("cannot_write", f"Cannot write {path}: {error.strerror}.") from None


@contextmanager
def _bar(label: str) -> Iterator[imports.Progress]:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _told(summary: imports.ImportSummary) -> Iterator[str]:
    if summary.dry_run:
        yield "This was a dry run, and nothing was kept."
    counts = (
        f"{getattr(summary, name):,} {name.replace('_', ' ')}"
        for name in ("created", "updated", "unchanged", "left_out")
    )
    rows = "1 row" if summary.rows == 1 else f"{summary.rows:,} rows"
    yield f"Read {rows} of {summary.kind}: {', '.join(counts)}."
    yield from (f"{name.capitalize()}: {total}" for name, total in summary.totals.items())
    for nouns, names in summary.also_created.items():
        more = " and more, which --json lists" if len(names) > MAX_NAMES_SHOWN else ""
        yield f"New {nouns} ({len(names):,}): {'; '.join(names[:MAX_NAMES_SHOWN])}{more}"
    yield f"Columns: {', '.join(f'{field}={title!r}' for field, title in summary.columns.items())}"
    if summary.unused_columns:
        yield f"Not used: {', '.join(repr(title) for title in summary.unused_columns)}"
    yield from summary.notes
