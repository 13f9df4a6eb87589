"""Where git really goes for an address, after `url.<base>.insteadOf` and `pushInsteadOf`."""

import re
import subprocess
from typing import NamedTuple

from wellworn.sources.git import Git


class Addresses(NamedTuple):
    written: str
    fetch: str
    push: str


def addresses_of(git: Git, url: str) -> Addresses:
    """`git remote get-url` would not do: it also obeys `pushurl`, which a push to an address does not."""
    rules: dict[str, list[tuple[str, str]]] = {"insteadof": [], "pushinsteadof": []}
    for key, start in git.settings(r"^url\..*\.(push)?insteadof$"):
        base, _, kind = key.removeprefix("url.").rpartition(".")
        rules[kind].append((start, base))
    fetch = _rewritten(url, rules["insteadof"]) or url
    return Addresses(url, fetch, _rewritten(url, rules["pushinsteadof"]) or fetch)


def ssh_host(alias: str) -> str:
    """The host that the user's SSH settings mean by this name. It makes no connection."""
    try:
        done = subprocess.run(["ssh", "-G", "--", alias], stdin=subprocess.DEVNULL, capture_output=True, timeout=20)
    except (OSError, subprocess.TimeoutExpired):
        return alias
    found = re.search(r"^hostname (\S+)", done.stdout.decode(errors="replace"), re.MULTILINE)
    return found[1].lower() if found else alias


def _rewritten(url: str, rules: list[tuple[str, str]]) -> str | None:
    """The longest start that matches wins."""
    rule = max((rule for rule in rules if url.startswith(rule[0])), key=lambda rule: len(rule[0]), default=None)
    return rule[1] + url.removeprefix(rule[0]) if rule else None
