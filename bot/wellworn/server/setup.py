"""`wellworn setup`: registers the App by GitHub's manifest flow, through the operator's browser."""

import hmac
import json
import os
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

from wellworn.errors import InputError, WellwornError
from wellworn.forge.api import site_of
from wellworn.forge.app import Credentials, convert_manifest
from wellworn.server.manifest import manifest
from wellworn.server.settings import plain_address

FLOW_SECONDS = 3600
"""GitHub's code expires after an hour."""
NO_SECRET = "GitHub gave it no webhook secret. Set one in its settings, and as WELLWORN_WEBHOOK_SECRET in the file. "


@dataclass(frozen=True)
class Registered:
    app_id: int
    path: Path
    install_url: str


def register(flow: "ManifestFlow", port: int, announce: Callable[[str], None]) -> Registered:
    """Announces a page on loopback, and waits until GitHub sends the browser back to it."""

    class Page(BaseHTTPRequestHandler):
        timeout = 30

        def do_GET(self) -> None:
            status, content = flow.answer(self.path, address)
            page = f'<!doctype html><meta charset="utf-8"><title>wellworn setup</title><body>{content}'.encode()
            self.send_response(status)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(page)))
            self.end_headers()
            self.wfile.write(page)
            flow.answered = flow.registered

        def log_message(self, *args: Any) -> None:
            """The URLs hold the code."""

    with ThreadingHTTPServer(("127.0.0.1", port), Page) as server:
        address, deadline = f"http://127.0.0.1:{server.server_port}", time.monotonic() + FLOW_SECONDS
        server.timeout = 0.1
        announce(f"{address}/?state={flow.state}")
        while flow.answered is None:
            if time.monotonic() > deadline:
                raise WellwornError("GitHub did not send the browser back within an hour. Run `wellworn setup` again.")
            server.handle_request()
    return flow.answered


class ManifestFlow:
    def __init__(
        self, server_url: str, github_url: str, organization: str | None, name: str | None, path: Path
    ) -> None:
        try:
            self.server_url = plain_address(server_url).removesuffix("/webhook")
            self.github_url = plain_address(github_url)
        except ValueError as error:
            raise InputError(f"Check the server's and GitHub's addresses: {error}.") from None
        # GitHub shows the key once, so the file must be known to be writable before the App exists.
        try:
            _create_private(path, "")
            path.unlink()
        except FileExistsError:
            raise InputError(f"{path} exists, and may hold an App's only key. Name another file.") from None
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from None
        self.organization, self.name, self.path = organization, name, path
        self.state = secrets.token_urlsafe(24)
        self.registered: Registered | None = None
        self.answered: Registered | None = None

    def answer(self, target: str, address: str) -> tuple[int, str]:
        query = {name: values[0] for name, values in parse_qs(urlsplit(target).query).items()}
        if not hmac.compare_digest(query.get("state", "").encode(), self.state.encode()):
            return 403, "<p>Open the whole address that <code>wellworn setup</code> printed."
        if "code" not in query:
            return 200, self._form(address)
        try:
            credentials = convert_manifest(self.github_url, query["code"])
        except WellwornError as error:
            return 502, f"<p>{escape(str(error))}<p>Reload this page to try again."
        _create_private(self.path, _env_file(credentials, self.github_url))
        self.registered = Registered(credentials.id, self.path, f"{credentials.html_url}/installations/new")
        link = f'<a href="{escape(self.registered.install_url)}">install it</a>'
        mend = "" if credentials.webhook_secret else NO_SECRET
        return 200, f"<p>The App is registered. {mend}Start the server, then {link}."

    def _form(self, address: str) -> str:
        owner = f"/organizations/{quote(self.organization, safe='')}" if self.organization else ""
        action = f"{site_of(self.github_url)}{owner}/settings/apps/new?state={self.state}"
        name = self.name or f"wellworn-{self.organization or secrets.token_hex(3)}"[:34]
        value = json.dumps(manifest(name, self.server_url, f"{address}/registered"))
        return (
            f'<form method="post" action="{escape(action)}">'
            f'<input type="hidden" name="manifest" value="{escape(value)}">'
            f"<p>GitHub will ask you to confirm an App that sends its webhooks to {escape(self.server_url)}."
            "<p><button>Register on GitHub</button></form>"
        )


def _env_file(credentials: Credentials, github_url: str) -> str:
    """One line for each value, in single quotes, which a shell, Compose and `--env-file` all read alike."""
    values = {
        "APP_ID": credentials.id,
        "GITHUB_URL": github_url,
        "WEBHOOK_SECRET": credentials.webhook_secret or "",
        "PRIVATE_KEY": "\\n".join(credentials.pem.splitlines()),
    }
    return "".join(f"WELLWORN_{name}='{value}'\n" for name, value in values.items())


def _create_private(path: Path, text: str) -> None:
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8") as file:
        file.write(text)
