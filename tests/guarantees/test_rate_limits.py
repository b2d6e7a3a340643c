from dataclasses import replace

from tests.support.process import free_port, running
from tests.support.programs import fetched
from tests.support.server import serving


async def statuses(clients):
    return [(await client.request("GET", "/farm")).status_code for client in clients]


async def test_servers_share_a_limit_through_redis_and_keep_their_own_without_it(
    farm, database_url
):
    port = free_port()
    redis = (fetched("redis-server", "8") / "redis-server", "--bind", "127.0.0.1", "--save", "")
    settings = {"rate_limit": "4/day", "rate_limit_url": f"redis://127.0.0.1:{port}"}
    async with serving(database_url, **settings) as one, serving(database_url, **settings) as two:

        def at_both(client):
            return [replace(client, server=one), replace(client, server=two)]

        for _ in ("at first", "after Redis comes back"):
            user = await farm.client("sales")
            async with running(*redis, "--port", str(port), port=port):
                assert await statuses(at_both(user) * 3) == [200] * 4 + [429] * 2
            assert await statuses(at_both(user) * 5) == [200] * 8 + [429] * 2
