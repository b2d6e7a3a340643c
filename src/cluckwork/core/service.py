"""Decorators that make a public service: it takes the caller's context and owns a transaction.

@writes
async def void(tx: Tx, payment_id: UUID, data: WithReason) -> Payment: ...

payment = await void(ctx, payment_id, data)
"""

from collections.abc import Awaitable, Callable, Coroutine
from functools import cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar, get_type_hints

from pydantic import TypeAdapter
from pydantic_core import to_json

from cluckwork.core.context import Context
from cluckwork.core.idempotency import Claim
from cluckwork.core.transaction import Tx, transaction
from cluckwork.db.database import KEYED_READ, READ, REPORT, WRITE, Mode

P = ParamSpec("P")
R = TypeVar("R")
Work: TypeAlias = Callable[Concatenate[Tx, P], Awaitable[R]]
Service: TypeAlias = Callable[Concatenate[Context, P], Coroutine[Any, Any, R]]


def reads(work: Work[P, R], mode: Mode = READ) -> Service[P, R]:
    @wraps(work)
    async def service(ctx: Context, /, *args: P.args, **kwargs: P.kwargs) -> R:
        async with transaction(ctx, mode) as tx:
            return await work(tx, *args, **kwargs)

    return service


def reads_by_key(work: Work[P, R]) -> Service[P, R]:
    """A read that follows the same index on a farm of any size, so Postgres may keep its plan."""
    return reads(work, KEYED_READ)


def reports(work: Work[P, R]) -> Service[P, R]:
    """A read that adds up many rows, and so gets a smaller share of the connections."""
    return reads(work, REPORT)


def writes(
    work: Work[P, R], *, operation: str = "", returns: Any = None, mode: Mode = WRITE
) -> Service[P, R]:
    """Add idempotency and dry runs, as `ctx.attempt` asks. Generic code names what it returns."""
    operation = operation or f"{work.__module__.rpartition('.')[2]}.{work.__name__}"

    @cache
    def stored_result() -> TypeAdapter[R]:
        result_type = returns or get_type_hints(work)["return"]
        return TypeAdapter(result_type)

    @wraps(work)
    async def service(ctx: Context, /, *args: P.args, **kwargs: P.kwargs) -> R:
        async with transaction(ctx, mode) as tx:
            if ctx.attempt.key is None:
                return await work(tx, *args, **kwargs)
            claim = Claim(tx, operation, ctx.attempt.key)
            if earlier := await claim.earlier_result([args, kwargs]):
                ctx.attempt.replayed = True
                return stored_result().validate_json(earlier)
            result = await work(tx, *args, **kwargs)
            await claim.keep(to_json(result))
            return result

    return service
