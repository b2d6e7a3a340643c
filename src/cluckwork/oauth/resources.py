"""The resources that a token can be granted for (RFC 8707)."""

from urllib.parse import parse_qsl

from authlib.oauth2 import OAuth2Error
from pydantic import AnyHttpUrl

from cluckwork.identity.authentication import Audience

MCP_PATH, API_PATH = "/mcp", "/api/v1"
_AUDIENCES: dict[str, Audience] = {"": "mcp", MCP_PATH: "mcp", API_PATH: "api"}


class InvalidTargetError(OAuth2Error):
    error = "invalid_target"
    description = "The resource must be this server's /mcp or /api/v1, and the same throughout."


def audience_of(public_url: str, resources: list[str], default: Audience) -> Audience:
    ours = {_canonical(public_url + path): audience for path, audience in _AUDIENCES.items()}
    try:
        (audience,) = {ours[_canonical(resource)] for resource in resources} or {default}
    except (KeyError, ValueError):
        raise InvalidTargetError() from None
    return audience


def _canonical(url: str) -> str:
    """With the scheme and host in lower case, and no default port, toolsets or trailing slash."""
    address, _, query = str(AnyHttpUrl(url)).partition("?")
    if "#" in query or any(name != "toolsets" for name, _ in parse_qsl(query, True)):
        raise ValueError("This is not one of our addresses.")
    return address.removesuffix("/")
