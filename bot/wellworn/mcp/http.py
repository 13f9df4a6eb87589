"""MCP over Streamable HTTP. Each request stands alone, so any machine can answer it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from anyio import to_thread
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

from wellworn.mcp.server import MAX_CLIENT_NAME, server_for
from wellworn.model.base import digest
from wellworn.recall.query import UNNAMED, Asker
from wellworn.text.markdown import one_line
from wellworn.usecases.app.tokens import TooManyRequests
from wellworn.usecases.workspace import Workspace

# The token guards the endpoint under any host name. No web page has a reason to call it, so no origin is allowed.
SECURITY = TransportSecuritySettings(validate_host=False)

# It would tell of a start and a stop at every request.
logging.getLogger(StreamableHTTPSessionManager.__module__).setLevel(logging.WARNING)


@dataclass(frozen=True)
class McpApp:
    """An ASGI app that needs no lifespan: `app.add_route("/mcp", McpApp(workspace_of))`."""

    workspace_of: Callable[[str], Workspace | None]
    """The workspace of a bearer token. It may raise TooManyRequests."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        admitted = await to_thread.run_sync(self._admit, headers)
        if isinstance(admitted, Response):
            return await admitted(scope, receive, send)
        # The server is made for this one request and holds only its token's workspace, so it can reach no other.
        server = server_for(lambda _: admitted, lambda client: _asker(admitted, client or _user_agent(headers)))
        transport = StreamableHTTPSessionManager(server, json_response=True, stateless=True, security_settings=SECURITY)
        async with transport.run():
            return await transport.handle_request(scope, receive, send)

    def _admit(self, headers: Headers) -> Workspace | Response:
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        try:
            workspace = self.workspace_of(secret.strip()) if scheme.lower() == "bearer" else None
        except TooManyRequests as error:
            return JSONResponse({"detail": str(error)}, 429, {"Retry-After": str(error.seconds)})
        detail = "Send `Authorization: Bearer TOKEN`, with a token from `wellworn token create`."
        return workspace or JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})


def _asker(workspace: Workspace, agent: str | None) -> Asker:
    """There is no connection to tell sessions apart by, so one person's day stands in for a session with no name."""
    return Asker(f"{UNNAMED}{digest(workspace.actor, workspace.clock().date().isoformat())}", agent)


def _user_agent(headers: Headers) -> str | None:
    """Older clients give their name only when they connect."""
    return one_line(headers.get("user-agent", "").partition("/")[0][:MAX_CLIENT_NAME]) or None
