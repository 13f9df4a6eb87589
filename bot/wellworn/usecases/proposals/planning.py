"""Works out a proposal in full, or refuses it, before anything is written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wellworn.errors import ProposeError
from wellworn.forge.body import Evidence, append_body, change_body, introduction
from wellworn.forge.marker import Marker
from wellworn.model.hashes import digest
from wellworn.model.pattern import Known, Pattern
from wellworn.model.proposal import Kind, Proposal, Subject
from wellworn.model.status import Status
from wellworn.safety.screen import screen
from wellworn.skills.changes import apply_change, refuse_loader_syntax, unified_diff
from wellworn.skills.entry import append_entry, find_entries, wrap
from wellworn.skills.skill import MAX_NAME, SYMLINK, SkillFile, slug
from wellworn.skills.snapshot import Snapshot
from wellworn.skills.target import choose_target, has_room, named_target
from wellworn.store import cases, patterns
from wellworn.text.markdown import inert
from wellworn.text.outline import outline
from wellworn.usecases.measures.gates import gated
from wellworn.usecases.measures.similarity import similarity_in
from wellworn.usecases.workspace import Workspace

MAX_HASHES = 300
MAX_TITLE = 150
VERBS = {"append": "Learn", "revise": "Revise", "retire": "Retire", "rollback": "Roll back"}
NOT_PROPOSED = {
    Status.CANDIDATE: "is only a candidate: {lacks}. `wellworn show {id}` explains",
    Status.QUARANTINED: "is quarantined: {lacks}",
    Status.MERGED: "is merged already. `wellworn revise {id}` updates its entry",
    Status.IGNORED: "was rejected. `wellworn restore {id}` undoes that",
    Status.PAUSED: "is paused. `wellworn resume {id}` undoes that",
    Status.RETIRED: "was retired",
}


@dataclass(frozen=True)
class Destination:
    """Where a proposal is made."""

    snapshot: Snapshot
    site: str | None = None
    """The page of the repository that the evidence is from."""
    source: int | None = None
    """That repository's id."""


@dataclass(frozen=True)
class Plan:
    proposal: Proposal
    files: Sequence[SkillFile]
    message: str


def plan_append(
    workspace: Workspace,
    pattern: Pattern,
    destination: Destination,
    target_skill: str | None,
    *,
    introduce: bool = False,
) -> Plan:
    snapshot, settings = destination.snapshot, workspace.settings
    _refuse_status(workspace, pattern)
    markdown = _publishable(pattern.id, pattern.markdown, pattern.fingerprint.claims)
    if target_skill is None:
        target = choose_target(pattern, snapshot, settings, similarity_in(workspace))
    else:
        target = named_target(target_skill, pattern, snapshot, settings)
        if not has_room(target.file, markdown, settings):
            workspace.progress.warn(f"{target.file.path} will be over its budget, which `wellworn audit` reports.")
        if target.drawback:
            workspace.progress.warn(f"{target.file.path} is a poor place for this entry, since {target.drawback}.")
    pattern = gated(workspace, pattern, "Pattern")
    file = replace(target.file, text=append_entry(target.file.text, markdown))
    refuse_loader_syntax(file, pattern.id)
    links = [SkillFile(path, leads_to, SYMLINK) for path, leads_to in target.links.items()]
    marker = Marker(kind="append", source=destination.source, subjects=(_subject(pattern, file.path),))
    evidence = _evidence(workspace, pattern, destination)
    body = append_body(evidence, target, marker, introduction(settings.proposals) if introduce else "")
    return _plan(workspace, marker, [file, *links], pattern.content_hash, body, snapshot)


