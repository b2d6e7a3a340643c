"""Baseline: the MCP SDK's decorators."""

from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.mcpserver import MCPServer

from benchmarks.baselines.callers import authenticate
from benchmarks.baselines.tools import TOOLS


class LiveTokens:
    async def verify_token(self, token: str) -> AccessToken | None:
        caller = await authenticate(token, "mcp")
        return caller and AccessToken(
            token=token, client_id=caller.name, scopes=caller.scopes, claims={"caller": caller}
        )


auth = AuthSettings(issuer_url="http://127.0.0.1", resource_server_url=None)
server = MCPServer("baseline", token_verifier=LiveTokens(), auth=auth, log_level="WARNING")
for tool in TOOLS:
    server.tool()(tool)
app = server.streamable_http_app(json_response=True, stateless_http=True)
