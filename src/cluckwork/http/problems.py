"""Refusals as HTTP statuses and RFC 9457 problems."""

from collections.abc import Mapping
from http import HTTPStatus

from pydantic_core import to_json
from starlette.responses import Response

from cluckwork.core import errors
from cluckwork.core.messages import msg

MEDIA_TYPE = "application/problem+json"

_STATUS: dict[type[errors.Refusal], int] = {
    errors.Unauthenticated: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.TooLarge: 413,
    errors.Invalid: 422,
    errors.RateLimited: 429,
    errors.Unavailable: 503,
}


def database_unavailable() -> errors.Unavailable:
    return errors.Unavailable(
        "unavailable",
        msg(
            "The database is down or busy. Retry shortly; for a write, with the same idempotency "
            "key, since it may or may not have been stored."
        ),
        retry_after_seconds=2,
    )


def our_fault(request_id: str) -> str:
    return f"Something went wrong on our side. The request id is {request_id}."


def status_of(refusal: errors.Refusal) -> int:
    return next(status for kind, status in _STATUS.items() if isinstance(refusal, kind))


def retry_header(refusal: errors.Refusal) -> dict[str, str]:
    wait = refusal.details.get("retry_after_seconds")
    return {"Retry-After": str(wait)} if wait else {}


def refused(refusal: errors.Refusal, challenge: str | None = None) -> Response:
    headers = ({"WWW-Authenticate": challenge} if challenge else {}) | retry_header(refusal)
    return problem(status_of(refusal), refusal.code, refusal.message, refusal.details, headers)


def problem(
    status: int,
    code: str,
    detail: str,
    extra: Mapping[str, object] | None = None,
    headers: Mapping[str, str] | None = None,
) -> Response:
    title = HTTPStatus(status).phrase
    body = {"type": "about:blank", "title": title, "status": status, "code": code, "detail": detail}
    return Response(to_json({**(extra or {}), **body}), status, headers, MEDIA_TYPE)
