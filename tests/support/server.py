"""The real app on a loopback port. It shares the tests' process, so they can move its clock."""

import asyncio
import socket
import sys
from contextlib import asynccontextmanager, nullcontext, redirect_stderr
from dataclasses import dataclass

import httpx2
import uvicorn
from fastapi import FastAPI

from cluckwork.app import create_app
from cluckwork.db.database import Database
from cluckwork.http.connections import ImpatientProtocol
from cluckwork.http.telemetry import configure_logging
from cluckwork.jobs import queue
from cluckwork.settings import Settings


@dataclass
class Server:
    url: str
    app: FastAPI
    db: Database
    http: httpx2.AsyncClient

    async def run_jobs(self, *schedules, waiting_too=False):
        """No job runs here until this is called. It first enqueues the named schedules.

        `waiting_too` brings forward what is delayed or waiting for its next attempt.
        """
        for name in schedules:
            await queue.enqueue_scheduled(self.db, name)
        if waiting_too:
            async with self.db.across_farms() as postgres:
                await postgres.execute("UPDATE pgqueuer SET execute_after = now()")
        await queue.run_due(self.db)


class _Uvicorn(uvicorn.Server):
    def __init__(self, config):
        super().__init__(config)
        self.listening = asyncio.Event()

    def capture_signals(self):
        return nullcontext()

    async def startup(self, sockets=None):
        try:
            await super().startup(sockets)
        finally:
            self.listening.set()


@asynccontextmanager
async def listening(make_app, **options):
    """Serve the ASGI app that `make_app(url)` returns, and yield the URL and the app."""
    with socket.socket(proto=socket.IPPROTO_TCP) as listener:
        listener.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        app = make_app(url)
        options |= {"timeout_keep_alive": 600, "timeout_graceful_shutdown": 2}
        config = uvicorn.Config(app, http=ImpatientProtocol, log_config=None, ws="none", **options)
        server = _Uvicorn(config)
        running = asyncio.create_task(server.serve([listener]))
        await server.listening.wait()
        try:
            yield url, app
        finally:
            server.should_exit = True
            await running


@asynccontextmanager
async def serving(database_url, **settings):
    def make_app(url):
        usual = {"public_url": url, "rate_limit": "1000000/minute", "automatic_backups": False}
        return create_app(Settings(database_url=database_url, **usual | settings), run_jobs=False)

    # Not to the stream of a test that captures output, which is closed when that test ends.
    with redirect_stderr(sys.__stderr__):
        configure_logging("warning")
    async with (
        listening(make_app) as (url, app),
        httpx2.AsyncClient(base_url=url, timeout=60, trust_env=False) as http,
    ):
        yield Server(url, app, app.state.runtime.db, http)
