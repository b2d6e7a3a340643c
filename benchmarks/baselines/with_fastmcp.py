"""Baseline: FastMCP."""

from fastmcp import FastMCP
from fastmcp.server.auth import AccessToken, TokenVerifier

from benchmarks.baselines.callers import authenticate
from benchmarks.baselines.tools import TOOLS


class LiveTokens(TokenVerifier):
    async def verify_token(self, token: str) -> AccessToken | None:
        caller = await authenticate(token, "mcp")
        return caller and AccessToken(
            token=token, client_id=caller.name, scopes=caller.scopes, claims={"caller": caller}
        )


server = FastMCP("baseline", auth=LiveTokens())
for tool in TOOLS:
    server.tool(tool)
app = server.http_app(json_response=True, stateless_http=True)
