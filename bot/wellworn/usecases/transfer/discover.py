"""Patterns from the user's other repositories and agents that fit here."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from wellworn.errors import InputError, WellwornError
from wellworn.model.case import Case
from wellworn.model.pattern import Pattern
from wellworn.model.status import PROVED
from wellworn.sources.git import Git
from wellworn.store import cases, patterns, repositories
from wellworn.store.database import Store
from wellworn.text.tasks import case_text, task_text
from wellworn.transfer.arrival import as_candidate
from wellworn.transfer.bundle import SharedPattern, shared
from wellworn.transfer.fit import Discovery, Found, fitted
from wellworn.transfer.tools import Profile, profiles, programs_run
from wellworn.usecases.default_branch.copies import holds_copies
from wellworn.usecases.embed import embed
from wellworn.usecases.transfer.export import anonymised, anonymiser_for
from wellworn.usecases.transfer.import_patterns import (
    Imported,
    already_here,
    import_patterns,
    place_of,
    settled_patterns,
)
from wellworn.usecases.workspace import Workspace

RECENT_CASES = 2000
SIMILAR = 0.6
"""The cosine similarity at which a task here is taken for the one that a pattern is about."""


def discover(workspace: Workspace, agent: str | None = None) -> Discovery:
    """Best first. Steps are mapped to the tools of `agent`, by default the one that works here most."""
    others, own_cases = _other_workspaces(workspace), cases.load(workspace.store)
    everywhere = profiles([*own_cases, *(case for other in others for case in cases.load(other.store, history=False))])
    profile = _profile_of(agent, everywhere, own_cases)
    place = replace(place_of(workspace), programs=programs_run(own_cases))
    found = []
    for pattern in patterns.load(workspace.store, PROVED):
        if profile and pattern.agents and profile.agent not in pattern.agents:
            with suppress(ValueError):
                found.append(fitted(pattern.id, None, shared(pattern), place, profile))
    known = settled_patterns(workspace)
    for other in others:
        for pattern, arrival in _offered(other):
            local = place.localised(arrival)
            if not already_here(workspace, known, as_candidate(local)):
                found.append(fitted(pattern.id, other.name, local, place, profile))
    applying = _with_similar_cases(workspace, [one for one in found if one.applies], own_cases)
    best = sorted((one for one in applying if one.fits), key=lambda one: (-one.share, -one.similar_cases, one.id))
    return Discovery(agents=everywhere, agent=profile and profile.agent, repositories=len(others), patterns=best)


def take(workspace: Workspace, pattern_id: str) -> list[Imported]:
    """Imports a pattern of another repository, as if it had been exported there."""
    wanted = pattern_id.strip().lower()
    offers = [(other, *offer) for other in _other_workspaces(workspace) for offer in _offered(other, wanted)]
    if not offers or len(wanted) < patterns.SHORTEST_PREFIX:
        raise InputError(f"No other repository has a pattern '{pattern_id}'. `wellworn discover` shows the ids.")
    meant = patterns.id_meant(pattern_id, (pattern.id for _, pattern, _ in offers))
    other, _, arrival = next(offer for offer in offers if offer[1].id == meant)
    return import_patterns(workspace, [arrival], other.name)


def _other_workspaces(workspace: Workspace) -> list[Workspace]:
    """The user's other clones. The repositories of an App that shares the database belong to other people."""
    database, found = workspace.store.database, []
    for other in repositories.every(database):
        if other.id != workspace.store.repository and other.path and not other.key.startswith("github:"):
            folder = Path(other.path)
            clone = None
            with suppress(InputError):
                clone = Git.open(folder.parent if folder.name == ".git" else folder)
            found.append(replace(workspace, store=Store(database, other.id), name=other.name, clone=clone))
    return found


def _offered(other: Workspace, id_start: str = "") -> Iterator[tuple[Pattern, SharedPattern]]:
    # What a skill repository shared with one repository is not that one's to lend.
    own = [] if holds_copies(other.store) else patterns.load(other.store, PROVED)
    if proved := [pattern for pattern in own if pattern.id.startswith(id_start)]:
        anonymiser = anonymiser_for(other, proved)
        for pattern in proved:
            try:
                yield pattern, anonymised(pattern, anonymiser)
            except WellwornError as error:
                other.progress.warn(f"Left out of {other.name}: {error}")


def _profile_of(agent: str | None, everywhere: Sequence[Profile], own_cases: Sequence[Case]) -> Profile | None:
    wanted = agent or next((profile.agent for profile in profiles(own_cases)), None)
    profile = next((one for one in everywhere if wanted and one.agent.lower() == wanted.lower()), None)
    if agent and profile is None:
        seen = f"Those seen: {', '.join(one.agent for one in everywhere)}." if everywhere else "No case names an agent."
        raise InputError(f"The tools of '{agent}' are unknown until you `wellworn ingest` its sessions. {seen}")
    return profile


def _with_similar_cases(workspace: Workspace, found: list[Found], own_cases: Sequence[Case]) -> list[Found]:
    tasks = [case_text(case) for case in own_cases[-RECENT_CASES:] if case.success]
    if not found or not tasks:
        return found
    similar = embed(workspace, [task_text(one.title) for one in found]) @ embed(workspace, tasks).T >= SIMILAR
    return [one.but(similar_cases=int(count)) for one, count in zip(found, similar.sum(axis=1), strict=True)]
