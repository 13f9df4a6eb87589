"""Works out a proposal in full, or refuses it, before anything is written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from wellworn.errors import ProposeError
from wellworn.forge.body import append_body, change_body, introduction
from wellworn.forge.bundle_body import bundle_body
from wellworn.forge.evidence import Evidence
from wellworn.forge.marker import Marker
from wellworn.forge.title import title_of
from wellworn.gates.passages import Passage
from wellworn.mining.recipes.checks import repeats_a_rejection
from wellworn.model.hashes import digest
from wellworn.model.pattern import Known, Pattern
from wellworn.model.proposal import Kind, Proposal, Subject
from wellworn.model.status import Status
from wellworn.safety.screen import screen
from wellworn.skills.changes import apply_change, unified_diff, with_change
from wellworn.skills.entry import find_entries, wrap
from wellworn.skills.skill import MAX_NAME, SYMLINK, SkillFile, slug
from wellworn.skills.snapshot import Snapshot
from wellworn.skills.target import Target, choose_target, has_room, named_target, why_not_beside
from wellworn.store import cases, patterns
from wellworn.text.markdown import code
from wellworn.text.outline import outline
from wellworn.usecases.measures.gates import Gates
from wellworn.usecases.measures.similarity import similarity_in
from wellworn.usecases.workspace import Workspace

MOST_CARRIED = 8
MAX_HASHES = 300
MAX_TITLE = 150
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
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Why a pattern did not come with the others, by its id."""


def plan_append(
    workspace: Workspace,
    pattern: Pattern,
    destination: Destination,
    target_skill: str | None,
    *,
    asked: bool = True,
    introduce: bool = False,
    companions: Sequence[Pattern] = (),
) -> Plan:
    """Of its `companions`, best first, it also carries those that are fit. The others hold up nothing."""
    snapshot, pattern = destination.snapshot, _ready(workspace, pattern)
    target, gates = _target(workspace, pattern, snapshot, target_skill), Gates(workspace)
    carried, left_out = [gates.passed(pattern, "Pattern", asked=asked)], {}
    file = _with_entries(target.file, carried)
    for other in companions:
        if len(carried) == MOST_CARRIED:
            break
        try:
            ready = gates.passed(_ready(workspace, other), "Pattern", beside=carried, asked=False)
            if reason := why_not_beside(ready, target, file, snapshot, workspace.settings):
                raise ProposeError(f"Pattern {other.id} cannot go to {file.path}, since {reason}.")
            file = _with_entries(file, [ready])
            carried.append(ready)
        except ProposeError as error:
            left_out[other.id] = str(error)
    carried.sort(key=lambda one: (-one.rank, one.id))
    file = _with_entries(target.file, carried)
    links = [SkillFile(path, leads_to, SYMLINK) for path, leads_to in target.links.items()]
    marker = Marker(kind="append", source=destination.source, subjects=tuple(_subject(p, file.path) for p in carried))
    evidence = [_evidence(workspace, one, destination, gates) for one in carried]
    first = introduction(workspace.settings.proposals, of_sessions=pattern.is_lesson) if introduce else ""
    if pattern.is_recipe:
        body = append_body(evidence[0], target, marker, first)
    else:
        body = bundle_body(evidence, target, file.text, marker, first)
    hashes = sorted(one.content_hash for one in carried)
    content_hash = digest("v1", "append", *hashes, length=8) if len(hashes) > 1 else hashes[0]
    return replace(_plan(workspace, marker, [file, *links], content_hash, body, snapshot), left_out=left_out)


def placed(workspace: Workspace, pattern: Pattern, snapshot: Snapshot) -> tuple[Pattern, Target]:
    """The pattern as it would be appended, and where. It refuses what `plan_append` does, but for the gates."""
    ready = _ready(workspace, pattern)
    target = _target(workspace, ready, snapshot, None)
    _with_entries(target.file, [ready])
    return ready, target


