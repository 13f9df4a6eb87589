"""Tokens for a server: each is one person's, for one repository."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import datetime

from wellworn.errors import InputError, WellwornError
from wellworn.model.base import now
from wellworn.model.settings import Settings
from wellworn.store import installations, marks, tokens
from wellworn.store.database import Database, Store
from wellworn.store.tokens import Grant
from wellworn.usecases.app.sharing import check_grant
from wellworn.usecases.default_branch.copies import keep_only
from wellworn.usecases.workspace import Workspace

PREFIX = "wellworn_"
REQUESTS_PER_MINUTE = 300
LOGIN = re.compile(r"[A-Za-z0-9][\w.-]{0,99}", re.ASCII)
SETTINGS_MARK = "settings"


class TooManyRequests(WellwornError):
    def __init__(self, seconds: int) -> None:
        super().__init__(f"A token may make {REQUESTS_PER_MINUTE} requests a minute. Try again in {seconds} s.")
        self.seconds = seconds


@dataclass(frozen=True)
class NewToken:
    id: str
    repository: str
    actor: str
    token: str


def create_token(database: Database, repository: str, actor: str) -> NewToken:
    actor = actor.strip().removeprefix("@")
    if not LOGIN.fullmatch(actor):
        raise InputError(f"'{actor}' is no GitHub login. Name the person as GitHub does, such as dev-1.")
    installed = installations.named(database, repository.strip()) if repository.isprintable() else None
    if installed is None:
        raise InputError(
            f"This store has no installation on '{repository}'. Give OWNER/NAME of a repository that the App is "
            "installed on, and run this with the server's WELLWORN_DATABASE_URL."
        )
    token_id, secret = secrets.token_hex(4), PREFIX + secrets.token_hex(24)
    # Logins ignore letter case, and one person must never count as two actors.
    tokens.add(Store(database, installed.repository), token_id, _hash(secret), actor.lower(), now())
    return NewToken(token_id, installed.name, actor.lower(), secret)


def revoke_token(database: Database, token_id: str) -> Grant:
    for grant in tokens.every(database):
        if grant.id == token_id.strip().lower():
            tokens.remove(database, grant.id)
            return grant
    raise InputError("No token has that id. `wellworn token list` shows the ids.")


def authenticate(database: Database, secret: str) -> Grant | None:
    """None for a token that is unknown or revoked, or whose installation is suspended."""
    grant = tokens.find(database, _hash(secret))
    member = grant and installations.with_store_id(database, grant.repository)
    installation = member and installations.find(database, member.installation)
    return None if installation and installation.suspended else grant


def count_request(database: Database, grant: Grant, at: datetime) -> None:
    if tokens.count_use(database, grant.id, at.replace(second=0, microsecond=0)) > REQUESTS_PER_MINUTE:
        raise TooManyRequests(60 - at.second)


def workspace_for(database: Database, grant: Grant) -> Workspace:
    """It has no clone, so its settings are those that the App last read from the default branch."""
    store = Store(database, grant.repository)
    settings = Settings.model_validate_json(marks.get(store, SETTINGS_MARK) or "{}")
    keep_only(store, settings.proposals.skill_repository)
    if member := installations.with_store_id(database, grant.repository):
        check_grant(database, member)
    return Workspace(store, grant.name, settings=settings, actor=grant.actor)


def remember_settings(workspace: Workspace) -> None:
    marks.put(workspace.store, SETTINGS_MARK, workspace.settings.model_dump_json(exclude_defaults=True))


def _hash(secret: str) -> str:
    # A token is 192 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