def plan_change(
    workspace: Workspace, kind: Kind, changed: Sequence[Pattern], why: str, destination: Destination
) -> Plan:
    """For a revision, `changed` holds each pattern as it should become."""
    snapshot, entries = destination.snapshot, destination.snapshot.entries()
    subjects, texts, hashes = [], {}, []
    for pattern in changed:
        if pattern.id not in entries:
            raise ProposeError(f"Pattern {pattern.id} has no entry on {snapshot.branch}.")
        skill, entry = entries[pattern.id]
        subjects.append(_subject(pattern, skill.path).but(title=entry.title[:MAX_TITLE]))
        if kind == "revise":
            texts[pattern.id] = _publishable(pattern.id, pattern.markdown, pattern.fingerprint.claims)
            if texts[pattern.id] == entry.markdown:
                raise ProposeError(f"The entry for pattern {pattern.id} says this already.")
        hashes.append(f"{pattern.id} {pattern.content_hash if kind == 'revise' else ','.join(entry.claims)}")
    files = apply_change(kind, subjects, texts, snapshot, workspace.settings)
    marker = Marker(kind=kind, source=destination.source, subjects=tuple(subjects))
    evidence = _evidence(workspace, changed[0], destination) if kind == "revise" and changed[0].steps else None
    _screen("The reason", why)
    body = change_body(marker, why, unified_diff(files, snapshot), evidence)
    return _plan(workspace, marker, files, digest("v1", kind, *sorted(hashes), length=8), body, snapshot)


def _refuse_status(workspace: Workspace, pattern: Pattern) -> None:
    if pattern.status in NOT_PROPOSED:
        lacks = (pattern.lacks or "it lacks witnesses").rstrip(".")
        raise ProposeError(f"Pattern {pattern.id} {NOT_PROPOSED[pattern.status].format(id=pattern.id, lacks=lacks)}.")
    if rejected := Known(patterns.load(workspace.store, [Status.IGNORED])).same_as(pattern.fingerprint):
        undo = f"`wellworn restore {rejected[0].id}` undoes that"
        raise ProposeError(f"Pattern {pattern.id} is much the same as {rejected[0].id}, which was rejected. {undo}.")


def _publishable(pattern_id: str, markdown: str, claims: Sequence[str]) -> str:
    """The text as one whole entry under this id."""
    markdown = wrap(pattern_id, markdown, claims)
    _screen(f"Pattern {pattern_id}", markdown)
    if [entry.markdown for entry in find_entries(markdown)] != [markdown] or outline(markdown).open_fence:
        raise ProposeError(f"The text of pattern {pattern_id} would not stay inside its entry.")
    return markdown


def _screen(what: str, text: str) -> None:
    if reasons := screen(text):
        raise ProposeError(f"{what} is not fit to publish: {'; '.join(reasons)}.")


def _subject(pattern: Pattern, path: str) -> Subject:
    known, title = pattern.fingerprint, pattern.title[:MAX_TITLE]
    claims, witnesses = known.claims[:MAX_HASHES], known.witnesses[:MAX_HASHES]
    return Subject(id=pattern.id, title=title, path=path, claims=claims, witnesses=witnesses, trigger=known.trigger)


def _evidence(workspace: Workspace, pattern: Pattern, destination: Destination) -> Evidence:
    stored = cases.find(workspace.store, (witness.case for witness in pattern.witnesses))
    public = {case.id for case in stored.values() if case.origin in ("history", "pull_request")}
    # A title is somebody's unproved text. One that fails the screen is left out, and the link stays.
    witnesses = tuple(witness.but(task="") if screen(witness.task) else witness for witness in pattern.witnesses)
    return Evidence(pattern.but(witnesses=witnesses), site=destination.site, public_cases=public)


def _plan(
    workspace: Workspace, marker: Marker, files: Sequence[SkillFile], content_hash: str, body: str, snapshot: Snapshot
) -> Plan:
    settings, subjects, file = workspace.settings.proposals, marker.subjects, files[0]
    what = f'"{inert(subjects[0].title)}"' if len(subjects) == 1 else f"{len(subjects)} learned patterns"
    summary = f"{VERBS[marker.kind]} {what}"
    _screen("The title", summary)
    commit_prefix = settings.title_prefix if settings.commit_prefix is None else settings.commit_prefix
    proposal = Proposal(
        kind=marker.kind,
        subjects=subjects,
        path=file.path,
        content=file.text,
        diff=unified_diff(files, snapshot),
        links={link.path: link.text for link in files if link.mode == SYMLINK},
        branch=f"{settings.branch_prefix}{slug(file.name, MAX_NAME) or 'skill'}-{content_hash}",
        base=snapshot.branch,
        title=f"{settings.title_prefix.strip()} {summary}".strip(),
        body=body,
    )
    about = f"Proposed by wellworn for pattern {', '.join(proposal.patterns)}."
    return Plan(proposal, files, f"{commit_prefix.strip()} {summary}\n\n{about}".strip())