def _ready(workspace: Workspace, pattern: Pattern) -> Pattern:
    _refuse_status(workspace, pattern)
    return pattern.but(markdown=_publishable(pattern.id, pattern.markdown, pattern.fingerprint.claims))


def _target(workspace: Workspace, pattern: Pattern, snapshot: Snapshot, name: str | None) -> Target:
    if name is None:
        return choose_target(pattern, snapshot, workspace.settings, similarity_in(workspace))
    target = named_target(name, pattern, snapshot, workspace.settings)
    if not has_room(target.file, pattern.markdown, workspace.settings):
        workspace.progress.warn(f"{target.file.path} will be over its budget, which `wellworn audit` reports.")
    if target.drawback:
        workspace.progress.warn(f"{target.file.path} is a poor place for this entry, since {target.drawback}.")
    return target


def _with_entries(file: SkillFile, added: Sequence[Pattern]) -> SkillFile:
    for pattern in added:
        file = with_change("append", file, pattern.id, pattern.markdown)
    return file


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
        hashes.append(f"{pattern.id} {_revision_hash(pattern) if kind == 'revise' else ','.join(entry.claims)}")
    files = apply_change(kind, subjects, texts, snapshot, workspace.settings)
    marker = Marker(kind=kind, source=destination.source, subjects=tuple(subjects))
    evidence = _evidence(workspace, changed[0], destination) if kind == "revise" and changed[0].steps else None
    _screen("The reason", why)
    body = change_body(marker, why, unified_diff(files, snapshot), evidence)
    return _plan(workspace, marker, files, digest("v1", kind, *sorted(hashes), length=8), body, snapshot)


def _revision_hash(pattern: Pattern) -> str:
    """A revision may change only a command or a level, and neither is a claim."""
    extras = {
        f"{step.digest} {step.made_with} {step.usually}" for step in pattern.steps if step.made_with or step.usually
    }
    return " ".join([pattern.content_hash, *sorted(extras)])


def _refuse_status(workspace: Workspace, pattern: Pattern) -> None:
    if pattern.status in NOT_PROPOSED:
        lacks = (pattern.lacks or "it lacks witnesses").rstrip(".")
        raise ProposeError(f"Pattern {pattern.id} {NOT_PROPOSED[pattern.status].format(id=pattern.id, lacks=lacks)}.")
    ignored = patterns.load(workspace.store, [Status.IGNORED])
    repeated = [other for other in ignored if repeats_a_rejection(pattern, other)]
    if rejected := Known(ignored).same_as(pattern.fingerprint) or repeated:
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


def _evidence(workspace: Workspace, pattern: Pattern, destination: Destination, gates: Gates | None = None) -> Evidence:
    stored = cases.find(workspace.store, (witness.case for witness in pattern.witnesses))
    public = {case.id for case in stored.values() if case.origin in ("history", "pull_request")}
    # A title is somebody's unproved text. One that fails the screen is left out, and the link stays.
    witnesses = tuple(witness.but(task="") if screen(witness.task) else witness for witness in pattern.witnesses)
    cites = pattern.facts or any(step.cited for step in pattern.steps)
    commit = workspace.clone.default_tip() if workspace.clone and cites else None
    stated, cause = (gates.statement_of(pattern), gates.cause_of(pattern)) if gates else (None, None)
    return Evidence(
        pattern.but(witnesses=witnesses),
        destination.site,
        public,
        commit or "HEAD",
        stated_in=_place(stated),
        caused_in=_place(cause),
        cause=cause.text if cause and not screen(cause.text) else "",
        can_mend_cause=not (gates and cause) or gates.can_be_mended(cause),
        unverified=any(case.unverified for case in stored.values()),
    )


def _place(passage: Passage | None) -> str:
    return f"{code(passage.path)}{f', line {passage.line},' if passage.line else ''}" if passage else ""


def _plan(
    workspace: Workspace, marker: Marker, files: Sequence[SkillFile], content_hash: str, body: str, snapshot: Snapshot
) -> Plan:
    settings, subjects, file = workspace.settings.proposals, marker.subjects, files[0]
    summary = title_of(marker)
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
