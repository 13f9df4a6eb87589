"""Bearer tokens, for `/v1/cases` and `/mcp`."""

from dataclasses import dataclass

from fastapi import HTTPException, Request

from wellworn.model.base import now
from wellworn.store.database import Database
from wellworn.store.tokens import Grant
from wellworn.usecases.app.tokens import authenticate, count_request, workspace_for
from wellworn.usecases.workspace import Workspace

REFUSED = (
    "The token is missing, unknown or revoked, or the App is suspended there. "
    "Send `Authorization: Bearer TOKEN`, with a token from `wellworn token create`."
)


@dataclass(frozen=True)
class Access:
    """Each use counts against the token's rate, and raises TooManyRequests beyond it."""

    database: Database

    def admit(self, request: Request) -> Grant:
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and (grant := authenticate(self.database, secret.strip())):
            count_request(self.database, grant, now())
            return grant
        raise HTTPException(401, REFUSED, {"WWW-Authenticate": "Bearer"})

    def workspace(self, request: Request) -> Workspace:
        return workspace_for(self.database, self.admit(request))
