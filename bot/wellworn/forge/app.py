"""What only a GitHub App can ask: who it is, where it is installed, and for its installations' tokens."""

import time
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote, urlsplit

from wellworn.forge.answers import Numbered, RepositoryInfo
from wellworn.forge.api import Api, header_for_git, parse, site_of
from wellworn.forge.errors import GitHubError
from wellworn.model.base import Model

TOKEN_REUSE_SECONDS = 20 * 60
"""A token lasts an hour, and must outlast the longest job that starts with it."""


class Identity(Model):
    id: int
    slug: str


class Credentials(Identity):
    html_url: str
    pem: str
    webhook_secret: str | None = None
    """None if the App's webhook was switched off on GitHub's page."""


class InstallationInfo(Model):
    id: int
    suspended_at: str | None = None


class Listed(RepositoryInfo):
    pushed_at: str | None = None
    updated_at: str | None = None


class _Token(Model):
    token: str


@dataclass(frozen=True)
class InstallationAccess:
    api: Api
    git_header: str = field(repr=False)
    made: float

    def repositories(self) -> list[Listed]:
        return [parse(Listed, answer) for answer in self.api.pages("/installation/repositories", "repositories")]


class App:
    def __init__(self, url: str, app_id: str, private_key: str, timeout: float) -> None:
        from githubkit import AppAuthStrategy

        self.url, self.id, self._timeout = url, app_id, timeout
        self._api = Api(AppAuthStrategy(app_id, private_key), url, timeout=timeout)
        self._access: dict[int, InstallationAccess] = {}

    @cached_property
    def identity(self) -> Identity:
        return self._identify()

    def signer(self, api: Api) -> str:
        """As GitHub names the author of the App's commits, which a sign-off must match. `api` is an installation's."""
        login = f"{self.identity.slug}[bot]"
        account = parse(Numbered, api.request("GET", f"/users/{quote(login)}"))
        return f"{login} <{account.id}+{login}@users.noreply.{urlsplit(site_of(self.url)).hostname}>"

    def installations(self) -> list[InstallationInfo]:
        try:
            return [parse(InstallationInfo, answer) for answer in self._api.pages("/app/installations")]
        except GitHubError as error:
            raise self._explained(error) from None

    def installation(self, installation: int) -> InstallationInfo | None:
        return self._find_installation(f"/app/installations/{installation}")

    def installation_on(self, name: str) -> InstallationInfo | None:
        """GitHub follows the name through renames and transfers."""
        return self._find_installation(f"/repos/{quote(name)}/installation")

    def access(self, installation: int) -> InstallationAccess:
        known = self._access.get(installation)
        if known is None or time.time() - known.made > TOKEN_REUSE_SECONDS:
            token = parse(_Token, self._api.request("POST", f"/app/installations/{installation}/access_tokens")).token
            known = InstallationAccess(Api(token, self.url, timeout=self._timeout), header_for_git(token), time.time())
            self._access[installation] = known
        return known

    def drop_access(self, installation: int) -> None:
        """A token keeps the permissions and repositories that it was made with."""
        self._access.pop(installation, None)

    def clone_url(self, name: str) -> str:
        return f"{site_of(self.url)}/{quote(name)}.git"

    def _identify(self) -> Identity:
        try:
            return parse(Identity, self._api.request("GET", "/app"))
        except GitHubError as error:
            raise self._explained(error) from None

    def _find_installation(self, path: str) -> InstallationInfo | None:
        if answer := self._api.find(path):
            return parse(InstallationInfo, answer)
        # A 404 gets data deleted, so first make sure that it came from a GitHub that knows this App.
        self._identify()
        return None

    def _explained(self, error: GitHubError) -> GitHubError:
        if error.status not in (401, 404):
            return error
        return GitHubError(
            f"{self.url} does not know this App ({error.said}). Check WELLWORN_APP_ID, WELLWORN_PRIVATE_KEY, "
            "WELLWORN_GITHUB_URL and this machine's clock."
        )


def convert_manifest(url: str, code: str) -> Credentials:
    """Finishes the manifest flow. The code works once, and needs no other credentials."""
    try:
        answer = Api(None, url).request("POST", f"/app-manifests/{quote(code, safe='')}/conversions")
    except GitHubError as error:
        if error.status == 404:
            raise GitHubError("GitHub does not know this code. It works once, and for an hour.", 404) from None
        raise
    return parse(Credentials, answer)
