"""A route is built when it is first asked for, and others stay unbuilt."""

from fastapi import APIRouter, FastAPI
from httpx2 import ASGITransport, AsyncClient

from cluckwork.app import create_app
from cluckwork.http.lazy_route import LazyRoute
from cluckwork.settings import Settings


async def test_only_the_route_that_is_called_is_built():
    built = []

    class Counted(LazyRoute):
        def get_route_handler(self):
            built.append(self.path)
            return super().get_route_handler()

    router, app = APIRouter(route_class=Counted), FastAPI()
    for path in ("/hens/{id}/eggs", "/ducks/{id}", "/hens/{id}"):

        @router.get(path)
        async def show(id: int) -> int:
            return id

    app.router.routes += router.routes
    async with AsyncClient(transport=ASGITransport(app), base_url="http://farm") as client:
        assert [(await client.get("/hens/7")).json() for _ in range(2)] == [7, 7]
        assert (await client.post("/hens/7")).status_code == 405
        assert (await client.get("/hens/seven")).status_code == 422
    assert built == ["/hens/{id}"]


async def test_starting_the_app_looks_at_no_route(server):
    class Watched(LazyRoute):
        def get_route_handler(self):
            raise AssertionError("It was built.")

    app = create_app(Settings(database_url=server.db.url, public_url=server.url), run_jobs=False)
    app.router.routes.append(Watched("/hens", lambda: None))
    async with app.router.lifespan_context(app):
        assert await app.state.runtime.db.look_up("SELECT 1")
