"""From a clone's remote and the user's token to a Forge."""

import os
import re
import subprocess
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx

from wellworn.errors import InputError
from wellworn.forge.api import PUBLIC_API, Api, header_for_git, site_of
from wellworn.forge.branches import Branches
from wellworn.forge.forge import Forge, api_forge
from wellworn.forge.git_data import GitDataBranches
from wellworn.forge.rewriting import Addresses, addresses_of, ssh_host
from wellworn.forge.worktree import WorktreeBranches, identity
from wellworn.model.settings.proposals import ProposalSettings
from wellworn.sources.git import Git, config_variables

URL_VARIABLE = "WELLWORN_GITHUB_URL"
WRITER_VARIABLE = "WELLWORN_COMMIT_WITH"
TOKENS: tuple[str, ...] = ("GITHUB_TOKEN", "GH_TOKEN")
ENTERPRISE_TOKENS = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
PUBLIC_HOSTS = ("github.com", "www.github.com", "ssh.github.com")
LOOPBACK = ("localhost", "127.0.0.1", "::1")
SHORT_SSH = re.compile(r"(?:[^/@]+@)?([\w.-]{2,}):(?!//)(.+)")


class Remote(NamedTuple):
    name: str
    """`OWNER/NAME`."""
    host: str | None
    """None for a folder."""
    site: str | None
    """The address of the host's web pages."""


def parse_remote(url: str) -> Remote | None:
    if short := SHORT_SSH.fullmatch(url):
        url = f"ssh://{short[1]}/{short[2]}"
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    names = parts.path.rstrip("/").removesuffix(".git").split("/")[-2:]
    if len(names) < 2 or not all(re.fullmatch(r"\.?[\w-][\w.-]*", name) for name in names):
        return None
    host = "github.com" if parts.hostname in PUBLIC_HOSTS else parts.hostname
    is_web = parts.scheme in ("http", "https") and host != "github.com"
    site = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if is_web else f"https://{host}"
    return Remote("/".join(names), host, site if host else None)


def web_url(git: Git) -> str | None:
    """The repository's page, as far as can be told with no network."""
    remote = next(iter(_readings(addresses_of(git, git.remote_url() or ""))), None)
    return f"{remote.site}/{remote.name}" if remote and remote.site else None


def user_forge(git: Git, settings: ProposalSettings) -> Forge:
    url, wants_api = git.remote_url(), _wants_api()
    addresses = addresses_of(git, url or "")
    if not url or not (readings := _readings(addresses)):
        raise InputError("This clone has no remote `origin` on GitHub. Add one, or use `propose --dry-run`.")
    remote = _on_github(readings)
    token = find_token(remote.host)
    api = Api(token, api_url(remote), patient=True)
    forge = api_forge(api, remote.name, settings, None if wants_api else identity(git))
    if forge.github is not forge.source:
        return forge
    host = _host_of(api.url)
    own = [to for to in {addresses.fetch, addresses.push} if (found := parse_remote(to)) and found.host == host]
    branches: Branches = WorktreeBranches(Git(git.path, _git_credentials(own, token)), url)
    if wants_api or not _pushes_to(addresses, host):
        branches = GitDataBranches(forge.github, None, branches)
    return Forge(forge.source, forge.github, branches)


def _readings(addresses: Addresses) -> list[Remote]:
    """What the remote may stand for, likeliest first: an alias is written for GitHub, or GitHub for a mirror."""
    named = _host_of(os.environ.get(URL_VARIABLE) or os.environ.get("GITHUB_API_URL") or PUBLIC_API)
    written = parse_remote(addresses.written)
    is_alias = written and "." not in (written.host or "") and addresses.written != addresses.fetch
    urls = (addresses.fetch, addresses.push, addresses.written) if is_alias else addresses
    remotes = dict.fromkeys(filter(None, map(parse_remote, urls)))
    return sorted(remotes, key=lambda remote: (remote.host != named, not _is_hosted(remote), remote.host is None))


def _on_github(readings: list[Remote]) -> Remote:
    if len(readings) == 1 or _named_api() or _is_hosted(readings[0]):
        return readings[0]
    return next(filter(_is_enterprise_server, readings), readings[0])


