"""Which revisions this version has, known without loading Alembic."""

from pathlib import Path

SCRIPTS = Path(__file__).with_name("migrations")


def known_revisions() -> set[str]:
    """Revisions are numbered, and each file's name starts with its number."""
    return {script.name.partition("_")[0] for script in SCRIPTS.glob("versions/*.py")}


def newest_revision() -> str:
    return max(known_revisions())
