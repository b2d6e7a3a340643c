"""The farm's users. Every change asks for the owner's password again."""

from collections.abc import Awaitable, Callable
from uuid import UUID

from fastapi import Response

from cluckwork.core.access import FARM_MANAGE, OWNER_ONLY, Role
from cluckwork.core.context import Context
from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import Input, Ref
from cluckwork.core.messages import msg
from cluckwork.identity import second_factor, sessions, users
from cluckwork.identity.form_keys import spend_key
from cluckwork.production.assignments import assign_flocks
from cluckwork.production.flocks import flocks
from cluckwork.web.choices import unarchived
from cluckwork.web.confirmations import confirmations
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.records import reading
from cluckwork.web.routing import SIGN_IN_PATH, page_router

PATH = "/settings/users"

router = page_router()

confirmations(
    own_role_changed=msg("Your role is changed. An owner can change it back."),
    own_user_disabled=msg("Your user is disabled, and you are signed out."),
)


class _Role(Input):
    role: Role


class _Rule(Input):
    required: bool


class _Flocks(Input):
    flocks: list[Ref]


async def confirmed(form: Form) -> Context:
    """The context to write with, once the caller has given their password."""
    ctx, password = form.write_ctx, str(form.fields.get("password", ""))
    await sessions.confirm_password(form.ctx, password, form.typed.get("code", ""))
    return ctx


@router.get(PATH, dependencies=reading(OWNER_ONLY))
async def users_page(form: RequestForm) -> Response:
    everyone, named = await users.list_all(form.ctx), await unarchived(form.ctx, flocks)
    required = await second_factor.is_required(form.ctx)
    return form.show("settings/users.html", users=everyone, flocks=named, required=required)


@form_page(router, f"{PATH}/two-step", OWNER_ONLY, FARM_MANAGE)
async def require_second_factor(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            rule = form.read(_Rule)
            await second_factor.set_required(await confirmed(form), rule.required)
            return done(PATH)
    form.prefill(required=await second_factor.is_required(form.ctx))
    return form.show("settings/require_second_factor.html")


@form_page(router, f"{PATH}/new", OWNER_ONLY, FARM_MANAGE)
async def create_user(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            data = form.read(users.NewUser, password=None)  # The one on the form is the owner's.
            made = await users.create(await spend_key(await confirmed(form)), data)
            return form.show("settings/first_password.html", made=made)
    return form.show("settings/user_form.html", change="new", user=None)


async def _edit(form: Form, id: UUID) -> None:
    # An email that was let in under older rules must not block a correction of the name.
    data = form.read(users.UserPatch, name=form.typed.get("name", ""))
    await users.update(await confirmed(form), id, data)


async def _set_role(form: Form, id: UUID) -> Response | None:
    role = form.read(_Role).role
    await users.set_role(await confirmed(form), id, role)
    stepped_down = id == form.ctx.caller.user_id and role != "owner"
    return done("/", "own_role_changed") if stepped_down else None


async def _assign_flocks(form: Form, id: UUID) -> None:
    chosen = form.read(_Flocks, flocks=form.fields.getlist("flocks"))
    await assign_flocks(await confirmed(form), id, chosen.flocks)


async def _disable(form: Form, id: UUID) -> Response | None:
    await users.set_disabled(await confirmed(form), id, True)
    return done(SIGN_IN_PATH, "own_user_disabled") if id == form.ctx.caller.user_id else None


async def _reset_second_factor(form: Form, id: UUID) -> None:
    await second_factor.reset(await confirmed(form), id)


async def _enable(form: Form, id: UUID) -> None:
    await users.set_disabled(await confirmed(form), id, False)


async def _reset_password(form: Form, id: UUID) -> Response:
    made = await users.reset_password(await spend_key(await confirmed(form)), id)
    return form.show("settings/first_password.html", made=made)


def _add_change(change: str, make: Callable[[Form, UUID], Awaitable[Response | None]]) -> None:
    name = f"user_{change.replace('-', '_')}"

    @form_page(router, f"{PATH}/{{id}}/{change}", OWNER_ONLY, FARM_MANAGE, name)
    async def change_user(form: RequestForm, id: UUID) -> Response:
        user = next((each for each in await users.list_all(form.ctx) if each.id == id), None)
        if user is None:
            raise NotFound(msg("user"))
        if form.sent:
            with form.keeping_refusal():
                return await make(form, id) or done(PATH)
        form.prefill(role=user.role, name=user.name, email=user.email)
        named = await unarchived(form.ctx, flocks)
        return form.show("settings/user_form.html", change=change, user=user, flocks=named)


_add_change("edit", _edit)
_add_change("reset-two-step", _reset_second_factor)
_add_change("role", _set_role)
_add_change("flocks", _assign_flocks)
_add_change("disable", _disable)
_add_change("enable", _enable)
_add_change("reset-password", _reset_password)
