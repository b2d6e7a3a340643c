"""Spreadsheets in and out."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from uuid import UUID

import typer
from pydantic_core import to_json
from rich.console import Console
from rich.progress import Progress

from cluckwork.cli.books import FarmOption, checked, on_farm
from cluckwork.cli.terminal import show_table
from cluckwork.core.context import Context
from cluckwork.core.errors import Invalid, Refusal
from cluckwork.core.messages import Remedy, Wording, msg
from cluckwork.core.paging import PageQuery
from cluckwork.transfer import exports, imports
from cluckwork.transfer.exports.service import extension_of
from cluckwork.transfer.imports import history, job
from cluckwork.transfer.imports.options import OPTION_HELP
from cluckwork.transfer.reading.problems import BadRows
from cluckwork.transfer.reading.table import MAX_FILE_BYTES

MAX_NAMES_SHOWN = 100

Day = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Included.")]


class _Flags(Wording):
    def remedy(self, remedy: Remedy) -> str:
        value = "" if remedy.value is None else f" {shlex.quote(remedy.value)}"
        return f"{self.say(remedy.purpose)}, pass --{remedy.field.replace('_', '-')}{value}."


def _option(metavar: str, field: str) -> Any:
    return typer.Option(f"--{field.replace('_', '-')}", metavar=metavar, help=OPTION_HELP[field])


def import_file(
    kind: Annotated[imports.ImportKind, typer.Argument(help="What the file holds.")],
    file: Annotated[
        typer.FileBinaryRead, typer.Argument(help="A CSV file or a workbook; `-` reads a pipe.")
    ],
    farm: FarmOption,
    map: Annotated[list[str] | None, _option("FIELD=COLUMN", "map")] = None,
    ignore: Annotated[list[str] | None, _option("COLUMN", "ignore")] = None,
    date_order: Annotated[str | None, _option("dmy|mdy", "date_order")] = None,
    decimal: Annotated[str | None, _option("point|comma", "decimal")] = None,
    sheet: Annotated[str | None, _option("NAME", "sheet")] = None,
    flock: Annotated[str | None, _option("NAME", "flock")] = None,
    account: Annotated[str | None, _option("NAME", "account")] = None,
    as_of: Annotated[str | None, _option("YYYY-MM-DD", "as_of")] = None,
    repeats: Annotated[str | None, _option("same|new", "repeats")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check it, and keep nothing.")] = False,
    json: Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")] = False,
) -> None:
    """Import a spreadsheet, all or nothing. Importing it again changes nothing."""
    given = {"date_order": date_order, "decimal": decimal, "sheet": sheet, "flock": flock}
    given |= {"account": account, "as_of": as_of, "repeats": repeats}
    options = checked(imports.ImportOptions, map=map or [], ignore=ignore or [], **given)
    data = file.read(MAX_FILE_BYTES + 1)

    async def run(ctx: Context) -> imports.ImportSummary:
        with _bar(f"Importing {kind}") as progress:
            attempt = ctx.attempting(dry_run=dry_run)
            return await imports.import_file(attempt, kind, data, options, progress)

    try:
        summary = on_farm(farm, run)
    except BadRows as refusal:
        for problem in refusal.problems:
            print(problem.worded(_Flags()), file=sys.stderr)
        print(refusal.text, file=sys.stderr)
        raise typer.Exit(1) from None
    except Refusal as refusal:
        print(f"Error: {refusal.worded(_Flags())}", file=sys.stderr)
        raise typer.Exit(1) from None
    told = (
        to_json(summary, indent=2, ensure_ascii=True).decode()
        if json
        else "\n".join(_told(summary))
    )
    # The import has committed, so a name that the terminal lacks must not end in an error.
    print(told.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))


def list_imports(farm: FarmOption) -> None:
    """List a farm's latest imports, with the ids that `undo-import` takes."""
    items = on_farm(farm, history.page, PageQuery()).items
    show_table(
        ["Id", "When", "Kind", "Created", "Updated", "Status"],
        (
            [e.id, f"{e.at:%Y-%m-%d %H:%M} UTC", e.kind, e.created, e.updated, e.status]
            for e in items
        ),
    )


def undo_import(
    id: Annotated[UUID, typer.Argument(help="From `cluckwork imports`.")], farm: FarmOption
) -> None:
    """Delete what an import added and put back what it changed, unless records depend on it."""
    undone = on_farm(farm, history.undo, id)
    print(f"Undone: {undone.created:,} {undone.kind} deleted, and {undone.updated:,} put back.")


def export_file(
    farm: FarmOption,
    data_set: Annotated[
        str, typer.Argument(help=f"One of: {', '.join(exports.EXPORTS)}.")
    ] = exports.WHOLE_FARM.name,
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
        str | None,
        typer.Option(metavar="csv|xlsx|beancount", help="Default: csv, or as the file is named."),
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
        text = msg(
            "This export is a .{extension} file, so it cannot be called {path}.",
            extension=extension,
            path=str(path),
        )
        raise Invalid("invalid_input", text)


def _save(path: Path, chunks: Iterator[bytes]) -> None:
    """A full disk must not leave half a file, or cost the one that was there."""
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".cluckwork-") as folder:
            with (draft := Path(folder, path.name)).open("wb") as file:
                file.writelines(chunks)
            draft.chmod(0o600)
            draft.replace(path)
    except OSError as error:
        text = msg("Cannot write {path}: {cause}.", path=str(path), cause=error.strerror)
        raise Invalid("cannot_write", text) from None


@contextmanager
def _bar(label: str) -> Iterator[job.Progress]:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _told(summary: imports.ImportSummary) -> Iterator[str]:
    if summary.dry_run:
        yield "This was a dry run, and nothing was kept."
    if summary.figures:
        figures = (f"{_words(name)} {_figure(value)}" for name, value in summary.figures.items())
        yield f"In the file: {', '.join(figures)}."
    counts = (
        f"{getattr(summary, name):,} {_words(name)}"
        for name in ("created", "updated", "unchanged", "left_out")
    )
    rows = "1 row" if summary.rows == 1 else f"{summary.rows:,} rows"
    yield f"Read {rows} of {summary.kind}: {', '.join(counts)}."
    yield from (f"{_words(name).capitalize()}: {total}" for name, total in summary.totals.items())
    for nouns, names in summary.also_created.items():
        more = " and more, which --json lists" if len(names) > MAX_NAMES_SHOWN else ""
        yield f"New {_words(nouns)} ({len(names):,}): {'; '.join(names[:MAX_NAMES_SHOWN])}{more}"
    for each in summary.changes:
        yield (
            f"Row {each.row} changes {each.record!r}: {_words(each.field)} from "
            f"{_quoted(each.before)} to {_quoted(each.after)}."
        )
    yield from (f"Row {each.row} was matched. {each.text}" for each in summary.matched)
    yield from (f"Row {each.row} is unusual. {each.text}" for each in summary.unusual)
    yield f"Columns: {', '.join(f'{field}={title!r}' for field, title in summary.columns.items())}"
    if summary.unused_columns:
        yield f"Not used: {', '.join(repr(title) for title in summary.unused_columns)}"
    yield from summary.notes


def _words(name: str) -> str:
    return name.replace("_", " ")


def _figure(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:.1%}" if isinstance(value, float) else f"{value:,}"
    return str(value)


def _quoted(value: object) -> str:
    return "nothing" if value is None else repr(value) if isinstance(value, str) else str(value)
