"""A stateful fake GitHub that refuses what GitHub refuses.

`FakeGitHub.handle` turns an httpx request into a response, so it serves under respx and on loopback alike (see
`github_serving`). A subclass adds endpoints with `@route`, and other credentials by overriding `authenticate`.
"""

import base64
import json
import re
import subprocess
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import httpx

from tests.support.github_endpoints import REPO, Endpoints, route
from tests.support.github_state import FakeRepository, Refusal

__all__ = ["READ", "REPO", "TOKEN", "WRITE", "Access", "FakeGitHub", "route"]

TOKEN = "token-of-dev-0"
API_VERSION = "2022-11-28"
GIT_PATH = re.compile(r"/(?P<name>[^/]+/[^/]+?)(?:\.git)?(?P<rest>/(?:info/refs|git-upload-pack|git-receive-pack))")
WRITE = {"contents": "write", "issues": "write", "pull_requests": "write"}
READ = {"contents": "read", "pull_requests": "read"}


@dataclass
class Access:
    """What a token may do."""

    login: str
    permissions: dict = field(default_factory=lambda: dict(WRITE))
    repositories: set | None = None
    """The ids of those that it reaches. None is all."""


@dataclass
class Call:
    request: httpx.Request
    access: Access
    repository: FakeRepository | None
    body: dict

    @property
    def query(self):
        return self.request.url.params


@dataclass
class Fault:
    method: str
    path: str
    outcome: object
    after: bool
    times: int


