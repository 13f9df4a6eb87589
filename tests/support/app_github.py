"""The fake GitHub, with what only an App can reach: installations, their tokens, checks, reviews and webhooks."""

import secrets
import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.github import REPO, Access, FakeGitHub, route
from tests.support.github_state import Refusal, account, invalid, stamp
from wellworn.server.manifest import PERMISSIONS

APP_ID = 77
SLUG = "wellworn-acme"
BOT = f"{SLUG}[bot]"
BOT_ID = 7700
WEBHOOK_SECRET = "the-tests-own-webhook-secret"
STATUSES = {"A": "added", "D": "removed", "M": "modified", "R": "renamed", "T": "changed"}
CONCLUSIONS = (None, "action_required", "cancelled", "failure", "neutral", "success", "skipped", "timed_out")


@cache
def private_key():
    key = rsa.generate_private_key(65537, 2048)
    form = serialization.PrivateFormat.TraditionalOpenSSL
    return key.private_bytes(serialization.Encoding.PEM, form, serialization.NoEncryption()).decode()


@cache
def public_key():
    return serialization.load_pem_private_key(private_key().encode(), None).public_key()


@dataclass
class FakeInstallation:
    id: int
    repositories: set = field(default_factory=set)
    suspended: bool = False

    def as_json(self):
        return {"id": self.id, "app_id": APP_ID, "suspended_at": "2026-01-01T00:00:00Z" if self.suspended else None}


@dataclass
class InstallationAccess(Access):
    installation: int = 0
    expires: float = field(default_factory=lambda: time.time() + 3600)


