"""Read a backup, which is an archive in pg_dump's custom format, back as SQL."""

import re
import secrets
import subprocess
import tempfile
from pathlib import Path
from typing import IO

from cluckwork.db.local.clients import failed, find_clients, run
from cluckwork.db.local.errors import PostgresError
from cluckwork.db.local.programs import MAJORS

MAGIC = b"PGDMP"
OLDEST_READER = {b"\x01\x0e": 15, b"\x01\x0f": 16, b"\x01\x10": 17}  # by the format's version
CLUCKWORK_TABLES = {"farms", "alembic_version"}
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
        with file.open("rb") as content:
            magic, version = content.read(len(MAGIC)), content.read(2)
        if magic != MAGIC:
            raise NotABackupError(file)
        self.file = file.absolute()
        self.programs = find_clients(OLDEST_READER.get(version, max(MAJORS)), data_dir)
        listing = run([self.programs / "pg_restore", "--list", self.file], DAMAGED)
        self.entries = listing.splitlines()
        self.tables = {name.decode(errors="replace") for name in TABLE_ENTRY.findall(listing)}
        if not self.tables >= CLUCKWORK_TABLES:
            raise NotABackupError(file)

    def write_contents(self, sql: IO[bytes]) -> None:
        """Write the SQL that makes and fills the tables. The schema itself is the server's."""
        entries = [entry for entry in self.entries if not SCHEMA_ENTRY.match(entry)]
        self._write(entries, sql, "--no-privileges")

    def write_grants(self, sql: IO[bytes]) -> None:
        """Write the grants, passing over any for a role that the server does not have."""
        with tempfile.TemporaryFile() as script:
            self._write([entry for entry in self.entries if GRANT_ENTRY.match(entry)], script)
            script.seek(0)
            quote = f"$q{secrets.token_hex()}$".encode()
            block = b"DO %b BEGIN %b EXCEPTION WHEN undefined_object THEN NULL; END %b;\n"
            for line in script:
                if line.startswith((b"GRANT ", b"REVOKE ")):
                    sql.write(block % (quote, line, quote))

    def _write(self, entries: list[bytes], sql: IO[bytes], *options: str) -> None:
        with tempfile.NamedTemporaryFile() as chosen, tempfile.TemporaryFile() as complaint:
            chosen.write(b"\n".join(entries))
            chosen.flush()
            options += ("--no-owner", "--no-tablespaces", "--file=-", f"--use-list={chosen.name}")
            with subprocess.Popen(
                [self.programs / "pg_restore", *options, self.file],
                stdout=subprocess.PIPE,
                stderr=complaint,
            ) as reader:
                assert reader.stdout is not None
                _copy_script(reader.stdout, sql)
            if reader.returncode:
                complaint.seek(0)
                raise failed(DAMAGED, complaint.read())


def _copy_script(script: IO[bytes], sql: IO[bytes]) -> None:
    for line in script:
        if line.startswith(b"COPY ") and line.endswith(b" FROM stdin;\n"):
            # Unless the rows are frozen, a read that waited for the restore finds empty tables.
            sql.write(line.removesuffix(b";\n") + b" WITH (FREEZE);\n")
            for row in script:
                sql.write(row)
                if row == b"\\.\n":
                    break
        elif line != b"SET transaction_timeout = 0;\n":  # unknown before Postgres 17
            sql.write(line)
