"""The settings and duties that hold for a pull request: those of the branch that it goes into.

They come through the API, since a visit may hold the clone for minutes.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from wellworn import __version__
from wellworn.checking.findings import duties_in
from wellworn.forge.forge import why_leak
from wellworn.forge.repository import GitHubRepository, find_by_id
from wellworn.model.base import Model
from wellworn.model.duty import Duty
from wellworn.model.hashes import digest
from wellworn.model.settings import SETTINGS_PATH, Settings
from wellworn.model.settings.check import CheckSettings
from wellworn.model.status import Status
from wellworn.model.tree import FileTree
from wellworn.skills.layout import skill_paths
from wellworn.skills.snapshot import paths_to_read
from wellworn.sources.git import TreeEntry
from wellworn.sources.settings_file import SettingsError, parse_settings
from wellworn.sources.skill_files import read_snapshot
from wellworn.store import marks, patterns
from wellworn.store.damage import read_cache
from wellworn.store.database import Store
from wellworn.usecases.default_branch.copies import grant_of, kept_snapshot

MARK = "duties of the last base"


@dataclass(frozen=True)
class BaseRules:
    settings: CheckSettings
    duties: list[Duty]
    tree: FileTree
    fault: str | None = None
    """What is wrong with the settings file."""


class Kept(Model):
    skills: str
    """A hash of the files that they were read from."""
    duties: list[Duty]


def base_rules(store: Store, github: GitHubRepository, branch: str, commit: str) -> BaseRules:
    tree, fault = github.tree(commit), None
    try:
        file = tree.get(SETTINGS_PATH)
        settings = parse_settings(github.read_blobs([file.blob])[file.blob] if file else None)
    except SettingsError as error:
        settings, fault = Settings(), str(error)
    duties = []
    if settings.check.enabled:
        paused = {pattern_id for pattern_id, status in patterns.roster(store) if status == Status.PAUSED}
        elsewhere = settings.proposals.skill_repository
        duties = _shared(store, github, elsewhere) if elsewhere else _own(store, github, branch, commit, tree)
        duties = [duty for duty in duties if duty.pattern not in paused]
    return BaseRules(settings.check, duties, FileTree(tree.keys()), fault)


def _own(store: Store, github: GitHubRepository, branch: str, commit: str, tree: Mapping[str, TreeEntry]) -> list[Duty]:
    """Each skill costs a request, so they are read again only when one has changed."""
    if not (paths := skill_paths(paths_to_read({path: file.mode for path, file in tree.items()}))):
        return []
    skills = digest(__version__, *(f"{path} {tree[path].blob}" for path in paths))
    kept = read_cache(marks.get(store, MARK), Kept.model_validate_json)
    if kept is None or kept.skills != skills:
        kept = Kept(skills=skills, duties=duties_in(read_snapshot(github, branch, commit)))
        marks.put(store, MARK, kept.model_dump_json())
    return kept.duties


def _shared(store: Store, github: GitHubRepository, name: str) -> list[Duty]:
    """A finding quotes its entry to all who can read the pull request, so a more private repository gives none."""
    grant = grant_of(store)
    if not grant or not grant.is_for(name):
        return []
    skills, snapshot = find_by_id(github.api, grant.id), kept_snapshot(store, grant.name)
    if skills is None or snapshot is None or why_leak(skills, github.info):
        return []
    return [duty for duty in duties_in(snapshot) if duty.pattern not in grant.withheld]
