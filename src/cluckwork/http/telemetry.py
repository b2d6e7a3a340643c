"""One log line and one measurement for each request, with no secret or free text in either."""

import logging
import os
import secrets
import sys
import time
import traceback

import structlog
from prometheus_client import REGISTRY, CollectorRegistry, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from pydantic_core import to_json
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cluckwork.http.problems import our_fault, problem

log = structlog.get_logger()

_SECONDS = Histogram(
    "cluckwork_request_seconds",
    "Time to answer, by route or tool and by HTTP status.",
    ["operation", "status"],
    buckets=(0.002, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10),
)


def configure_logging(level: str) -> None:
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper("iso"),
            structlog.processors.JSONRenderer(lambda event, **_: to_json(event).decode()),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    logging.basicConfig(level=logging.WARNING, handlers=[_LibraryLines()])
    # The SDK's own lines quote what callers sent.
    logging.getLogger("mcp").setLevel(logging.CRITICAL)


class _LibraryLines(logging.Handler):
    """Libraries' warnings in our format, less the values and exceptions, which can quote input."""

    def emit(self, record: logging.LogRecord) -> None:
        lines = str(record.msg).strip().splitlines() or [""]
        log.log(record.levelno, "library", logger=record.name, message=lines[0])
        if record.exc_info and record.exc_info[1]:
            log_failure(record.exc_info[1])


def log_failure(error: BaseException, request_id: str | None = None) -> None:
    # An exception's message can quote a row, so only its type and place are logged.
    frames = traceback.extract_tb(error.__traceback__)
    log.error(
        "failure",
        request_id=request_id,
        error=type(error).__name__,
        frames=[f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames[-12:]],
    )


def metrics_text() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    all_workers = CollectorRegistry()
    MultiProcessCollector(all_workers)  # type: ignore[no-untyped-call]
    return generate_latest(all_workers)


class Telemetry:
    """Also the last stop for an unexpected exception, which becomes a 500 problem."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), 0
        state = scope.setdefault("state", {})
        request_id = state["request_id"] = secrets.token_hex(8)

        async def send_tagged(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id.encode())]
            await send(message)

        try:
            await self._app(scope, receive, send_tagged)
        except ClientDisconnect:
            status = 499
        except Exception as error:
            log_failure(error, request_id)
            if not status:  # Otherwise the server drops the unfinished reply's connection.
                detail = our_fault(request_id)
                await problem(500, "internal_error", detail)(scope, receive, send_tagged)
        seconds = time.perf_counter() - started
        # A name from the code, never the URL, which can hold a search or an OAuth code.
        operation = state.get("operation") or getattr(scope.get("route"), "name", "other")
        _SECONDS.labels(operation, status).observe(seconds)
        ctx = state.get("ctx")
        log.info(
            "request",
            request_id=request_id,
            operation=operation,
            status=status,
            refusal=state.get("refusal"),
            ms=round(seconds * 1000, 2),
            farm=ctx and ctx.farm.code,
            user_id=ctx and ctx.caller.user_id,
        )
        return None
