"""Signing in, users, tokens, connected apps and uploads: the writes that are not bookkeeping."""

import base64
import hashlib
import re
import secrets
from urllib.parse import parse_qs, urlencode, urlsplit

import httpx2

from benchmarks.client import Request
from benchmarks.sections.wide.tour import API, Tour, route_label
from benchmarks.sheets import new_customers

_CALLBACK = "http://127.0.0.1/callback"  # Never visited: the code is read from the redirect.


def sign_in(tour: Tour) -> None:
    tour.http("GET", "/sign-in")
    tour.form("/sign-in", email=tour.book.email, password=tour.book.password)
    tour.http("GET", "/settings/password")  # For the new session's CSRF token.


def manage(tour: Tour) -> None:
    """It leaves another user signed in."""
    _connect_an_app(tour)
    _upload(tour)
    email, password = _add_a_user(tour)
    tour.form(
        "/settings/tokens/new", label="A script", scopes="farm:read", password=tour.book.password
    )
    tour.form("/settings/tokens/{id}/revoke", tour.newest("token"))
    # Another user changes their password, since that would end the owner's token.
    tour.form("/sign-out")
    tour.http("GET", "/sign-in")
    tour.form("/sign-in", email=email, password=password)
    tour.http("GET", "/settings/password")
    new = {"new_password": tour.book.password, "repeated_password": tour.book.password}
    tour.form("/settings/password", password=password, **new)


def _add_a_user(tour: Tour) -> tuple[str, str]:
    """Their email, and the password that the last step shows."""
    email = f"{secrets.token_hex(4)}@staff.example"
    tour.form("/settings/users/new", email=email, role="sales", password=tour.book.password)
    user = tour.newest("user")
    for step, fields in {
        "role": {"role": "worker"},
        "flocks": {},
        "disable": {},
        "enable": {},
        "reset-password": {},
    }.items():
        path = f"/settings/users/{{id}}/{step}"
        tour.http("GET", path, user)
        page = tour.form(path, user, password=tour.book.password, **fields)
    return email, re.search(r"\b(\w{5}-){3}\w{5}\b", page.body.decode())[0]


def _connect_an_app(tour: Tour) -> None:
    description = {"redirect_uris": [_CALLBACK], "token_endpoint_auth_method": "none"}
    registered = tour.http("POST", "/oauth/register", client_name="An app", **description)
    app = {"client_id": registered.data["client_id"], "redirect_uri": _CALLBACK}
    verifier = secrets.token_urlsafe(32)
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"=")
    asked = app | {
        "response_type": "code",
        "code_challenge": challenge,
        "code_challenge_method": "S256",
    }
    tour.http("GET", "/oauth/authorize", **asked)
    consent = {"decision": "approve", "scope": "farm:read", "password": tour.book.password}
    approved = tour.form("/oauth/authorize", None, f"?{urlencode(asked)}", **consent)
    (code,) = parse_qs(urlsplit(approved.headers["Location"]).query)["code"]
    grant = {"grant_type": "authorization_code", "code": code, "code_verifier": verifier}
    tokens = tour.form("/oauth/token", **app, **grant).data
    tour.form("/oauth/revoke", token=tokens["access_token"], **app)
    tour.form("/settings/apps/{app_id}/disconnect", tour.newest("connection"))
    tour.form("/settings/apps/switch", on="true")


def _upload(tour: Tour) -> None:
    csv = {"Content-Type": "text/csv"}
    request = Request("POST", f"{API}/imports/customers", csv, new_customers())
    tour.send(route_label("POST", f"{API}/imports/{{kind}}"), request, "100 customers")

    fields = {"kind": "customers", "action": "import"} | tour.form_secrets()
    files = {"file": ("customers.csv", new_customers())}
    encoded = httpx2.Request("POST", tour.client.url, data=fields, files=files)
    headers = {"Content-Type": encoded.headers["Content-Type"]}
    request = Request("POST", "/settings/import", headers, encoded.read())
    tour.send(route_label("POST", request.path), request, "100 customers")
    tour.form("/settings/export", data_set="balances", format="csv")
