"""Bearer tokens, for `/v1/cases` and `/mcp`."""

from fastapi import HTTPException, Request

from wellworn.model.base import now
from wellworn.store.database import Database
from wellworn.store.tokens import Grant
from wellworn.usecases.app.tokens import authenticate, count_request

REFUSED = (
    "The token is missing, unknown or revoked, or the App is suspended there. "
    "Send `Authorization: Bearer TOKEN`, with a token from `wellworn token create`."
)


def admit(database: Database, request: Request) -> Grant:
    """Each use counts against the token's rate, and raises TooManyRequests beyond it."""
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and (grant := authenticate(database, secret.strip())):
        count_request(database, grant, now())
        return grant
    raise HTTPException(401, REFUSED, {"WWW-Authenticate": "Bearer"})
