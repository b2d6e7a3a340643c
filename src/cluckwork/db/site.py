"""What services may know of the installation that they run in."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Site:
    public_url: str = "http://127.0.0.1:8000"  # An origin: no path, no trailing slash.
    smtp_url: str | None = field(default=None, repr=False)
    mail_from: str | None = None
    backup_dir: Path | None = None  # None when automatic backups are off.

    @property
    def sends_mail(self) -> bool:
        return self.smtp_url is not None
