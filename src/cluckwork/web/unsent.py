"""A form that arrived after its session ended waits in a cookie until its user has signed in.

It then comes back on its own page, filled in and not sent. The server stores none of it, so a
stranger has nothing to fill up.
"""

import base64
import zlib
from datetime import timedelta
from urllib.parse import parse_qsl, urlencode

from starlette.datastructures import FormData, ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import Response

from cluckwork.web import cookies

COOKIE = cookies.Cookie("cluckwork-unsent", timedelta(hours=1))
MAX_PACKED_BYTES = 3900  # Browsers drop a cookie of over 4,096 bytes, its name included.

_MAX_UNPACKED_BYTES = 100_000
_NEVER_KEPT = {"csrf_token", "password", "new_password", "repeated_password", "code", "secret"}


def pack(request: Request, form: FormData) -> str | None:
    """The cookie's value, or None for a form that is too long for one."""
    fields = [(name, text) for name, text in form.multi_items() if name not in _NEVER_KEPT]
    owner = [("user", cookies.shown_to(form.get("csrf_token"))), ("path", request.url.path)]
    plain = urlencode(owner + fields).encode()
    packed = base64.urlsafe_b64encode(zlib.compress(plain, 9)).decode().rstrip("=")
    return packed if len(packed) <= MAX_PACKED_BYTES and len(plain) < _MAX_UNPACKED_BYTES else None


def waiting_for(request: Request) -> ImmutableMultiDict[str, str] | None:
    """The fields that this user typed on this page, if they are waiting."""
    if request.method != "GET" or not (packed := COOKIE.read(request)):
        return None
    try:
        compressed = base64.urlsafe_b64decode(packed + "==")
        plain = zlib.decompressobj().decompress(compressed, _MAX_UNPACKED_BYTES).decode()
    except (ValueError, zlib.error):
        return None
    pairs = parse_qsl(plain, keep_blank_values=True)
    if pairs[:2] != [("user", cookies.user_tag(request)), ("path", request.url.path)]:
        return None
    request.state.restored_form = True
    return ImmutableMultiDict(pairs[2:])


def forget_once_restored(request: Request, response: Response) -> None:
    if getattr(request.state, "restored_form", False):
        COOKIE.write(request, response, "")
