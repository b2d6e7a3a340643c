"""An app's own web site on loopback, to which the browser returns after consent."""

import queue
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.support.browser import sign_in
from tests.support.farm import PASSWORD


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.visits.put(self)
        self.send_response(302 if self.server.onward else 200)
        self.send_header("Location", self.server.onward or "")
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<link rel=icon href=data:,><h1>Back in the app</h1>")

    def log_message(self, *_):
        pass


@contextmanager
def app_site(onward=None, tls=None):
    """`onward` is where it redirects to in its turn. `visits` holds what it was asked."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as site:
        if tls:
            site.socket = tls.wrap_socket(site.socket, server_side=True)
        site.onward, site.visits = onward, queue.SimpleQueue()
        site.url = f"{'https' if tls else 'http'}://127.0.0.1:{site.server_port}"
        threading.Thread(target=site.serve_forever, args=[0.01]).start()
        try:
            yield site
        finally:
            site.shutdown()


async def approve(page, url, email, tick=()):
    """Sign in and approve as a person would. Returns what the browser took back to the app."""
    await page.goto(url)
    await sign_in(page, email)
    for label in tick:
        await page.get_by_label(label).check()
    await page.get_by_label("Your password").fill(PASSWORD)
    await page.get_by_label("Your password").press("Enter")
    await page.get_by_text("Back in the app").wait_for()
    return dict(parse_qsl(urlsplit(page.url).query))


async def disconnect(page):
    await page.goto("/settings/apps")
    await page.get_by_role("button", name="Disconnect").click()
    await page.get_by_text("No app is connected").wait_for()
