"""Probes and metrics. These need no farm."""

import secrets

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST

from cluckwork.core.errors import Unauthenticated
from cluckwork.core.messages import msg
from cluckwork.db.database import DatabaseUnavailable
from cluckwork.http import problems
from cluckwork.http.runtime import runtime_of
from cluckwork.http.telemetry import metrics_text


def probes(metrics_token: str | None) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.get("/healthz")
    async def healthz() -> dict[str, str]:
        return {"status": "ok"}

    @router.get("/readyz", response_model=None)
    async def readyz(request: Request) -> dict[str, str] | Response:
        try:
            await runtime_of(request).db.look_up("SELECT 1")
        except DatabaseUnavailable:
            return problems.refused(problems.database_unavailable())
        return {"status": "ready"}

    async def metrics(request: Request) -> Response:
        given = request.headers.get("authorization", "")
        if not secrets.compare_digest(given.encode(), f"Bearer {metrics_token}".encode()):
            refusal = Unauthenticated("invalid_token", msg("Send the metrics token as a bearer."))
            return problems.refused(refusal, "Bearer")
        return Response(metrics_text(), media_type=CONTENT_TYPE_LATEST)

    if metrics_token:
        router.get("/metrics")(metrics)
    return router
