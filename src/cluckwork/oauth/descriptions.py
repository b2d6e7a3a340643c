"""What apps say of themselves: by registering (RFC 7591), or in a document at their client id."""

import json
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import unquote, urlsplit

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from cluckwork.core.errors import Invalid, Refusal
from cluckwork.core.inputs import invalid_input
from cluckwork.core.messages import msg
from cluckwork.core.text import clean_text
from cluckwork.http.runtime import Runtime
from cluckwork.identity import clients
from cluckwork.identity.clients import CLIENT_ID, Client, Description
from cluckwork.oauth.callbacks import check_callback
from cluckwork.oauth.fetching import Fetcher, Withdrawn

SECRET_METHODS = ["client_secret_basic", "client_secret_post"]
DOCUMENT_METHODS = ["private_key_jwt", "none"]
MAX_APP_NAME_LENGTH = 60


class _Metadata(BaseModel):
    """Apps send many more fields, which the specifications tell us to ignore."""

    client_name: str | None = None
    redirect_uris: list[Annotated[str, AfterValidator(check_callback)]] = Field(
        min_length=1, max_length=20
    )

    def name(self) -> str:
        # Short, so that a name cannot push the consent page's own words out of sight.
        name = " ".join(clean_text(self.client_name or "").split())[:MAX_APP_NAME_LENGTH]
        return name or "Unnamed app"


class Registration(_Metadata):
    token_endpoint_auth_method: (
        Literal["none", "client_secret_basic", "client_secret_post"] | None
    ) = None

    def auth_method(self) -> str:
        return self.token_endpoint_auth_method or "client_secret_basic"

    def description(self) -> Description:
        # Apps often register one way of sending their secret and then use the other.
        methods = ["none"] if self.auth_method() == "none" else SECRET_METHODS
        return Description(self.name(), self.redirect_uris, methods)


class _Document(_Metadata):
    client_id: str
    client_secret: None = None  # Anyone can read the document.
    token_endpoint_auth_method: Literal["none", "private_key_jwt"] = "none"
    token_endpoint_auth_methods_supported: list[str] = []
    jwks: dict[str, Any] | None = None
    jwks_uri: str | None = Field(None, pattern=r"^[!-~]{1,500}$")

    def description(self) -> Description:
        listed = {self.token_endpoint_auth_method, *self.token_endpoint_auth_methods_supported}
        methods = [method for method in DOCUMENT_METHODS if method in listed]
        keys = json.dumps(self.jwks) if self.jwks else None
        return Description(self.name(), self.redirect_uris, methods, keys, self.jwks_uri)


M = TypeVar("M", bound=_Metadata)


def parse(model: type[M], text: bytes) -> M:
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        about_callbacks = error.errors()[0]["loc"][:1] == ("redirect_uris",)
        problem = invalid_input(error.errors()).text
        raise Invalid(
            "invalid_redirect_uri" if about_callbacks else "invalid_client_metadata",
            msg("The app's description of itself is wrong. {problem}", problem=problem),
        ) from None


def document_host(client_id: str) -> str | None:
    return urlsplit(client_id).netloc if client_id.startswith("https://") else None


async def introduced_client(runtime: Runtime, fetcher: Fetcher, client_id: str) -> Client | None:
    """For consent, where someone has signed in: only they can make us fetch a new URL."""
    known = await clients.find(runtime.db, client_id)
    if not client_id.startswith("https://"):
        return known
    if not runtime.client_documents:
        return None
    _check_url(client_id)
    try:
        text = await fetcher.get(client_id)
    except Refusal as refusal:
        # Some sites turn away servers in data centres, now and then or for good.
        if known is None or isinstance(refusal, Withdrawn):
            raise
        return known
    return await _described(runtime, client_id, text, known)


async def known_client(runtime: Runtime, fetcher: Fetcher, client_id: str) -> Client | None:
    known = await clients.find(runtime.db, client_id)
    if known is None or not (document_host(client_id) and runtime.client_documents):
        return known
    try:
        return await _described(runtime, client_id, await fetcher.get(client_id), known)
    except Refusal:
        return known  # An outage at the app's site must not disconnect its users.


def _check_url(url: str) -> None:
    segments = unquote(url.partition("?")[0]).split("/")[3:]
    if not CLIENT_ID.fullmatch(url) or "#" in url or not any(segments) or {".", ".."} & {*segments}:
        raise Invalid(
            "invalid_client",
            msg("An app's id must be a URL with a path, and with no dot segment or fragment."),
        )


async def _described(runtime: Runtime, url: str, text: bytes, known: Client | None) -> Client:
    document = parse(_Document, text)
    if document.client_id != url:
        raise Invalid("invalid_client", msg("The document at the app's id describes another app."))
    current = Client(url, document.description())
    if current != known:
        await clients.remember(runtime.db, current)
    return current
