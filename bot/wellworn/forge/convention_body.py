"""What a pull request says of each convention that it adds."""

from collections import defaultdict
from collections.abc import Iterator

from wellworn.forge.evidence import Evidence, citations, risks, trial
from wellworn.model.claim import Step
from wellworn.text.conditions import titled
from wellworn.text.markdown import code, command, plain
from wellworn.text.sentences import CONDITION
from wellworn.wording import counted, listed

MOST_STEPS = 20


def conventions_opening(count: int, place: str, loaded: str) -> str:
    return (
        f"This adds {counted(count, 'convention')} from this repository's history to {place}, "
        f"so that a coding agent that changes one file knows what else must change. {loaded} If you run "
        f"`wellworn check`, it catches a change that forgets {'one' if count > 1 else 'it'}."
    )


def convention_blocks(evidence: Evidence, rows: int) -> Iterator[str]:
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
    stated = f"{evidence.stated_in} says this in prose already. The entry adds it to `wellworn check`."
    yield " ".join(filter(None, [trial(pattern), *citations(evidence, shown), evidence.stated_in and stated]))


def _verb(step: Step) -> str:
    by_hand = f"{'create' if step.action == 'add' else 'update'}{' every one of' * step.every}"
    return f"{'usually ' * step.usually}{'regenerate' if step.generated else by_hand}"


def _ending(step: Step) -> str:
    how = f" with {command(step.made_with)}" if step.made_with else ""
    how += f", as is expected of a change{titled(step.always_for)}" if step.usually and step.always_for else ""
    if step.approved_by:
        return f"{how}: **approved by {plain(step.approved_by)}, not reproduced**."
    return f"{how}: reproduced in **{step.witnesses} of {step.of}** independent cases."
