"""Sends a person's cases to their team's App, and takes them back."""

import ipaddress
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

import httpx
from pydantic import TypeAdapter

from wellworn.errors import InputError, WellwornError
from wellworn.model.hashes import digest
from wellworn.safety.redact import redact_case
from wellworn.sources.casefile import case_to_json
from wellworn.store import cases, marks
from wellworn.store.damage import read_mark
from wellworn.usecases.workspace import Workspace

TOKEN_VARIABLE = "WELLWORN_TOKEN"
BATCH_BYTES = 2 * 1024 * 1024
BATCH_CASES = 500
MAX_CASE_BYTES = 24 * 1024 * 1024
TIMEOUT_SECONDS = 120
MARK = "pushed "
EVERYTHING = "all"


@dataclass(frozen=True)
class Team:
    """The App's address comes from the person, never from the repository, which could send the token elsewhere."""

    url: str
    token: str = field(repr=False)

    @classmethod
    def at(cls, url: str, token: str) -> Self:
        try:
            address = httpx.URL(url.strip())
        except httpx.InvalidURL:
            address = httpx.URL()
        safe = address.scheme == "https" or (address.scheme == "http" and _is_loopback(address.host))
        if not safe or not address.host or address.userinfo:
            raise InputError("Give the App's address as https://HOST. Plain http would expose the token and the cases.")
        return cls(str(address).rstrip("/"), token.strip())

    def call(self, method: str, *answer: str, **request: Any) -> list[Any]:
        """Returns these fields of the answer."""
        if not (self.token.isascii() and self.token.isidentifier()):
            raise InputError(f"Set {TOKEN_VARIABLE} to the token that `wellworn token create` gave the App's operator.")
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        try:
            reply = httpx.request(method, f"{self.url}/v1/cases", headers=headers, timeout=TIMEOUT_SECONDS, **request)
        except httpx.HTTPError as error:
            raise WellwornError(f"Cannot reach {self.url}: {error}") from None
        with suppress(ValueError, KeyError, TypeError):
            if reply.is_success:
                return [reply.json()[name] for name in answer]
            failure = InputError if reply.is_client_error and reply.status_code != 429 else WellwornError
            raise failure(f"{self.url} answered {reply.status_code}: {reply.json()['detail']}")
        raise WellwornError(f"{self.url} answered {reply.status_code}, and not as a wellworn server does.")


@dataclass(frozen=True)
class Pushed:
    cases: list[str]
    repository: str | None = None
    actor: str | None = None


def push(workspace: Workspace, team: Team, *, resend: bool = False, dry_run: bool = False) -> Pushed:
    """Each batch is noted once the App has it, so a push that is cut off carries on where it stopped."""
    mark = MARK + digest(team.url)
    sent = read_mark(workspace.store, mark, read_sent) or {}
    new = {}
    for case in cases.load(workspace.store, history=False):
        if case.unverified:  # It may be anyone's, and the App would take it for the sender's.
            continue
        text = json.dumps(case_to_json(redact_case(case).but(actor=None)))
        if len(text) > MAX_CASE_BYTES:
            workspace.progress.warn(f"Case {case.id} is over {MAX_CASE_BYTES // 1024**2} MB, and is not sent.")
        elif resend or sent.get(case.id) != digest(text):
            new[case.id] = text
    repository = actor = None
    for batch in () if dry_run else _batches(new):
        body = f'{{"repository": {json.dumps(workspace.name)}, "cases": [{",".join(batch.values())}]}}'
        repository, actor = team.call("POST", "repository", "actor", content=body)
        sent |= {case_id: digest(text) for case_id, text in batch.items()}
        marks.put(workspace.store, mark, json.dumps(sent))
    return Pushed(list(new), repository, actor)


def read_sent(kept: str) -> dict[str, str]:
    """A hash of each case as it was sent, by its id."""
    return TypeAdapter(dict[str, str]).validate_json(kept)


def forget_on_server(team: Team, case_or_session: str) -> int:
    wanted = {"all": "true"} if case_or_session == EVERYTHING else {"id": case_or_session}
    return int(team.call("DELETE", "forgotten", params=wanted)[0])


def _batches(texts: Mapping[str, str]) -> Iterator[dict[str, str]]:
    batch: dict[str, str] = {}
    size = 0
    for case_id, text in texts.items():
        if batch and (size + len(text) > BATCH_BYTES or len(batch) == BATCH_CASES):
            yield batch
            batch, size = {}, 0
        batch[case_id] = text
        size += len(text)
    if batch:
        yield batch


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
