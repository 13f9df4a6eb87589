"""Checks what wellworn needs on this machine and in this repository, and says how to mend what is wrong."""

import re
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Literal

from wellworn.embedding.choice import MODEL_VARIABLE, chosen_model
from wellworn.embedding.encoder import load_encoder
from wellworn.embedding.files import cache_folder, local_files
from wellworn.errors import InputError, WellwornError
from wellworn.forge.api import Api
from wellworn.forge.errors import UnavailableError
from wellworn.forge.remote import api_url, find_token, parse_remote
from wellworn.forge.repository import GitHubRepository
from wellworn.model.base import Model
from wellworn.model.settings import SETTINGS_PATH
from wellworn.skills.skill import specification_faults
from wellworn.sources.git import Git
from wellworn.sources.settings_file import read_settings
from wellworn.store.damage import REPAIR, listed
from wellworn.store.database import URL_VARIABLE, Database
from wellworn.usecases import damage
from wellworn.usecases.default_branch.entries import read_skills
from wellworn.usecases.hooks.status import hooked_agents
from wellworn.usecases.opening import OpenClone
from wellworn.wording import counted

OLDEST_GIT = (2, 31)
GITHUB_SECONDS = 10
State = Literal["ok", "warning", "fault"]
Answer = tuple[State, str, str | None]


class Finding(Model):
    check: str
    state: State
    """A fault stops work. A warning limits it."""
    detail: str
    advice: str | None = None


def examine(path: Path, *, repair: bool = False) -> list[Finding]:
    """One finding for each check. A check that rests on a failed one is left out."""
    findings: list[Finding] = []

    def passes(check: str, ask: Callable[[], Answer], advice: str | None = None) -> bool:
        try:
            state, detail, advice = ask()
        except (WellwornError, OSError) as error:
            state, detail = "fault", str(error)
        findings.append(Finding(check=check, state=state, detail=detail, advice=advice))
        return state != "fault"

    has_git = passes("git", _git, "Install git.")
    has_clone = has_git and passes("repository", lambda: _repository(Git.open(path)))
    if has_clone:
        passes("history", lambda: _history(Git.open(path)))
    has_settings = has_clone and passes("settings", lambda: _settings(Git.open(path)), "Correct the file.")
    has_store = passes("store", lambda: _store(repair), f"Mend that, or name another store in {URL_VARIABLE}.")
    passes("model", _model)
    if has_clone:
        passes("token", lambda: _token(Git.open(path)), "Give a token that can write contents and pull requests.")
    if has_settings and has_store:
        passes("skills", lambda: _skills(path))
    if has_clone:
        passes("hooks", lambda: _hooks(Git.open(path)))
    return findings


def _git() -> Answer:
    version = Git(Path()).text("version")
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_GIT:
        return "fault", version, "Install git {}.{} or newer.".format(*OLDEST_GIT)
    return "ok", version, None


def _repository(git: Git) -> Answer:
    return "ok", f"{git.path}, default branch {git.default_branch()}", None


def _history(git: Git) -> Answer:
    if not (head := git.find_commit("HEAD")):
        return "fault", "There are no commits yet.", "Commit some work first."
    count = int(git.text("rev-list", "--count", "--first-parent", head))
    changes = counted(count, "change")
    if git.is_shallow():
        return "warning", f"A shallow clone, with {changes}.", "Run `git fetch --unshallow` to learn from the rest."
    if git.promisors:
        advice = "Clone without --filter if wellworn must work offline."
        return "warning", f"A partial clone of {changes}: reading them fetches files.", advice
    return "ok", changes, None


def _settings(git: Git) -> Answer:
    changed = read_settings(git).model_dump(exclude_defaults=True)
    names = [f"{section}.{name}" for section, values in changed.items() for name in values]
    return "ok", f"{SETTINGS_PATH} sets {', '.join(names)}" if names else "the defaults", None


def _store(repair: bool) -> Answer:
    with closing(Database()) as database:
        with database.write():
            pass  # Taking the write lock shows a store that is read-only or stuck.
        if fault := database.file_fault():
            advice = (
                f"Restore it from a backup, or copy what is left with `.recover` in sqlite3 and set {URL_VARIABLE}."
            )
            return "fault", f"The file {database.url.database} is damaged: {fault}", advice
        if repair and (saved := damage.repair(database)):
            advice = "Run `wellworn ingest`, `detect` and `sync` to rebuild them. Delete the file when you are done."
            return "warning", f"Damaged rows were moved to {saved}.", advice
        if found := damage.damaged_rows(database):
            return "fault", "\n".join([f"{counted(len(found), 'damaged row')}:", *listed(found)]), REPAIR
    return "ok", str(database.url.database) if database.is_sqlite else database.place, None


def _model() -> Answer:
    model = chosen_model()
    if model.runtime == "onnx" and not local_files(model):
        advice = f"The first `wellworn detect` downloads it. Offline, set {MODEL_VARIABLE} to a folder that holds it."
        return "warning", f"{model.name} is not in {cache_folder()} yet.", advice
    width = load_encoder(model, lambda message: None).encode(["Add a test"], lambda done: None).shape[1]
    return "ok", f"{model.name} on {model.runtime}, {width} dimensions", None


def _token(git: Git) -> Answer:
    advice = "Only propose and sync need GitHub; `propose --dry-run` works without."
    if not (remote := parse_remote(git.remote_url() or "")):
        return "warning", "This clone has no remote `origin` on GitHub.", advice
    try:
        token = find_token(remote.host)
        api = Api(token, api_url(remote), timeout=GITHUB_SECONDS)
        info = GitHubRepository(api, remote.name).info
        rights = api.request("GET", f"/repos/{info.full_name}").get("permissions") or {}
    except (InputError, UnavailableError) as error:
        return "warning", str(error), advice
    if info.archived:
        return "warning", f"{info.full_name} is archived.", "Unarchive it before proposing."
    if rights.get("push") is False and not token.startswith("ghs_"):  # These are a person's rights, not an app's.
        return "warning", f"The token cannot write to {info.full_name}.", f"Ask for write access. {advice}"
    return "ok", f"GitHub accepts it for {info.full_name}", None


def _hooks(git: Git) -> Answer:
    if not (agents := hooked_agents(git)):
        return "ok", "not set up", "`wellworn hook install` has agents told the merged entries as they work."
    faults = " ".join(filter(None, agents.values()))
    return "warning" if faults else "ok", f"set up for {', '.join(agents)}", faults or None


def _skills(path: Path) -> Answer:
    with closing(Database()) as database:
        workspace = OpenClone(path, database).workspace(needs_patterns=False)
        skills = read_skills(workspace)
    faults = [
        f"{skill.path}: {fault}."
        for skill in skills
        for fault in (*specification_faults(skill), *filter(None, [skill.unwritable]))
    ]
    if faults:
        return "warning", "\n".join(faults), "Correct these on the default branch, or agents may not load them."
    if not skills and (elsewhere := workspace.settings.proposals.skill_repository):
        return "warning", f"No skills of {elsewhere} are known.", "Run `wellworn sync` to read them."
    count, entries = sum(skill.is_main for skill in skills), sum(len(skill.entries) for skill in skills)
    return "ok", f"{count} valid; learned entries: {entries}" if skills else "none; a first proposal creates one", None
