"""Requests to GitHub's REST API, with a timeout, paging, and errors that people can act on."""

import base64
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from wellworn.forge.errors import AccessError, GitHubError, RateLimitError, UnavailableError

PUBLIC_API = "https://api.github.com"
API_VERSION = "2022-11-28"
"""The next one, 2026-03-10, has no `merge_commit_sha`."""
TIMEOUT_SECONDS = 30.0
PAGE_SIZE = 100
ATTEMPTS = 3
LONGEST_WAIT_SECONDS = 90
TOO_FAST = ("rate limit", "was submitted too quickly")
"""A secondary rate limit may come with no header, and the one on creating things as a failed validation."""
Answer = TypeVar("Answer", bound=BaseModel)


class Api:
    """`auth` is a token, or one of githubkit's strategies.

    A `patient` client waits out a short rate limit and repeats a failed read. A job queue does that by itself.
    A write that got no answer is never repeated, since it may have happened.
    """

    def __init__(
        self,
        auth: Any,
        url: str = PUBLIC_API,
        *,
        patient: bool = False,
        timeout: float = TIMEOUT_SECONDS,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        from githubkit import GitHub

        self.url, self.patient, self.sleep = url.rstrip("/"), patient, sleep
        self._client: Any = GitHub(
            auth,
            base_url=self.url,
            user_agent="wellworn",
            timeout=timeout,
            ssl_verify=_certificates(),
            auto_retry=False,
            http_cache=False,
        )

    def request(self, method: str, path: str, body: Any = None, **query: Any) -> Any:
        """The answer's JSON. The caller escapes `path`."""
        return self._json(self._send(method, path, body, query))

    def find(self, path: str, *also: int, **query: Any) -> Any:
        """None if there is no such thing: on a 404, or on a status in `also`."""
        try:
            return self.request("GET", path, **query)
        except GitHubError as error:
            if error.status in (404, *also):
                return None
            raise

    def pages(self, path: str, key: str | None = None, **query: Any) -> Iterator[Any]:
        """Every item of a list, fetched as it is needed. `key` names the list if the answer is an object."""
        page, more = 1, True
        while more:
            # Counting pages, and not following the link, keeps the token on this host.
            response = self._send("GET", path, None, {**query, "per_page": PAGE_SIZE, "page": page})
            answer = self._json(response)
            items = answer.get(key) if key and isinstance(answer, dict) else answer
            if not isinstance(items, list):
                raise UnavailableError(f"GitHub's answer to GET {path} is not a list.")
            yield from items
            page, more = page + 1, bool(items) and "next" in response.links

    def _send(self, method: str, path: str, body: Any, query: Mapping[str, Any]) -> httpx.Response:
        for attempt in range(ATTEMPTS - 1 if self.patient else 0):
            try:
                return self._send_once(method, path, body, query)
            except RateLimitError as error:
                if error.retry_after > LONGEST_WAIT_SECONDS:
                    raise
                self.sleep(error.retry_after)
            except UnavailableError:
                if method != "GET":
                    raise
                self.sleep(2**attempt)
        return self._send_once(method, path, body, query)

    def _send_once(self, method: str, path: str, body: Any, query: Mapping[str, Any]) -> httpx.Response:
        from githubkit.exception import RateLimitExceeded, RequestError, RequestFailed

        headers = {"X-GitHub-Api-Version": API_VERSION}
        try:
            answer = self._client.request(method, path.lstrip("/"), params=query or None, json=body, headers=headers)
        except RequestError as error:
            # A failure to get an installation's token arrives inside the request that needed it.
            cause = error.exc if isinstance(error.exc, RequestError) else error
            if isinstance(cause, RateLimitExceeded):
                raise RateLimitError(max(cause.retry_after.total_seconds(), 1)) from None
            if isinstance(cause, RequestFailed):
                raise _refusal(method, path, cause.response.raw_response) from None
            why = "it took too long" if isinstance(cause.exc, httpx.TimeoutException) else type(cause.exc).__name__
            raise UnavailableError(f"No answer came from GitHub at {self.url} ({why}).") from None
        response: httpx.Response = answer.raw_response
        return response

    def _json(self, response: httpx.Response) -> Any:
        try:
            return response.json() if response.content else None
        except ValueError:
            raise UnavailableError(f"{self.url} did not answer with JSON. Is it GitHub's API?") from None


def parse(model: type[Answer], value: Any) -> Answer:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"])) or "content"
        raise UnavailableError(f"GitHub's answer is not a {model.__name__}: its {field} is wrong or missing.") from None


def site_of(api_url: str) -> str:
    """github.com and ghe.com have their API on a subdomain. GitHub Enterprise Server has it under /api/v3."""
    if api_url.endswith("/api/v3"):
        return api_url.removesuffix("/api/v3")
    return api_url.replace("://api.", "://", 1)


def header_for_git(token: str) -> str:
    return "Authorization: Basic " + base64.b64encode(f"x-access-token:{token}".encode()).decode()


def _refusal(method: str, path: str, response: httpx.Response) -> GitHubError:
    status, said = response.status_code, _words(response)
    if status == 429 or (status in (403, 422) and any(words in said.lower() for words in TOO_FAST)):
        return RateLimitError(60)
    if status >= 500:
        return UnavailableError(f"GitHub failed with {status} on {method} {path}. Try again.", status, said)
    if status == 401:
        return AccessError(f"GitHub does not accept the token ({said}). It may have expired.", status, said)
    if status == 403 or (status == 404 and method != "GET"):
        needs = "read access" if method == "GET" else "write access"
        advice = f"The token needs {needs} to the repository's contents and pull requests."
        return AccessError(f"GitHub refused {method} {path} ({said}). {advice}", status, said)
    return GitHubError(f"GitHub refused {method} {path} with {status}: {said}", status, said)


def _words(response: httpx.Response) -> str:
    try:
        answer = response.json()
        details = [e.get("message") or e.get("code") if isinstance(e, dict) else e for e in answer.get("errors") or ()]
        return ": ".join(map(str, filter(None, [answer.get("message"), *details])))[:500]
    except (ValueError, AttributeError, TypeError):
        return response.reason_phrase


@cache
def _certificates() -> ssl.SSLContext:
    """githubkit makes a client for each request, and loading these is most of what that costs."""
    return httpx.create_ssl_context()
