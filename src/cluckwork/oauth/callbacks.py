"""Which addresses an app may have a browser sent back to."""

import re
from dataclasses import dataclass
from urllib.parse import SplitResult, urlsplit

from cluckwork.core.messages import msg

_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
# Browsers run or read these themselves, so none of them leads to an app.
_BROWSER_SCHEMES = {
    *("about", "blob", "data", "file", "filesystem", "ftp", "intent"),
    *("javascript", "vbscript", "view-source", "ws", "wss"),
}
# Browsers and Python disagree about where a host with "\\", "@" or "%" in it ends.
_PLAIN = re.compile(
    r"[A-Za-z][A-Za-z0-9+.-]*:(//[\w.:\[\]-]*(?=[/?]|$)|(?!//))[!\"$-\[\]-~]*", re.A
)


@dataclass(frozen=True, slots=True)
class Destination:
    """A callback as the consent page shows it."""

    host: str
    on_this_device: bool


def check_callback(uri: str) -> str:
    if len(uri) > 1000 or not _PLAIN.fullmatch(uri):
        raise ValueError("must be a plain absolute URL with no user name or fragment")
    parts = urlsplit(uri)
    if parts.scheme in _BROWSER_SCHEMES:
        raise ValueError(msg("must not use the scheme {scheme}", scheme=parts.scheme))
    if parts.scheme in ("http", "https") and (not parts.hostname or parts.port == 0):
        raise ValueError("must name a host")
    if parts.scheme == "http" and parts.hostname not in _LOOPBACK_HOSTS:
        raise ValueError("must use https unless its host is a loopback one")
    return uri


def matches(registered: str, asked: str) -> bool:
    """Exactly, except that a program on the user's machine takes any free port (RFC 8252)."""
    if registered == asked:
        return True
    try:
        ours, theirs = urlsplit(registered), urlsplit(check_callback(asked))
    except ValueError:
        return False
    return ours.scheme == "http" and _without_port(ours) == _without_port(theirs)


def destination(uri: str) -> Destination:
    parts = urlsplit(uri)
    if parts.scheme in ("http", "https"):
        return Destination(parts.netloc.lower(), parts.hostname in _LOOPBACK_HOSTS)
    return Destination(f"{parts.scheme}://{parts.netloc}", on_this_device=True)


def _without_port(parts: SplitResult) -> tuple[str | None, ...]:
    return parts.scheme, parts.hostname, parts.path or "/", parts.query
