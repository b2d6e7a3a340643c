"""A farm of a test's own, and clients that reach it through REST and MCP as one of its users."""

import json
import secrets
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from cluckwork.core.access import SCOPES
from cluckwork.identity import farms, tokens, users
from cluckwork.oversight.farm import NewFarm, open_farm
from tests.support.server import Server

PASSWORD = "correct horse battery"


class Refused(Exception):
    """A call that was turned down. `status` is the HTTP status, and None for a tool error."""

    def __init__(self, code, message, status=None, body=None):
        super().__init__(f"{code}: {message}")
        self.code, self.message, self.status, self.body = code, message, status, body


async def refusal(call):
    """The refusal that awaiting `call` must end in."""
    try:
        result = await call
    except Refused as refused:
        return refused
    raise AssertionError(f"Expected a refusal, got {result}")


@dataclass
class Client:
    """`get`, `post`, `patch`, `delete` and `tool` return the reply's data or raise `Refused`."""

    server: Server
    token: str
    email: str
    user_id: UUID

    @property
    def headers(self):
        return {"Authorization": f"Bearer {self.token}"}

    async def request(self, method, path, headers=None, **options):
        headers = self.headers | (headers or {})
        return await self.server.http.request(method, f"/api/v1{path}", headers=headers, **options)

    async def get(self, path, **params):
        return _data(await self.request("GET", path, params=params))

    async def post(self, path, **body):
        return _data(await self.request("POST", path, json=body))

    async def patch(self, path, **body):
        return _data(await self.request("PATCH", path, json=body))

    async def delete(self, path):
        return _data(await self.request("DELETE", path))

    async def rpc(self, method, params=None, headers=None):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}
        headers = self.headers | {"MCP-Protocol-Version": "2025-11-25"} | (headers or {})
        return await self.server.http.post("/mcp", json=message, headers=headers)

    async def tool(self, tool, /, **arguments):
        """Call `cluckwork_<tool>`. A tool error's text is JSON with `code` and `message`."""
        call = {"name": f"cluckwork_{tool}", "arguments": arguments}
        response = await self.rpc("tools/call", call)
        reply = response.json()
        if "result" not in reply:
            error = reply.get("error") or {"code": reply["code"], "message": reply["detail"]}
            raise Refused(error["code"], error["message"], response.status_code, error)
        if reply["result"].get("isError"):
            error = json.loads(reply["result"]["content"][0]["text"])
            raise Refused(error["code"], error["message"], None, error)
        return reply["result"]["structuredContent"]

    async def write(self, tool, /, **arguments):
        """Call a write tool, under a fresh idempotency key unless one is given."""
        return await self.tool(tool, **{"idempotency_key": secrets.token_hex(8)} | arguments)


def _data(response):
    if response.is_error:
        problem = response.json()
        raise Refused(problem["code"], problem["detail"], response.status_code, problem)
    return response.json() if response.content else None


class Farm:
    """`ctx` calls services as the operator. `owner` is a client with every scope."""

    @classmethod
    async def open(cls, server, currency="USD", timezone="UTC", **fields):
        farm = cls()
        farm.server, farm.code = server, f"t{secrets.token_hex(6)}"
        email = f"owner@{farm.code}.example"
        fields = {"name": "Test Farm", "owner": email, "password": PASSWORD} | fields
        opened = await open_farm(
            server.db, NewFarm(code=farm.code, currency=currency, timezone=timezone, **fields)
        )
        farm.ctx = await farms.operate(server.db, farm.code)
        farm.owner = await farm.token_for(opened.user.id)
        return farm

    async def client(self, role, scopes=tuple(SCOPES)):
        """A new user in the role, whose password is `PASSWORD`."""
        email = f"{role}-{secrets.token_hex(3)}@{self.code}.example"
        new = users.NewUser(email=email, role=role, name=role.title(), password=PASSWORD)
        return await self.token_for((await users.create(self.ctx, new)).user.id, scopes)

    async def token_for(self, user_id, scopes=tuple(SCOPES)):
        issued = await tokens.create(self.ctx, tokens.NewToken(user=user_id, scopes=list(scopes)))
        email = next(user.email for user in await users.list_all(self.ctx) if user.id == user_id)
        return Client(self.server, issued.secret, email, user_id)

    def day(self, days_from_today=0):
        return (self.ctx.farm.today() + timedelta(days=days_from_today)).isoformat()
