"""Closes the connection of a client that stalls, so that stalled ones cannot use up the server's sockets."""

import asyncio
from collections.abc import Callable

from uvicorn.protocols.http.h11_impl import H11Protocol

from wellworn.server import bodies

HEADER_SECONDS = 30


class TimedConnection(H11Protocol):
    """A request's headers are due a fixed time after the connection opened, or after the last answer.

    uvicorn's own timer starts only after an answer, and any one byte cancels it.
    """

    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._after(HEADER_SECONDS, self._expect_headers)

    def on_response_complete(self) -> None:
        self._after(HEADER_SECONDS, self._expect_headers)
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        super().connection_lost(exc)

    def _after(self, seconds: float, check: Callable[[], None]) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self.loop.call_later(seconds, check)

    def _expect_headers(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.abort()
        else:
            # A route that reads through `bodies` answers 408 before then. The MCP library would wait for ever.
            self._after(bodies.MAX_SECONDS, self._expect_body)

    def _expect_body(self) -> None:
        if self.cycle.more_body:
            self.transport.abort()
