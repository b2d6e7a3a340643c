"""Closing connections whose client has gone quiet, which uvicorn does only between requests."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

PATIENCE_SECONDS = 25.0
# A request must bring this much in each such period: slower than any real upload.
LEAST_BYTES = 2048


class ImpatientProtocol(HttpToolsProtocol):
    """Looks at each connection once in a period, so a stalled one ends within two."""

    _received = 0
    _mid_request = True  # A new connection owes us a request.
    _fresh = False  # Whether the request began during this period.
    _unsent = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._timer = self.loop.call_later(PATIENCE_SECONDS, self._look)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._received += len(data)
        super().data_received(data)

    def on_message_begin(self) -> None:
        self._mid_request = self._fresh = True
        super().on_message_begin()

    def on_message_complete(self) -> None:
        self._mid_request = False
        super().on_message_complete()

    def _look(self) -> None:
        answering = self.cycle is not None and not self.cycle.response_complete
        # Bytes that begin no request, such as blank lines, cancel uvicorn's own timer.
        idle = not answering and self.timeout_keep_alive_task is None
        unsent = self.transport.get_write_buffer_size()
        waiting_on_client = self._mid_request or (idle and not unsent)
        excused = self._fresh or self.flow.read_paused  # Reading pauses while we are behind.
        stopped_sending = waiting_on_client and not excused and self._received < LEAST_BYTES
        stopped_reading = unsent > 0 and unsent == self._unsent and not self._fresh
        if stopped_sending or stopped_reading:
            self.transport.abort()
            return
        self._received, self._fresh, self._unsent = 0, False, unsent
        self._timer = self.loop.call_later(PATIENCE_SECONDS, self._look)

    def resume_writing(self) -> None:
        self._unsent = 0
        super().resume_writing()
