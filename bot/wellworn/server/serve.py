"""`wellworn serve`: the HTTP server, and by default a worker beside it."""

import signal
import socket
from contextlib import closing, nullcontext

import structlog
import uvicorn

from wellworn.errors import WellwornError
from wellworn.server.connections import TimedConnection
from wellworn.server.logs import start_logging
from wellworn.server.settings import AppSettings
from wellworn.server.sidecar import sidecar
from wellworn.store.database import Database

GRACE_SECONDS = 5
log = structlog.get_logger(__name__)


def serve(settings: AppSettings, host: str, port: int, *, with_worker: bool) -> None:
    from wellworn.server.queue import Queue
    from wellworn.server.routes import build_api

    start_logging([settings.webhook_secret.get_secret_value()])
    listener = listen(host, port)
    database = Database()
    queue = Queue(database, settings.fold_seconds)
    api = build_api(database, queue, settings.webhook_secret.get_secret_value())
    config = uvicorn.Config(
        api,
        http=TimedConnection,
        ws="none",
        log_config=None,
        access_log=False,  # It would hold whatever a client puts in a URL. Each webhook is logged by its handler.
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    server = uvicorn.Server(config)
    # uvicorn raises the signal again once it has stopped, which by default would end the process before the worker.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, server.handle_exit)
    with closing(database), closing(queue), sidecar(settings, database) if with_worker else nullcontext():
        log.info("listening", host=host, port=listener.getsockname()[1], github=settings.github_url)
        server.run([listener])


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise WellwornError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