class FakeAppGitHub(FakeGitHub):
    def __init__(self, root, site="https://github.test"):
        super().__init__(root, site)
        self.installations, self.manifest_codes = {}, {}
        self.most_files, self.most_commits = 3000, 250
        self.check_runs, self.statuses, self.reviews = defaultdict(list), defaultdict(list), defaultdict(list)

    # What people do. Each returns the webhook that GitHub would send, as (event, payload).

    def install(self, *repositories, installation=1):
        known = self.installations.get(installation)
        self.installations.setdefault(installation, FakeInstallation(installation))
        self.installations[installation].repositories.update(repository.id for repository in repositories)
        event, action = ("installation_repositories", "added") if known else ("installation", "created")
        return event, {"action": action, "installation": {"id": installation}}

    def remove(self, repository):
        installation = self.installation_of(repository)
        installation.repositories.remove(repository.id)
        return "installation_repositories", {"action": "removed", "installation": {"id": installation.id}}

    def suspend(self, installation=1, suspended=True):
        self.installations[installation].suspended = suspended
        return "installation", {"action": "suspend" if suspended else "unsuspend", "installation": {"id": installation}}

    def uninstall(self, installation=1):
        del self.installations[installation]
        return "installation", {"action": "deleted", "installation": {"id": installation}}

    def merge_work(self, repository, title, files, by="dev-1", checks=None, statuses=None, reviews=()):
        """A person's pull request, with its checks' conclusions by name and its reviews as (login, state)."""
        with self.lock:
            branch = f"work-{len(repository.pulls) + 1}"
            sha = repository.push(branch, files, title, by)
            pull = repository.open_pull(branch, title, by=by)
            for name, conclusion in (checks or {}).items():
                self.add_check_run(repository, sha, name, conclusion)
            self.statuses[repository.id, sha] += [{"context": c, "state": s} for c, s in (statuses or {}).items()]
            for login, state in reviews:
                # An App sees a private member as a stranger, and anyone who once had a commit merged as more.
                association = "NONE" if login in repository.writers else "CONTRIBUTOR"
                review = {"user": account(login), "state": state, "author_association": association}
                self.reviews[repository.id, pull.number].append(review)
            repository.merge(pull.number)
        return self.event(repository, "pull_request", "closed")

    def add_check_run(self, repository, sha, name, conclusion, app=1, **fields):
        number = sum(map(len, self.check_runs.values())) + 1
        run = {**fields, "id": number, "name": name, "head_sha": sha, "conclusion": conclusion, "app": {"id": app}}
        self.check_runs[repository.id].append(run)
        return run

    def event(self, repository, event, action=None):
        about = {"repository": repository.as_json(), "installation": {"id": self.installation_of(repository).id}}
        return event, {
            **about,
            **({"action": action} if action else {"ref": f"refs/heads/{repository.default_branch}"}),
        }

    def pull_event(self, repository, pull, action, **details):
        event, payload = self.event(repository, "pull_request", action)
        return event, {**payload, "number": pull.number, **details}

    def label(self, repository, pull, name):
        """Puts the label on, or takes it off."""
        had = name in pull.labels
        pull.labels = [label for label in pull.labels if label != name] + [name] * (not had)
        return self.pull_event(repository, pull, "unlabeled" if had else "labeled", label={"name": name})

    def rerun(self, repository, run):
        """As for a fork's commit, the event names no pull request."""
        event, payload = self.event(repository, "check_run", "rerequested")
        return event, {**payload, "check_run": {**run, "pull_requests": []}}

    # What tests look at.

    def pull_checks(self, repository, pull):
        """The App's runs on the pull request's head, oldest first. GitHub shows the last."""
        with self.lock:
            repository.follow_branches()
            runs = self.check_runs[repository.id]
            return [run for run in runs if (run["app"]["id"], run["head_sha"]) == (APP_ID, pull.sha)]

    def installation_of(self, repository):
        return next((known for known in self.installations.values() if repository.id in known.repositories), None)

    def proposals(self, repository):
        with self.lock:
            return [pull for pull in repository.pulls.values() if pull.author == BOT]

    def own_check(self, repository):
        """The App's check run on the default branch's tip."""
        with self.lock:
            tip = repository.branches().get(repository.default_branch)
            ours = [
                run for run in self.check_runs[repository.id] if (run["app"]["id"], run["head_sha"]) == (APP_ID, tip)
            ]
        assert len(ours) <= 1
        return ours[0] if ours else None

    # The API.

    def authenticate(self, request):
        path = request.url.path.removeprefix("/api/v3")
        if path.startswith("/app-manifests/"):
            return None
        if path == "/app" or path.startswith("/app/") or path.endswith("/installation"):
            return self._authenticate_app(request)
        access = super().authenticate(request)
        if isinstance(access, InstallationAccess):
            if access.installation not in self.installations or access.expires < time.time():
                raise Refusal(401, "Bad credentials")
            if self.installations[access.installation].suspended:
                raise Refusal(403, "This installation has been suspended")
        return access

    def _authenticate_app(self, request):
        try:
            token = request.headers.get("authorization", "").removeprefix("Bearer ")
            claims = jwt.decode(token, public_key(), ["RS256"], options={"require": ["exp", "iat", "iss"]})
        except jwt.InvalidTokenError:
            raise Refusal(401, "A JSON web token could not be decoded") from None
        if claims["exp"] > time.time() + 600:
            raise Refusal(401, "'Expiration time' claim ('exp') is too far in the future")
        if claims["iss"] != str(APP_ID):
            raise Refusal(404, "Integration not found")
        return Access(BOT, {})

    def _installation(self, number):
        if int(number) not in self.installations:
            raise Refusal(404, "Not Found")
        return self.installations[int(number)]

    @route("POST", "/app-manifests/(?P<code>[^/]+)/conversions")
    def convert_manifest(self, call, code):
        if (manifest := self.manifest_codes.pop(code, None)) is None:
            raise Refusal(404, "Not Found")
        secret = WEBHOOK_SECRET if manifest.get("hook_attributes") else None
        return {**self.get_app(call), "pem": private_key(), "webhook_secret": secret}

    @route("GET", "/app")
    def get_app(self, call):
        return {"id": APP_ID, "slug": SLUG, "html_url": f"{self.site}/apps/{SLUG}"}

    @route("GET", "/users/(?P<login>[^/]+)")
    def get_user(self, call, login):
        if login != BOT:
            raise Refusal(404, "Not Found")
        return {**account(login), "id": BOT_ID}

    @route("GET", "/app/installations")
    def list_installations(self, call):
        return self.page(call, [installation.as_json() for installation in self.installations.values()])

    @route("GET", r"/app/installations/(?P<number>\d+)")
    def get_installation(self, call, number):
        return self._installation(number).as_json()

    @route("GET", REPO + "/installation")
    def get_repository_installation(self, call):
        if installation := self.installation_of(call.repository):
            return installation.as_json()
        raise Refusal(404, "Not Found")

    @route("POST", r"/app/installations/(?P<number>\d+)/access_tokens")
    def create_token(self, call, number):
        installation, token = self._installation(number), f"ghs_{secrets.token_hex(18)}"
        if installation.suspended:
            raise Refusal(403, "This installation has been suspended")
        self.tokens[token] = InstallationAccess(BOT, dict(PERMISSIONS), installation.repositories, installation.id)
        return {"token": token, "expires_at": stamp(datetime.fromtimestamp(self.tokens[token].expires, UTC))}

    @route("GET", "/installation/repositories")
    def list_repositories(self, call):
        repositories = [self.repositories[number] for number in sorted(call.access.repositories)]
        return self.page(call, [{**r.as_json(), "pushed_at": _pushed_at(r)} for r in repositories], "repositories")

    @route("GET", REPO + r"/commits/(?P<sha>\w+)/check-runs", "checks")
    def list_check_runs(self, call, sha):
        name, app = call.query.get("check_name"), call.query.get("app_id")
        runs = [run for run in self.check_runs[call.repository.id] if run["head_sha"] == sha]
        if not runs and call.repository.kind_of(sha) != "commit":
            raise Refusal(422, f"No commit found for SHA: {sha}")
        wanted = [run for run in runs if name in (None, run["name"]) and app in (None, str(run["app"]["id"]))]
        return self.page(call, wanted[::-1], "check_runs")

    @route("POST", REPO + "/check-runs", "checks")
    def create_check_run(self, call):
        fields = _valid_check_run(call.body)
        if call.repository.kind_of(sha := fields.pop("head_sha")) != "commit":
            raise Refusal(422, f"No commit found for SHA: {sha}")
        return self.add_check_run(call.repository, sha, app=APP_ID, **fields)

    @route("PATCH", REPO + r"/check-runs/(?P<number>\d+)", "checks")
    def update_check_run(self, call, number):
        run = next(run for run in self.check_runs[call.repository.id] if run["id"] == int(number))
        if run["app"]["id"] != APP_ID:
            raise Refusal(403, "Invalid app_id - check run can only be modified by the GitHub App that created it.")
        kept = run["output"].get("annotations")
        run.update(_valid_check_run(call.body))
        if kept is not None:  # Annotations are only ever added.
            run["output"]["annotations"] = kept + run["output"].get("annotations", [])
        return run

    @route("GET", REPO + r"/commits/(?P<sha>\w+)/status", "statuses")
    def get_status(self, call, sha):
        return self.page(call, self.statuses[call.repository.id, sha], "statuses")

    @route("GET", REPO + r"/pulls/(?P<number>\d+)/reviews", "pull_requests")
    def list_reviews(self, call, number):
        return self.page(call, self.reviews[call.repository.id, int(number)])

    @route("GET", REPO + r"/pulls/(?P<number>\d+)/commits", "pull_requests")
    def list_pull_commits(self, call, number):
        pull = self.pull_of(call, number)
        log = call.repository.git(
            "log", "--reverse", "-z", "--format=%B", pull.sha, f"^{pull.merge_commit or pull.base}"
        )
        commits = [{"commit": {"message": message.strip()}} for message in log.split("\0") if message]
        return self.page(call, commits[: self.most_commits])

    @route("GET", REPO + r"/pulls/(?P<number>\d+)/files", "pull_requests")
    def list_pull_files(self, call, number):
        pull = self.pull_of(call, number)
        files = _changed_files(call.repository, pull)[: self.most_files]
        for file in files[:20]:  # GitHub too leaves out patches where there are many.
            diff = call.repository.git("diff", f"refs/heads/{pull.base}...{pull.sha}", "--", file["filename"])
            file.update({"patch": diff[diff.index("\n@@") + 1 :]} if "\n@@" in diff else {})
        return self.page(call, files)

    def get_pull(self, call, number):
        answer, pull = super().get_pull(call, number), call.repository.pulls[int(number)]
        if pull.state != "open" or pull.base not in call.repository.branches():
            return answer
        commits = int(call.repository.git("rev-list", "--count", f"refs/heads/{pull.base}..{pull.sha}"))
        return {**answer, "commits": commits, "changed_files": len(_changed_files(call.repository, pull))}


