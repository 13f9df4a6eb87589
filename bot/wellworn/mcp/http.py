"""MCP over Streamable HTTP. Each request stands alone, so any machine can answer it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from anyio import to_thread
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from wellworn.mcp.server import MAX_CLIENT_NAME, server_for
from wellworn.model.hashes import digest
from wellworn.recall.query import UNNAMED, Asker
from wellworn.text.markdown import one_line
from wellworn.usecases.workspace import Workspace

# The token guards the endpoint under any host name. No web page has a reason to call it, so no origin is allowed.
SECURITY = TransportSecuritySettings(validate_host=False)

# It would tell of a start and a stop at every request.
logging.getLogger(StreamableHTTPSessionManager.__module__).setLevel(logging.WARNING)


@dataclass(frozen=True)
class McpApp:
    """An ASGI app that needs no lifespan: `app.add_route("/mcp", McpApp(admit))`."""

    admit: Callable[[Request], Workspace]
    """The workspace of the request's token. Its refusals are for the app around this one to answer."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        admitted = await to_thread.run_sync(self.admit, request)
        # The server is made for this one request and holds only its token's workspace, so it can reach no other.
        server = server_for(lambda _: admitted, lambda client: _asker(admitted, client or _user_agent(request.headers)))
        transport = StreamableHTTPSessionManager(server, json_response=True, stateless=True, security_settings=SECURITY)
        async with transport.run():
            await transport.handle_request(scope, receive, send)


def _asker(workspace: Workspace, agent: str | None) -> Asker:
    """There is no connection to tell sessions apart by, so one person's day stands in for a session with no name."""
    return Asker(f"{UNNAMED}{digest(workspace.actor, workspace.clock().date().isoformat())}", agent)


def _user_agent(headers: Headers) -> str | None:
    """Older clients give their name only when they connect."""
    return one_line(headers.get("user-agent", "").partition("/")[0][:MAX_CLIENT_NAME]) or None
