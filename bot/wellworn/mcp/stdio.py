"""MCP over stdin and stdout. While it serves, the SDK sends anything else that is printed to stderr."""

import threading
from collections.abc import Callable
from functools import cache

import anyio
from mcp.server.stdio import stdio_server

from wellworn.mcp.server import server_for
from wellworn.model.base import now
from wellworn.recall.query import Asker, unnamed_session
from wellworn.usecases.opening import OpenClone
from wellworn.usecases.workspace import Workspace


def serve_stdio(open_clone: Callable[[], OpenClone], session: str | None, agent: str | None) -> None:
    """Serves until the client closes stdin.

    The clone is opened on the first call. Agents also start their servers outside any repository, where a tool's
    error says why there is nothing, and an exit would only show as a failed connection.
    """
    connection = Asker(session or unnamed_session(), agent, now())
    opened, turn = cache(open_clone), threading.Lock()

    def workspace(needs_patterns: bool) -> Workspace:
        with turn:
            clone = opened()
        return clone.workspace(needs_patterns)

    server = server_for(workspace, lambda client: Asker(connection.session, agent or client, connection.connected))

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)
