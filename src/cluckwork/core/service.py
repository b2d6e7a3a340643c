"""Decorators that make a public service: it takes the caller's context and owns a transaction.

@writes("payment.void")
async def void(tx: Tx, payment_id: UUID, data: WithReason) -> Payment: ...

payment = await void(ctx, payment_id, data)
"""

from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar, get_type_hints

from pydantic_core import from_json, to_json

from cluckwork.core.context import Context
from cluckwork.core.idempotency import Claim
from cluckwork.core.stored import revive
from cluckwork.core.transaction import Tx, transaction
from cluckwork.db.database import KEYED_READ, READ, REPORT, WRITE, Mode

P = ParamSpec("P")
R = TypeVar("R")
Work: TypeAlias = Callable[Concatenate[Tx, P], Awaitable[R]]
Service: TypeAlias = Callable[Concatenate[Context, P], Coroutine[Any, Any, R]]

_OPERATIONS: dict[str, str] = {}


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
    operation: str, *, returns: Any = None, mode: Mode = WRITE
) -> Callable[[Work[P, R]], Service[P, R]]:
    """Add idempotency and dry runs, as `ctx.attempt` asks. Generic code names what it returns.

    `operation` is stored with each idempotency key, so it is unique and never changes.
    """

    def decorate(work: Work[P, R]) -> Service[P, R]:
        source = f"{work.__module__}.{work.__qualname__}"
        if _OPERATIONS.setdefault(operation, source) != source:
            raise TypeError(f"{_OPERATIONS[operation]} is already the operation {operation}.")

        @wraps(work)
        async def service(ctx: Context, /, *args: P.args, **kwargs: P.kwargs) -> R:
            async with transaction(ctx, mode) as tx:
                if ctx.attempt.key is None:
                    return await work(tx, *args, **kwargs)
                claim = Claim(tx, operation, ctx.attempt.key)
                if earlier := await claim.earlier_result(args, kwargs):
                    ctx.attempt.replayed = True
                    replay: R = revive(
                        returns or get_type_hints(work)["return"], from_json(earlier)
                    )
                    return replay
                result = await work(tx, *args, **kwargs)
                await claim.keep(to_json(result))
                return result

        return service

    return decorate
