"""The words of a pull request that adds conventions: each in a few lines, with its evidence folded below."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from wellworn.forge.body import ROWS, choices, first_that_fits, place_of, small_print, who_loads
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
        f"This adds {counted(len(carried), 'convention')} from this repository's history to {place_of(target)}, "
        f"so that a coding agent that changes one file knows what else must change. {who_loads(target)} If you run "
        f"`wellworn check`, it catches a change that forgets {'one' if are_many else 'it'}."
    ]
    closing = [_undescribed(carried, text), choices(are_many=are_many), introduction]

    def blocks(rows: int) -> Iterator[str]:
        yield from opening
        for number, evidence in enumerate(carried, 1):
            yield f"### {f'{number}. ' * are_many}{plain(evidence.pattern.title)}"
            yield from _convention(evidence, rows)
        yield from closing
        yield folded("The evidence", "\n\n".join(block for one in carried for block in _folded_part(one, rows)))
        yield small_print(_restoring(carried), _placing(carried, target, text))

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


def _restoring(carried: Sequence[Evidence]) -> str:
    if len(carried) > 1:
        return "`wellworn restore ID`, then `wellworn propose ID`. The ids are in the evidence above"
    return f"`wellworn restore {carried[0].pattern.id}`, then `wellworn propose {carried[0].pattern.id}`"


def _undescribed(carried: Sequence[Evidence], text: str) -> str:
    paths = trigger_paths("\n".join(one.pattern.markdown for one in carried))
    if unnamed := [code(path) for path in paths if path not in described_paths(text)]:
        return f"Name {listed(unnamed)} in the skill's description, so that agents load it in time."
    return ""


def _placing(carried: Sequence[Evidence], target: Target, text: str) -> str:
    why = f"This skill was chosen because {target.why}."
    if _undescribed(carried, text):
        return why
    if target.is_new or described_paths(text) == described_paths(target.file.text):
        return f"{why} Its description names the paths, so that agents load it when they edit those files."
    return f"{why} The new paths are added to its description, so that agents load it when they edit those files."


def _folded_part(evidence: Evidence, rows: int) -> Iterator[str]:
    yield f"#### {plain(evidence.pattern.title)} (`{evidence.pattern.id}`)"
    yield summary(evidence.pattern)
    yield from details(evidence, min(rows, MOST_WITNESSES))