def _is_hosted(remote: Remote) -> bool:
    return remote.host == "github.com" or str(remote.host).endswith(".ghe.com")


def _is_enterprise_server(remote: Remote) -> bool:
    return bool(remote.site and _is_private_channel(remote.site) and _answers_as_github(f"{remote.site}/api/v3"))


def _pushes_to(addresses: Addresses, host: str | None) -> bool:
    """Not where a rule sends git to a mirror: a branch that is pushed there is not on GitHub."""
    target = parse_remote(addresses.push)
    if addresses.push == addresses.written or (target and target.host == host):
        return True
    if not target or not target.host or addresses.push.startswith("http"):
        return False
    return ssh_host(target.host) in (PUBLIC_HOSTS if host == "github.com" else (host,))


def _wants_api() -> bool:
    given = os.environ.get(WRITER_VARIABLE) or "git"
    if given not in ("git", "api"):
        raise InputError(f"{WRITER_VARIABLE} must be git or api.")
    return given == "api"


def find_token(host: str | None) -> str:
    """Any server can say that it is GitHub. One that the user has not named never gets github.com's token."""
    named = _named_api()
    host = _host_of(named) if named else host
    if host in (None, "github.com"):
        names = TOKENS
    else:
        names = ENTERPRISE_TOKENS + (TOKENS if named or str(host).endswith(".ghe.com") else ())
    for name in names:
        if token := os.environ.get(name, "").strip():
            if not re.fullmatch(r"[!-~]+", token):
                raise InputError(f"{name} holds a space or a character that no token has.")
            return token
    try:
        argv = ["gh", "auth", "token", f"--hostname={host or 'github.com'}"]
        done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=20)
        if done.returncode == 0 and done.stdout.strip():
            return done.stdout.strip()
    except (OSError, subprocess.TimeoutExpired):
        pass  # gh is optional.
    raise InputError(f"There is no GitHub token. Set {' or '.join(names[-2:])}, or run `gh auth login`.")


def api_url(remote: Remote) -> str:
    """The token goes only to a host that the user named as GitHub, or that answers as GitHub."""
    if given := _named_api():
        return given
    if remote.host == "github.com":
        return PUBLIC_API
    if remote.host and remote.host.endswith(".ghe.com"):
        return f"https://api.{remote.host}"
    if _is_enterprise_server(remote):
        return f"{remote.site}/api/v3"
    raise InputError(
        f"The remote `origin` is on {remote.host or 'this machine'}, which does not answer as GitHub. "
        f"If the repository is on GitHub, set {URL_VARIABLE} to the address of its API."
    )


def _named_api() -> str | None:
    given = os.environ.get(URL_VARIABLE) or os.environ.get("GITHUB_API_URL")
    if given and not (re.match(r"https?://\S+$", given) and _host_of(given)):
        raise InputError(f"{URL_VARIABLE} must be the address of GitHub's API, such as https://HOST/api/v3.")
    return given


def _host_of(api: str) -> str | None:
    try:
        return urlsplit(site_of(api.rstrip("/"))).hostname
    except ValueError:
        return None


def _answers_as_github(api: str) -> bool:
    try:
        return any(name.startswith("x-github-") for name in httpx.get(f"{api}/meta", timeout=10).headers)
    except (httpx.HTTPError, httpx.InvalidURL):
        return False


def _is_private_channel(url: str) -> bool:
    return url.startswith("https://") or (url.startswith("http://") and urlsplit(url).hostname in LOOPBACK)


def _git_credentials(urls: list[str], token: str) -> dict[str, str]:
    """Variables that give git the token for these addresses alone, with nothing on a command line or on disk."""
    # The empty value drops a header that CI's checkout left, since GitHub refuses two.
    headers = ("", header_for_git(token))
    settings = [(f"http.{url}.extraHeader", value) for url in filter(_is_private_channel, urls) for value in headers]
    return config_variables(settings, int(os.environ.get("GIT_CONFIG_COUNT") or 0))
