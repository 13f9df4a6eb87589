"""`POST /v1/cases` and `DELETE /v1/cases`. The token decides the repository and the actor."""

from functools import partial
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Depends, Query, Request

from wellworn.errors import InputError
from wellworn.server.access import admit
from wellworn.server.bodies import chunks_of, refuse_if_declared_too_large
from wellworn.server.queue import Queue
from wellworn.store.database import Database
from wellworn.store.tokens import Grant
from wellworn.usecases.app.cases import Received, forget_received, job_of, receive_cases

PUSHES_AT_ONCE = 2


def cases_routes(database: Database, queue: Queue) -> APIRouter:
    router = APIRouter(prefix="/v1/cases")
    admitted = Depends(partial(admit, database))
    # Redacting holds the interpreter's lock, so many pushes at once would keep webhooks waiting.
    turns = CapacityLimiter(PUSHES_AT_ONCE)

    def detect_again(grant: Grant) -> None:
        if job := job_of(database, grant.repository):
            queue.ask(job)

    @router.post("")
    async def receive(request: Request, grant: Annotated[Grant, admitted]) -> Received:
        refuse_if_declared_too_large(request)
        body = b"".join([chunk async for chunk in chunks_of(request)])
        received = await to_thread.run_sync(receive_cases, database, grant, body, limiter=turns)
        await to_thread.run_sync(detect_again, grant)
        return received

    @router.delete("")
    def forget(
        grant: Annotated[Grant, admitted],
        case_or_session: Annotated[str | None, Query(alias="id")] = None,
        everything: Annotated[bool, Query(alias="all")] = False,
    ) -> dict[str, int]:
        if everything == (case_or_session is not None):
            raise InputError("Give either id=CASE_OR_SESSION or all=true.")
        forgotten = forget_received(database, grant, case_or_session)
        detect_again(grant)
        return {"forgotten": forgotten}

    return router
