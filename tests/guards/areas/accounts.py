PAGES = {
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
