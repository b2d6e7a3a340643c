PAGES = {
    "/settings/(users.*|apps/switch)": "O....",
    "/settings(/password|/assistant|/tokens.*|/apps.*)?|/sign-out|/oauth/authorize": "OMSWR",
}
PAGE_RECORDS = {"/settings/users": ["user"]}
PUBLIC = {
    *("/sign-in", "/oauth/register", "/oauth/token", "/oauth/revoke"),
    "/.well-known/oauth-authorization-server",
    *(f"/.well-known/oauth-protected-resource{end}" for end in ("", "/mcp", "/mcp/", "/api/v1")),
}
NOT_EXPORTED = dict.fromkeys(
    ("users", "tokens", "connections", "oauth_grants"), "It is access, not books."
)
