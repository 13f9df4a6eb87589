"""A skill repository can share only what is its own to share, and not what a more private source proposed to it."""

from pydantic import Field

from wellworn.forge.answers import Pull
from wellworn.forge.forge import Forge, why_leak
from wellworn.forge.marker import read_marker
from wellworn.forge.repository import find_by_id
from wellworn.model.base import Model, Time
from wellworn.skills.snapshot import Snapshot
from wellworn.store import marks
from wellworn.store.database import Store
from wellworn.usecases.default_branch.copies import ORIGINS, drop_entries, grant_of, keep_grant
from wellworn.usecases.proposals.reading import LIST_LAG


class Origin(Model):
    """Another source's proposal, open or merged."""

    source: int
    patterns: frozenset[str]
    merged: bool


class Origins(Model):
    since: Time | None = None
    pulls: dict[int, Origin] = Field(default_factory=dict)


def withhold(store: Store, forge: Forge, snapshot: Snapshot) -> None:
    """Notes in the grant which of these entries are not for this repository, and drops what it has of them."""
    if (grant := grant_of(store)) is None:
        return
    # No source is more private than the skill repository, so one that is no more public may read all of it.
    is_more_public = why_leak(forge.github.info, forge.source.info)
    withheld = _from_more_private(store, forge, set(snapshot.entries())) if is_more_public else frozenset()
    if withheld != grant.withheld:
        with store.write():
            drop_entries(store, withheld - grant.withheld)
            keep_grant(store, grant.but(withheld=withheld))


def _from_more_private(store: Store, forge: Forge, present: set[str]) -> frozenset[str]:
    github, known = forge.github, Origins.model_validate_json(marks.get(store, ORIGINS) or "{}")
    if not github.info.has_pull_requests:
        return frozenset(present)  # Nothing tells where they came from.
    listed, newest = github.pulls_since(known.since and known.since - LIST_LAG)
    origins = {**known.pulls, **{pull.number: _origin(forge, pull) for pull in listed}}
    for number, origin in origins.items():
        # The list can trail the merge that put the entry there.
        if origin and not origin.merged and origin.patterns & present and (pull := github.pull(number)):
            origins[number] = _origin(forge, pull)
    # Editing a merged pull request's body does not change where its entry came from.
    kept = {n: origin for n, origin in origins.items() if origin} | {n: o for n, o in known.pulls.items() if o.merged}
    marks.put(store, ORIGINS, Origins(since=newest or known.since, pulls=kept).model_dump_json())
    merged = [origin for origin in kept.values() if origin.merged and origin.patterns & present]
    sources = {source: find_by_id(github.api, source) for source in {origin.source for origin in merged}}
    private = {source for source, info in sources.items() if info is None or why_leak(info, forge.source.info)}
    return frozenset(i for origin in merged if origin.source in private for i in origin.patterns & present)


def _origin(forge: Forge, pull: Pull) -> Origin | None:
    marker, is_live = read_marker(pull.body), pull.state == "open" or pull.merged_at
    if not marker or not is_live or marker.kind not in ("append", "revise"):
        return None
    if marker.source is None or marker.source in (forge.source.info.id, forge.github.info.id):
        return None
    ids = frozenset(subject.id for subject in marker.subjects)
    return Origin(source=marker.source, patterns=ids, merged=bool(pull.merged_at))
