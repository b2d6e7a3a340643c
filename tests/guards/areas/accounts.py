from cluckwork.identity import second_factor, totp
from cluckwork.identity.authentication import authenticate
from tests.support.browser import code_for

PAGES = {
    "/search": "OMSW.",
    "/settings/(users.*|apps/switch)": "O....",
    "/settings(/password|/language|/two-step.*|/assistant|/tokens.*|/apps.*)?": "OMSWR",
    "/offline|/sign-out|/oauth/authorize": "OMSWR",
}
PAGE_RECORDS = {"/settings/users": ["user"]}
PUBLIC = {
    *("/sign-in", "/sign-in/code", "/sign-in/forgot", "/sign-in/reset"),
    *("/manifest.webmanifest", "/service-worker.js"),
    *("/oauth/register", "/oauth/token", "/oauth/revoke"),
    "/.well-known/oauth-authorization-server",
    *(f"/.well-known/oauth-protected-resource{end}" for end in ("", "/mcp", "/mcp/", "/api/v1")),
}
NOT_EXPORTED = dict.fromkeys(
    ("users", "tokens", "connections", "oauth_grants"), "It is access, not books."
)


async def fill_site(farm, markup):
    ctx = await authenticate(farm.server.db, (await farm.client("sales")).token, "api")
    secret = totp.new_secret()
    await second_factor.turn_on(ctx, secret, code_for(secret))
