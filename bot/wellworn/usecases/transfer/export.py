"""Patterns as a file to give to others, without the project's names. Nothing here writes: a person sees it first."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from wellworn.errors import InputError
from wellworn.model.pattern import Pattern
from wellworn.model.status import PROVED, Status
from wellworn.safety.anonymise import Anonymiser
from wellworn.safety.screen import screen
from wellworn.sources.project_names import author_names, package_names
from wellworn.store import patterns
from wellworn.transfer.bundle import MAX_BYTES, MAX_PATTERNS, Format, SharedPattern, shared
from wellworn.transfer.json_form import first_fault, write_json
from wellworn.transfer.markdown_form import write_markdown
from wellworn.usecases.workspace import Workspace


@dataclass(frozen=True)
class Export:
    patterns: Sequence[SharedPattern]
    replaced: dict[str, str]
    """What was taken out, and what stands for it."""

    def text(self, form: Format) -> str:
        text = write_json(self.patterns) if form == "json" else write_markdown(self.patterns)
        if len(self.patterns) > MAX_PATTERNS or len(text.encode()) > MAX_BYTES:
            raise InputError("That is more than `wellworn import` takes in one file. Name some of the patterns' ids.")
        return text


def export(workspace: Workspace, ids: Sequence[str] = (), hide: Sequence[str] = ()) -> Export:
    """With no ids, every pattern that passed the proof and still stands. `hide` names more words to replace."""
    named = {pattern.id: pattern for pattern in (patterns.get(workspace.store, one) for one in ids)}
    chosen = list(named.values()) or patterns.load(workspace.store, PROVED)
    if not chosen:
        raise InputError("There are no patterns to export. `wellworn detect` finds them.")
    anonymiser = anonymiser_for(workspace, chosen, hide)
    return Export([anonymised(pattern, anonymiser) for pattern in chosen], anonymiser.replaced)


def anonymised(pattern: Pattern, anonymiser: Anonymiser) -> SharedPattern:
    if pattern.status is Status.CANDIDATE and not pattern.steps:
        raise InputError(f"Pattern {pattern.id} has no proved steps to export.")
    try:
        result = shared(pattern).reworded(anonymiser.text, anonymiser.markdown)
    except ValidationError as error:
        raise InputError(f"Pattern {pattern.id} does not fit in an export: {first_fault(error)}.") from None
    if reasons := screen(result.whole_text):
        raise InputError(f"Pattern {pattern.id} is not fit to share: {'; '.join(reasons)}.")
    return result


def anonymiser_for(workspace: Workspace, shown: Sequence[Pattern], hide: Sequence[str] = ()) -> Anonymiser:
    places = [name.split("/") for name in project_names(workspace)]
    actors = {witness.actor for pattern in shown for witness in pattern.witnesses if witness.actor}
    # Among thousands of authors, someone's handle is sure to be an ordinary word.
    authors = {name for name in author_names(workspace.clone) if " " in name} if workspace.clone else set()
    return Anonymiser(
        projects=[place[-1] for place in places],
        owners=[owner for place in places for owner in place[:-1]],
        people={workspace.actor, *actors, *authors},
        words=hide,
    )


def project_names(workspace: Workspace) -> list[str]:
    """Each is `NAME` or `OWNER/NAME`."""
    git = workspace.clone
    return [workspace.name, *((*package_names(git), git.path.name.removesuffix(".git")) if git else ())]