def _changed_files(repository, pull):
    listed = repository.run("diff", "--name-status", "-z", "-M", f"refs/heads/{pull.base}...{pull.sha}").stdout
    fields, files = iter(listed.decode().split("\0")[:-1]), []
    for letter in fields:
        was = {"previous_filename": next(fields)} if letter[0] == "R" else {}
        files.append({"status": STATUSES[letter[0]], "filename": next(fields), **was})
    return files


def _pushed_at(repository):
    times = [path.stat().st_mtime_ns for path in (repository.path / "refs/heads").rglob("*")]
    return str(max(times, default=0))


def _valid_check_run(fields):
    if len(fields["output"]["summary"].encode()) > 65_535:
        raise invalid("Only 65535 characters are allowed")
    if fields.get("status") == "completed" and not fields.get("conclusion"):
        raise invalid("conclusion is required when status is completed")
    if fields.get("conclusion") not in CONCLUSIONS or not fields["output"].get("title"):
        raise invalid("conclusion or output.title is missing or invalid")
    annotations = fields["output"].get("annotations", [])
    if len(annotations) > 50:
        raise Refusal(422, f"Invalid request.\n\nNo more than 50 items are allowed; {len(annotations)} were supplied.")
    for one in annotations:
        is_placed = one.get("path") and 1 <= one.get("start_line", 0) <= one.get("end_line", 0)
        is_short = len(one.get("title", "")) <= 255 and 0 < len(one.get("message", "").encode()) <= 65_536
        if not (is_placed and is_short and one.get("annotation_level") in ("notice", "warning", "failure")):
            raise invalid("annotations is invalid")
    return dict(fields)
