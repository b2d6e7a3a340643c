"""One's own language and second factor, and the page that a phone shows with no signal."""

from fastapi import Request, Response

from cluckwork.core.access import ANY_ROLE, FARM_READ
from cluckwork.core.messages import msg
from cluckwork.identity import second_factor, totp, users
from cluckwork.identity.form_keys import spend_key
from cluckwork.web.confirmations import confirmations
from cluckwork.web.detours import Next
from cluckwork.web.forms import RequestForm, done, form_page
from cluckwork.web.pages.records import reading
from cluckwork.web.pages.users import confirmed
from cluckwork.web.rendering import redirect, render
from cluckwork.web.routing import SECOND_FACTOR_SETUP_PATH, page_router

SECOND_FACTOR_PATH = "/settings/two-step"

router = page_router()

confirmations(second_factor_off=msg("Two-step sign-in is off."))


@router.get("/offline", dependencies=reading(ANY_ROLE))
async def offline_page(request: Request) -> Response:
    return render(request, "offline.html")


@form_page(router, "/settings/language", ANY_ROLE, FARM_READ)
async def choose_language(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            await users.set_own_language(form.write_ctx, form.read(users.LanguageChoice))
            return done("/settings")
    form.prefill(language=form.request.state.session.language)
    return form.show("account/language.html")


@form_page(router, SECOND_FACTOR_PATH, ANY_ROLE, FARM_READ)
async def manage_second_factor(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            ctx = await confirmed(form)
            if form.typed.get("action") == "turn_off":
                await second_factor.turn_off(ctx)
                return done(SECOND_FACTOR_PATH, "second_factor_off")
            codes = await second_factor.renew_recovery_codes(await spend_key(ctx))
            return form.show("account/recovery_codes.html", codes=codes, next="/settings")
    own = await users.own_row(form.ctx)
    codes_left = len(own["recovery_hashes"]) if own["totp_secret"] else None
    return form.show("account/second_factor.html", codes_left=codes_left)


@form_page(router, SECOND_FACTOR_SETUP_PATH, ANY_ROLE, FARM_READ)
async def add_second_factor(form: RequestForm, next: Next = "/") -> Response:
    own = await users.own_row(form.ctx)
    if own["totp_secret"]:
        return redirect(SECOND_FACTOR_PATH)
    # Only a form's own secret is kept: a link must not choose one for its reader.
    secret = form.typed.get("secret", "") if form.request.method == "POST" else ""
    if form.sent:
        with form.keeping_refusal():
            ctx = await spend_key(await confirmed(form))
            codes = await second_factor.turn_on(ctx, secret, form.typed.get("code", ""))
            return form.show("account/recovery_codes.html", codes=codes, next=next)
    secret = secret if totp.is_secret(secret) else totp.new_secret()
    uri = totp.setup_uri(secret, f"{own['email']} ({form.ctx.farm.code})")
    return form.show("account/second_factor_setup.html", secret=secret, uri=uri, qr=_qr_code(uri))


def _qr_code(text: str) -> str:
    import segno

    return str(segno.make(text).svg_inline(svgclass="qr", lineclass=None, omitsize=True))
