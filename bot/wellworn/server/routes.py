"""Everything that the server answers."""

import structlog
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse

from wellworn.errors import InputError, WellwornError
from wellworn.mcp.http import McpApp
from wellworn.server.access import admit
from wellworn.server.cases import cases_routes
from wellworn.server.health import health_routes
from wellworn.server.metrics import Metrics
from wellworn.server.queue import Queue
from wellworn.server.webhook import webhook_routes
from wellworn.store.database import Database
from wellworn.usecases.app.tokens import TooManyRequests, workspace_for

log = structlog.get_logger(__name__)


def build_api(database: Database, queue: Queue, webhook_secret: str) -> FastAPI:
    api = FastAPI(openapi_url=None, exception_handlers={WellwornError: _explain})
    metrics = Metrics(database, queue)
    api.include_router(webhook_routes(webhook_secret, queue, metrics))
    api.include_router(health_routes(database, queue, metrics))
    api.include_router(cases_routes(database, queue))
    mcp = McpApp(lambda request: workspace_for(database, admit(database, request)))
    api.router.add_route("/mcp", mcp)  # type: ignore[arg-type]  # It takes an ASGI app too.
    return api


async def _explain(_request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, TooManyRequests):
        return JSONResponse({"detail": str(error)}, 429, {"Retry-After": str(error.seconds)})
    if isinstance(error, InputError):
        return JSONResponse({"detail": str(error).encode(errors="replace").decode()}, 400)
    log.error("request failed", error=str(error))
    return JSONResponse({"detail": "The server cannot do this now. Its logs say why."}, 503)
