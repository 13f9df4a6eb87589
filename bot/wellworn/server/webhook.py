"""`POST /webhook`: checks the signature, stores the job, and only then answers."""

import hmac
import time
from tempfile import SpooledTemporaryFile

import structlog
from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, HTTPException, Request, Response

from wellworn.errors import InputError
from wellworn.server.bodies import chunks_of, refuse_if_declared_too_large
from wellworn.server.events import EVENTS, jobs_for
from wellworn.server.metrics import Metrics
from wellworn.server.queue import Queue
from wellworn.store.database import StoreError

IN_MEMORY_BYTES = 512 * 1024
THREADS = 5
log = structlog.get_logger(__name__)


def webhook_routes(secret: str, queue: Queue, metrics: Metrics) -> APIRouter:
    router = APIRouter()
    # Threads of their own, since the shared ones may all be waiting for the store.
    threads = CapacityLimiter(THREADS)

    @router.post("/webhook")
    async def webhook(request: Request) -> Response:
        started, status = time.perf_counter(), 500
        event = request.headers.get("x-github-event", "")
        try:
            body = await _signed_body(request, secret)
            status = await to_thread.run_sync(_accept, queue, event, body, limiter=threads)
            return Response(status_code=status)
        except HTTPException as refusal:
            status = refusal.status_code
            raise
        finally:
            name = event if event in EVENTS else "other"
            metrics.count_webhook(name, status, time.perf_counter() - started)
            log.info("webhook", kind=name, status=status, delivery=request.headers.get("x-github-delivery", "")[:64])

    return router


async def _signed_body(request: Request, secret: str) -> bytes:
    refuse_if_declared_too_large(request)
    signature = request.headers.get("x-hub-signature-256", "")
    if not signature.startswith("sha256="):
        raise HTTPException(401, "X-Hub-Signature-256 is required.")
    mac = hmac.new(secret.encode(), digestmod="sha256")
    # Anyone can send a body, so a large one stays out of memory until its signature is known to be good.
    with SpooledTemporaryFile(IN_MEMORY_BYTES) as body:
        async for chunk in chunks_of(request):
            mac.update(chunk)
            body.write(chunk)
        if not hmac.compare_digest(signature.encode(), f"sha256={mac.hexdigest()}".encode()):
            raise HTTPException(401, "The signature does not match WELLWORN_WEBHOOK_SECRET.")
        body.seek(0)
        return body.read()


def _accept(queue: Queue, event: str, body: bytes) -> int:
    if not event:
        raise HTTPException(400, "X-GitHub-Event is required.")
    try:
        jobs = jobs_for(event, body)
        for job in jobs:
            queue.ask(job)
    except InputError as error:
        raise HTTPException(400, str(error)) from None
    except StoreError as error:
        log.error("job not stored", error=str(error))
        raise HTTPException(503, "The job could not be stored. The next reconcile will catch up.") from None
    return 202 if jobs else 204