class FakeGitHub(Endpoints):
    def __init__(self, root, site="https://github.test"):
        self.root, self.site = root, site
        self.repositories, self.old_names = {}, {}
        self.tokens = {TOKEN: Access("dev-0")}
        self.requests, self.faults = [], []
        self.page_size, self.tree_size = 100, 100_000
        self.time = datetime.now(UTC).replace(microsecond=0)
        self.lock = threading.RLock()
        # A subclass's routes come first, and an override keeps the route of the method that it overrides.
        marked = ((name, member) for kind in type(self).__mro__ for name, member in vars(kind).items())
        self.routes = [(*member.route, getattr(self, name)) for name, member in marked if hasattr(member, "route")]

    @property
    def url(self):
        """Of the API, placed as GitHub Enterprise Server places it."""
        return f"{self.site}/api/v3"

    def tick(self):
        self.time += timedelta(seconds=1)
        return self.time

    def add_repository(self, name, source, **details):
        """Hosts a copy of the git repository at `source`."""
        number = 1000 + len(self.repositories)
        path = self.root / f"{number}.git"
        subprocess.run(["git", "clone", "-q", "--bare", "--template=", str(source), str(path)], check=True)
        repository = self.repositories[number] = FakeRepository(self, number, name, path, **details)
        repository.git("config", "uploadpack.allowAnySHA1InWant", "true")
        return repository

    def rename(self, repository, name):
        self.old_names[repository.name.lower()], repository.name = repository, name

    def find(self, name):
        return next((r for r in self.repositories.values() if r.name.lower() == name.lower()), None)

    def fail(self, method, path, outcome, *, after=False, times=1):
        """Makes the next requests whose path matches fail, before or `after` they take effect.

        `outcome` is a status, a Refusal, an exception to raise, or a function to call first.
        """
        self.faults.append(Fault(method, path, outcome, after, times))

    def rate_limit(self, method, path, seconds, times=1):
        limit = Refusal(403, "You have exceeded a secondary rate limit.", headers={"retry-after": str(seconds)})
        self.fail(method, path, limit, times=times)

    def writes(self):
        return [(method, path) for method, path in self.requests if method != "GET" and "upload-pack" not in path]

    def handle(self, request):
        path = request.url.path.removeprefix("/api/v3")
        with self.lock:
            # A renamed repository is redirected to its id.
            path = re.sub(r"^/repositories/(\d+)", lambda by: f"/repos/{self.repositories[int(by[1])].name}", path)
            self.requests.append((request.method, path))
            try:
                self._strike(request.method, path, after=False)
                response = self._answer(request, path)
                self._strike(request.method, path, after=True)
            except Refusal as refusal:
                response = httpx.Response(refusal.status, json=refusal.body, headers=refusal.headers)
        response.headers["x-github-request-id"] = str(len(self.requests))
        return response

    def authenticate(self, request):
        headers = request.headers.get_list("authorization")
        if len(headers) > 1:
            raise Refusal(400, 'Duplicate header: "Authorization"')
        scheme, _, secret = "".join(headers).partition(" ")
        if scheme.lower() == "basic":
            secret = base64.b64decode(secret).decode().partition(":")[2]
        if secret not in self.tokens:
            raise Refusal(401, "Bad credentials", headers={"www-authenticate": 'Basic realm="GitHub"'})
        return self.tokens[secret]

    def page(self, call, items, key=None):
        size = min(int(call.query.get("per_page", 30)), self.page_size)
        number = int(call.query.get("page", 1))
        following = f'<{call.request.url.copy_set_param("page", number + 1)}>; rel="next"'
        headers = {"link": following} if len(items) > number * size else {}
        shown = items[(number - 1) * size : number * size]
        return httpx.Response(200, json={"total_count": len(items), key: shown} if key else shown, headers=headers)

    def _strike(self, method, path, after):
        for fault in self.faults:
            if fault.times and fault.after == after and fault.method == method and re.search(fault.path, path):
                fault.times -= 1
                if isinstance(fault.outcome, int):
                    raise Refusal(fault.outcome, "Server Error")
                if isinstance(fault.outcome, BaseException):
                    raise fault.outcome
                fault.outcome()

    def _answer(self, request, path):
        if found := GIT_PATH.fullmatch(path):
            return self._serve_git(request, **found.groupdict())
        if request.headers.get("x-github-api-version", API_VERSION) != API_VERSION:
            raise Refusal(400, f"This fake speaks only version {API_VERSION}. Later ones lack fields that it gives.")
        for method, pattern, needs, handler in self.routes:
            if method == request.method and (found := pattern.fullmatch(path)):
                access, groups = self.authenticate(request), found.groupdict()
                name = groups.pop("name", None)
                if name and not self.find(name) and (moved := self.old_names.get(name.lower())):
                    location = str(request.url).replace(f"/repos/{name}", f"/repositories/{moved.id}")
                    return httpx.Response(301 if method == "GET" else 307, headers={"location": location})
                repository = self._reach(name, access, needs, method != "GET") if name else None
                if needs == "pull_requests" and not repository.has_pull_requests:
                    raise Refusal(404, "Not Found")
                answer = handler(Call(request, access, repository, json.loads(request.content or "{}")), **groups)
                if isinstance(answer, httpx.Response):
                    return answer
                return httpx.Response(201 if method == "POST" else 200, json=answer)
        raise Refusal(404, "Not Found")

    def _reach(self, name, access, needs, writing):
        repository = self.find(name) or self.old_names.get(name.lower())
        granted = repository and (access.repositories is None or repository.id in access.repositories)
        if not granted and not (repository and repository.visibility == "public"):
            raise Refusal(404, "Not Found")
        level = access.permissions.get(needs)
        if (needs and not level) or (writing and (level != "write" or not granted)):
            raise Refusal(403, "Resource not accessible by integration")
        if writing and repository.archived:
            raise Refusal(403, "Repository was archived so is read-only.")
        return repository

    def _serve_git(self, request, name, rest):
        access = self.authenticate(request)
        repository = self._reach(name, access, "contents", "git-receive-pack" in str(request.url))
        done = repository.run(
            *("-c", "http.receivepack=true", "http-backend"),
            stdin=request.content,
            GIT_PROJECT_ROOT=str(repository.path),
            GIT_HTTP_EXPORT_ALL="1",
            GIT_PROTOCOL=request.headers.get("git-protocol", ""),
            PATH_INFO=rest,
            QUERY_STRING=request.url.query.decode(),
            REQUEST_METHOD=request.method,
            CONTENT_TYPE=request.headers.get("content-type", ""),
            HTTP_CONTENT_ENCODING=request.headers.get("content-encoding", ""),
        )
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        repository.follow_branches(access.login)
        return httpx.Response(int(headers.pop("Status", "200")[:3]), headers=headers, content=content)
