"""The one way to handle a form, or a list's filters.

    @form_page(router, "/things/new", ADMIN_ONLY, FARM_MANAGE)
    async def add_thing(form: RequestForm) -> Response:
        if form.sent:
            with form.keeping_refusal():
                thing = await things.create(form.write_ctx, form.read(NewThing))
                return done(f"/things/{thing.id}")
        return form.show("thing/form.html")

Fields are named after the service's own input model, which is all that validates them.
"""

import secrets
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Request, Response
from pydantic import ValidationError
from starlette.datastructures import ImmutableMultiDict

from cluckwork.core.access import FARM_READ, Policy, Scope
from cluckwork.core.context import Context, IdempotencyKey
from cluckwork.core.errors import Conflict, Refusal
from cluckwork.core.inputs import Input, Partial
from cluckwork.core.messages import msg
from cluckwork.core.money import Money
from cluckwork.http.access import role, scope
from cluckwork.web import formats, unsent, wording
from cluckwork.web.rendering import done as done
from cluckwork.web.rendering import render
from cluckwork.web.typed_numbers import Typed, for_model
from cluckwork.web.validation import InvalidForm

Model = TypeVar("Model", bound=Input)
Found = TypeVar("Found")
Endpoint = TypeVar("Endpoint", bound=Callable[..., Awaitable[Response]])


class _Sending(Input):
    form_key: IdempotencyKey | None = None
    allow_unusual: bool = False
    allow_duplicate: bool = False


class _NotSentAgain(Conflict):
    def __init__(self) -> None:
        super().__init__(
            "not_sent",
            msg("You were signed out, so this was not saved. Check it, then send it again."),
        )


class Form:
    """A `restored` one was sent before a sign-in. It is shown as a refused form is."""

    def __init__(
        self, request: Request, fields: ImmutableMultiDict[str, Any], restored: bool = False
    ) -> None:
        self.request = request
        self.ctx: Context = request.state.ctx
        self.sent = restored or request.method == "POST"
        self.fields = fields
        self.typed: dict[str, str] = {name: _tidy(value) for name, value in fields.items()}
        self.refusal: Refusal | None = None
        self.key = secrets.token_urlsafe(16)  # For the next sending.
        self.decimal_mark = formats.decimal_mark(self.ctx.farm)
        self.restored = restored
        if restored:
            self.ctx = self.ctx.attempting(dry_run=True)  # It came with a GET.
            self.key = self.typed.get("form_key", self.key)
            self.refusal = _NotSentAgain()

    @property
    def write_ctx(self) -> Context:
        """The context to write with: sending the same form again replays the first result."""
        if self.restored:
            raise _NotSentAgain
        sending = self.read(_Sending)
        return self.ctx.attempting(
            sending.form_key,
            holds_unusual=not sending.allow_unusual,
            holds_duplicates=not sending.allow_duplicate,
        )

    def prefill(self, **values: Any) -> None:
        if not self.sent:
            self.typed = {name: self.as_typed(value) for name, value in values.items()} | self.typed

    def as_typed(self, value: object) -> str:
        match value:
            case None | False:
                return Typed()
            case True:
                return Typed("true")
            case Money(amount=amount):
                return Typed(amount.replace(".", self.decimal_mark))
            case float() | Decimal():
                return Typed(f"{Decimal(str(value)):f}".replace(".", self.decimal_mark))
        return Typed(value)

    def rows(self, *names: str) -> list[dict[str, str]]:
        """Fields that repeat, as a row for each repeat that is not blank."""
        columns = [map(_tidy, self.fields.getlist(name)) for name in names]
        rows = zip(*columns, strict=False)
        return [dict(zip(names, row, strict=True)) for row in rows if any(row)]

    def filled(self, typed: dict[str, str]) -> dict[str, str]:
        """The fields that are not blank."""
        return {name: text for name, text in typed.items() if text}

    def values(self, model: type[Input]) -> dict[str, Any]:
        """A blank clears a field of a patch, and is otherwise left out.

        So is a field that still equals its hidden `<name>_was`. `a.b` is the field `b` of `a`.
        """
        values: dict[str, Any] = dict.fromkeys(self.typed) if issubclass(model, Partial) else {}
        nested: dict[str, dict[str, str]] = defaultdict(dict)
        for name, text in self.filled(self.typed).items():
            outer, _, inner = name.partition(".")
            (nested[outer] if inner else values)[inner or outer] = text
        kept = {name for name, text in self.typed.items() if text == self.typed.get(f"{name}_was")}
        wanted = model.model_fields.keys() - kept
        given = {name: value for name, value in (values | nested).items() if name in wanted}
        return for_model(self.ctx.farm, model, given)

    def read(self, model: type[Model], /, **given: Any) -> Model:
        return model.model_validate(self.values(model) | for_model(self.ctx.farm, model, given))

    @contextmanager
    def keeping_refusal(self) -> Iterator[None]:
        """End the block at a refusal, which `show` then puts beside what was typed."""
        try:
            yield
        except ValidationError as error:
            self._refuse(InvalidForm(error.errors()))
        except Refusal as refusal:
            self._refuse(refusal)

    def _refuse(self, refusal: Refusal) -> None:
        if not self.restored:  # That it was not saved matters more than what else is wrong.
            self.refusal = refusal

    async def find(
        self, service: Callable[[Context, Model], Awaitable[Found]], query: type[Model], **more: Any
    ) -> Found | None:
        """Run a list's service with these fields as its filters. None if they were refused."""
        with self.keeping_refusal():
            return await service(self.ctx, self.read(query, **more))
        return None

    def problem(self, name: str) -> str | None:
        problems = self.refusal.problems if isinstance(self.refusal, InvalidForm) else {}
        return wording.worded(self.ctx.farm, problems[name]) if name in problems else None

    def show(self, template: str, /, **values: Any) -> Response:
        response = render(self.request, template, self.refusal, form=self, **values)
        if self.restored:
            response.status_code = 200
        return response


def _tidy(value: object) -> str:
    text = value if isinstance(value, str) else ""
    return Typed(text.replace("\r\n", "\n").replace("\x00", "").strip())  # Postgres stores no NUL.


async def _form(request: Request) -> Form:
    if fields := unsent.waiting_for(request):
        return Form(request, fields, restored=True)
    return Form(request, await request.form() if request.method == "POST" else request.query_params)


RequestForm = Annotated[Form, Depends(_form)]


def form_page(
    router: APIRouter, path: str, policy: Policy, write_scope: Scope, name: str = ""
) -> Callable[[Endpoint], Endpoint]:
    """Show a form and take it at one path, both only for those who may send it."""

    def add(endpoint: Endpoint) -> Endpoint:
        does = name or endpoint.__name__
        showing, taking = [role(policy), scope(FARM_READ)], [role(policy), scope(write_scope)]
        router.get(path, name=f"{does}_page", dependencies=showing)(endpoint)
        router.post(path, name=f"{does}_form", dependencies=taking)(endpoint)
        return endpoint

    return add
