"""Two patterns are twins if they are one practice. It may have changed between them, so one would revise the other."""

from collections.abc import Iterable
from dataclasses import dataclass

from wellworn.entries.parse import steps_of
from wellworn.gates.conventions import checks_all_of
from wellworn.gates.duplicates import SAME_MEANING, find_repeat
from wellworn.gates.passages import Passage
from wellworn.mining.claims import command, file, line
from wellworn.mining.match import covered, match
from wellworn.model.case import Case, FileChange
from wellworn.model.pattern import Pattern, mostly_shared
from wellworn.model.shapes import PLACEHOLDER
from wellworn.model.trigger import ERROR
from wellworn.skills.entry import claims_in, unwrap
from wellworn.text.words import Similarity


@dataclass(frozen=True)
class Twin:
    pattern: Pattern
    figure: str


def find_twin(pattern: Pattern, others: Iterable[Pattern], similarity: Similarity) -> Twin | None:
    for other in others:
        if other.id != pattern.id and (figure := _why_twins(pattern, other, similarity)):
            return Twin(other, figure)
    return None


def _why_twins(pattern: Pattern, other: Pattern, similarity: Similarity) -> str | None:
    if pattern.is_lesson or other.is_lesson:
        return _as_lessons(pattern, other)
    if pattern.is_convention or other.is_convention:
        return "it checks the same files" if pattern.is_convention and checks_all_of(other, pattern) else None
    ours, theirs = _claims(pattern), _claims(other)
    if mostly_shared(ours, theirs):
        return f"{len(ours & theirs)} of its {len(ours)} claims"
    steps, their_steps = _outline(pattern), _outline(other)
    shared = len(steps & their_steps)
    if shared and shared >= min(len(steps), len(their_steps)) / 2:
        near = similarity(pattern.title, [other.title])[0]
        if near > SAME_MEANING:
            return f"the same task, similarity {near:.2f}, and {shared} of its {len(steps)} files and commands"
    return _repeats(pattern, other, similarity)


def _as_lessons(pattern: Pattern, other: Pattern) -> str | None:
    """One fix may end several errors, and many things are done before a commit."""
    ours, theirs = ({step.digest for step in steps_of(one)} for one in (pattern, other))
    if pattern.trigger.kind == ERROR and pattern.trigger == other.trigger:
        return "the same error of the same command"
    is_same = (pattern.trigger.kind, pattern.trigger.text) == (other.trigger.kind, other.trigger.text)
    return "the same steps at the same moment" if is_same and ours and ours <= theirs else None


def find_covering(pattern: Pattern, others: Iterable[Pattern], similarity: Similarity) -> Twin | None:
    """A twin that has every claim of this pattern, or says it all in other words, for at least the same agents."""
    for other in others:
        if other.agents and not (pattern.agents and set(pattern.agents) <= set(other.agents)):
            continue
        if twin := find_twin(pattern, [other], similarity):
            covered = pattern.is_convention or (_claims(pattern) and _claims(pattern) <= _claims(other))
            if covered or (pattern.is_recipe and _repeats(pattern, other, similarity)):
                return twin
    return None


def _repeats(pattern: Pattern, other: Pattern, similarity: Similarity) -> str | None:
    repeat = find_repeat(unwrap(pattern.markdown), [Passage("", 0, unwrap(other.markdown))], similarity)
    return repeat.figure if repeat else None


def _claims(pattern: Pattern) -> set[str]:
    """A marker keeps its claims when a person rewrites the entry, so they no longer speak for it."""
    return set() if pattern.edited else set(pattern.fingerprint.claims) or claims_in(pattern.markdown)


def _outline(pattern: Pattern) -> set[tuple[str | None, str]]:
    """Its commands, and its files without their folders, which may have moved."""
    steps = steps_of(pattern)
    named = [(step.action, (step.path or "").rpartition("/")[2]) for step in file.KIND.of(steps)]
    named += [(None, step.text or "") for step in command.KIND.of(steps)]
    return {(action, PLACEHOLDER.sub("*", text)) for action, text in named}


def covering(pattern: Pattern, others: Iterable[Pattern]) -> Pattern | None:
    """One whose placeholders already stand for all of this one's files, as a provider's do for a bank provider's."""
    files = [FileChange(action=s.action, path=s.path) for s in file.KIND.of(pattern.steps) if s.action and s.path]
    if len(files) < 2 or len(files) + len(line.KIND.of(pattern.steps)) < len(pattern.steps):
        return None
    work = Case(id="", task="", success=True, reward=1, files=tuple(files))
    # An entry has stored steps only on a machine that mined it. Its text is the same everywhere.
    entries = ((other, steps_of(other)) for other in others)
    general = ((other, steps) for other, steps in entries if any("<" in (step.path or "") for step in steps))
    return next((other for other, steps in general if covered(steps, work) == match(steps, work).share == 1), None)
