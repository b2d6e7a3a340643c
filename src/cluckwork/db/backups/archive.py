"""Read a backup, which is an archive in pg_dump's custom format, back as SQL."""

import re
import secrets
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cluckwork.db.local.clients import failed, find_clients, run
from cluckwork.db.local.errors import PostgresError
from cluckwork.db.local.programs import MAJORS

MAGIC = b"PGDMP"
OLDEST_READER = {b"\x01\x0e": 15, b"\x01\x0f": 16, b"\x01\x10": 17}  # by the format's version
CLUCKWORK_TABLES = {"farms", "alembic_version"}
END_OF_ROWS = b"\\.\n"
DAMAGED = "The backup is damaged, so nothing was changed. Use another copy:"

# Lines of `pg_restore --list` read "215; 1259 16385 TABLE public farms owner".
TABLE_ENTRY = re.compile(rb"^\d+; \d+ \d+ TABLE DATA public (\S+)", re.MULTILINE)
GRANT_ENTRY = re.compile(rb"\d+; \d+ \d+ ACL public ")
SCHEMA_ENTRY = re.compile(rb"\d+; \d+ \d+ (SCHEMA - public|COMMENT - SCHEMA public) ")


class NotABackupError(PostgresError):
    def __init__(self, file: Path) -> None:
        super().__init__(f"{file} is not a Cluckwork backup. Name one made by `cluckwork backup`.")


class Archive:
    """A backup file that has been found to be Cluckwork's."""

    def __init__(self, file: Path, data_dir: Path) -> None:
        try:
            with file.open("rb") as content:
                magic, version = content.read(len(MAGIC)), content.read(2)
        except OSError as error:
            raise PostgresError(f"Cannot read {file}: {error.strerror}. Check its path.") from error
        if magic != MAGIC:
            raise NotABackupError(file)
        self.file = file.absolute()
        self.programs = find_clients(OLDEST_READER.get(version, max(MAJORS)), data_dir)
        listing = run([self.programs / "pg_restore", "--list", self.file], DAMAGED)
        self.entries = listing.splitlines()
        self.tables = {name.decode(errors="replace") for name in TABLE_ENTRY.findall(listing)}
        if not self.tables >= CLUCKWORK_TABLES:
            raise NotABackupError(file)

    def rows(self, table: str) -> list[bytes]:
        """A small table's rows, in the text format of COPY."""
        options = ("--data-only", f"--table={table}", "--file=-")
        script = run([self.programs / "pg_restore", *options, self.file], DAMAGED)
        _, _, rows = script.partition(b" FROM stdin;\n")
        lines = rows.splitlines()
        return lines[: lines.index(END_OF_ROWS.strip())] if lines else []

    @contextmanager
    def contents(self) -> Iterator[Iterator[bytes]]:
        """The lines of SQL that make and fill the tables. The schema itself is the server's."""
        entries = [entry for entry in self.entries if not SCHEMA_ENTRY.match(entry)]
        with self._script(entries, "--no-privileges") as lines:
            yield lines

    def grants(self) -> Iterator[str]:
        """The grants, each of which passes over a role that the server does not have."""
        quote = f"$q{secrets.token_hex()}$"
        with self._script([entry for entry in self.entries if GRANT_ENTRY.match(entry)]) as lines:
            for line in lines:
                if line.startswith((b"GRANT ", b"REVOKE ")):
                    block = f"BEGIN {line.decode()} EXCEPTION WHEN undefined_object THEN NULL; END"
                    yield f"DO {quote} {block} {quote};"

    @contextmanager
    def _script(self, entries: list[bytes], *options: str) -> Iterator[Iterator[bytes]]:
        with tempfile.NamedTemporaryFile() as chosen, tempfile.TemporaryFile() as complaint:
            chosen.write(b"\n".join(entries))
            chosen.flush()
            options += ("--no-owner", "--no-tablespaces", "--file=-", f"--use-list={chosen.name}")
            with subprocess.Popen(
                [self.programs / "pg_restore", *options, self.file],
                stdout=subprocess.PIPE,
                stderr=complaint,
            ) as reader:

                def lines() -> Iterator[bytes]:
                    assert reader.stdout is not None
                    yield from (line for line in reader.stdout if line.endswith(b"\n"))
                    if reader.wait():
                        complaint.seek(0)
                        raise failed(DAMAGED, complaint.read())

                yield lines()
