"""The words of a pull request that adds conventions: each in a few lines, with its evidence folded below."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from wellworn.forge.body import FEWER, ROWS, UNDO, first_that_fits, place_of, who_loads
from wellworn.forge.evidence import Evidence, citations, details, folded, risks, summary, trial
from wellworn.forge.marker import Marker
from wellworn.model.claim import Step
from wellworn.skills.conventions import described_paths, trigger_paths
from wellworn.skills.target import Target
from wellworn.text.conditions import titled
from wellworn.text.markdown import code, command, plain
from wellworn.text.sentences import CONDITION
from wellworn.wording import counted, listed

MOST_WITNESSES = 5
MOST_STEPS = 20


def conventions_body(
    carried: Sequence[Evidence], target: Target, text: str, marker: Marker, introduction: str = ""
) -> str:
    """`text` is the skill's, with the new entries."""
    are_many = len(carried) > 1
    opening = [
        f"This adds {counted(len(carried), 'convention')} from this repository's history to {place_of(target)}. "
        f"Coding agents read {'them' if are_many else 'it'} there, and `wellworn check` then catches the change that "
        f"forgets {'one' if are_many else 'it'}.",
        introduction,
    ]
    closing = ["### Your call", _choices(carried), f"{who_loads(target)} {_description(carried, target, text)}"]

    def blocks(rows: int) -> Iterator[str]:
        yield from opening
        for number, evidence in enumerate(carried, 1):
            yield f"### {f'{number}. ' * are_many}{plain(evidence.pattern.title)}"
            yield from _convention(evidence, rows)
        yield from closing
        yield folded("The evidence", "\n\n".join(block for one in carried for block in _folded_part(one, rows)))

    return first_that_fits(map(blocks, ROWS), marker)


def _convention(evidence: Evidence, rows: int) -> Iterator[str]:
    pattern = evidence.pattern
    shown = pattern.steps[: max(5, min(rows, MOST_STEPS))]
    yield from (f"When {line[2].strip().removesuffix('.')}:" for line in CONDITION.finditer(pattern.markdown))
    alike: dict[tuple[str, str], list[str]] = defaultdict(list)
    for step in shown:
        alike[_verb(step), _ending(step)].append(code(step.path or ""))
    yield "\n".join(f"- {verb} {listed(paths)}{ending}" for (verb, ending), paths in alike.items())
    if len(pattern.steps) > len(shown):
        yield f"The diff has {counted(len(pattern.steps) - len(shown), 'more step')}."
    yield from risks(pattern, rows)
    stated = f"{evidence.stated_in} says this in prose already, but only an entry can be checked."
    yield " ".join(filter(None, [trial(pattern), *citations(evidence, shown), evidence.stated_in and stated]))


def _verb(step: Step) -> str:
    by_hand = f"{'create' if step.action == 'add' else 'update'}{' every one of' * step.every}"
    return f"{'usually ' * step.usually}{'regenerate' if step.generated else by_hand}"


def _ending(step: Step) -> str:
    how = f" with {command(step.made_with)}" if step.made_with else ""
    how += f", and always in a change{titled(step.always_for)}" if step.usually and step.always_for else ""
    if step.approved_by:
        return f"{how}: **approved by {plain(step.approved_by)}, not reproduced**."
    return f"{how}: reproduced in **{step.witnesses} of {step.of}** independent cases."


def _choices(carried: Sequence[Evidence]) -> str:
    first, are_many = carried[0].pattern.id, len(carried) > 1
    restore = "`wellworn restore ID`, then `wellworn propose ID`. The ids are in the evidence below"
    choices = [
        "**Accept:** mark this ready for review, and merge. Reword an entry first if you like: `check` follows your "
        "words, and your commits are never overwritten.",
        "**Drop just one:** on this branch, delete its entry with the two comments around it, then merge. Only that "
        "one is rejected, and it will not come back." * are_many,
        f"**Reject{' all' * are_many}:** close this. {'None will' if are_many else 'It will not'} come back, and the "
        "branch is deleted.",
        f"**Undo a rejection:** {UNDO}. Or run "
        f"{restore if are_many else f'`wellworn restore {first}`, then `wellworn propose {first}`'}.",
        FEWER,
    ]
    return "\n".join(f"- {choice}" for choice in choices if choice)


def _description(carried: Sequence[Evidence], target: Target, text: str) -> str:
    why = f"This skill was chosen because {target.why}."
    paths = trigger_paths("\n".join(one.pattern.markdown for one in carried))
    if unnamed := [code(path) for path in paths if path not in described_paths(text)]:
        return f"{why} Its description is left as it is. Name {listed(unnamed)} there, so that agents load it in time."
    if target.is_new or described_paths(text) == described_paths(target.file.text):
        return f"{why} Its description names the paths, so that agents load it when they edit those files."
    return f"{why} The new paths are added to its description, so that agents load it when they edit those files."


def _folded_part(evidence: Evidence, rows: int) -> Iterator[str]:
    yield f"#### {plain(evidence.pattern.title)} (`{evidence.pattern.id}`)"
    yield summary(evidence.pattern)
    yield from details(evidence, min(rows, MOST_WITNESSES))
