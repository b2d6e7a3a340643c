"""What every REST route shares: the bearer check, the context, and refusals as problems."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Query, Request, Response, params
from fastapi.dependencies.utils import get_flat_params
from fastapi.exceptions import RequestValidationError

from cluckwork.core.access import MissingScope
from cluckwork.core.context import Context, IdempotencyKey
from cluckwork.core.errors import Invalid, Refusal, Unauthenticated
from cluckwork.core.inputs import invalid_input, unknown_names
from cluckwork.core.messages import msg
from cluckwork.db.database import DatabaseUnavailable
from cluckwork.http import problems
from cluckwork.http.bearer import admit
from cluckwork.http.bodies import BoundedRequest
from cluckwork.http.lazy_route import LazyRoute


class RestRoute(LazyRoute):
    request_class = BoundedRequest

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()
        parameters = [
            field.validation_alias or field.alias
            for field in get_flat_params(self.dependant)
            if not isinstance(field.field_info, params.Path | params.Header)
        ]

        async def handle(plain: Request) -> Response:
            request = self.request_class(plain.scope, plain.receive)
            try:
                await admit(request, "api")  # Before a stranger's body is read.
                if unknown := request.query_params.keys() - parameters:
                    problem = unknown_names(unknown, parameters)
                    raise Invalid("invalid_input", msg("Query: {problem}.", problem=problem))
                if self.body_field:
                    await self.read_body(request)
                response = await handler(request)
            except RequestValidationError as error:
                located = [
                    {**each, "loc": each["loc"][1:] or each["loc"]} for each in error.errors()
                ]
                return _refused(request, invalid_input(located))
            except DatabaseUnavailable:
                return _refused(request, problems.database_unavailable())
            except Refusal as refusal:
                return _refused(request, refusal)
            return _marked(response, request.state.ctx)

        return handle

    async def read_body(self, request: Request) -> None:
        """Read it here, because FastAPI would turn our refusals into a bare 400."""
        if await request.body():
            if "json" not in request.headers.get("content-type", ""):
                raise Invalid(
                    "invalid_json", msg("Send the body as `Content-Type: application/json`.")
                )
            await request.json()


def rest_router(
    tag: str, *declarations: Any, route_class: type[RestRoute] = RestRoute
) -> APIRouter:
    return APIRouter(
        prefix="/api/v1", tags=[tag], dependencies=declarations, route_class=route_class
    )


def _refused(request: Request, refusal: Refusal) -> Response:
    request.state.refusal = refusal.code
    if isinstance(refusal, MissingScope):
        challenge = f'Bearer error="insufficient_scope", scope="{refusal.scope.name}"'
        return problems.refused(refusal, challenge)
    return problems.refused(refusal, "Bearer" if isinstance(refusal, Unauthenticated) else None)


def _marked(response: Response, ctx: Context) -> Response:
    if ctx.attempt.replayed:
        response.headers["Idempotent-Replayed"] = "true"
    if ctx.attempt.dry_run:
        response.headers["Dry-Run"] = "true"
        if response.status_code == 201:
            response.status_code = 200
    return response


async def _context(request: Request) -> Context:
    ctx: Context = request.state.ctx
    return ctx


async def _write_context(
    request: Request,
    idempotency_key: Annotated[
        IdempotencyKey | None, Header(description="Repeat it on a retry to write only once.")
    ] = None,
    dry_run: Annotated[bool, Query(description="Run the write and roll it back.")] = False,
) -> Context:
    ctx: Context = request.state.ctx.attempting(idempotency_key, dry_run)
    request.state.ctx = ctx
    return ctx


Ctx = Annotated[Context, Depends(_context)]
WriteCtx = Annotated[Context, Depends(_write_context)]
