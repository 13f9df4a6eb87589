"""Lessons from what nearly every session runs before it commits."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wellworn.cases.independence import testimony
from wellworn.cases.reward import changes_code
from wellworn.cases.shell.calls import ONLY_REPORTS, calls
from wellworn.cases.shell.invocations import Invocation, invocations
from wellworn.cases.shell.programs import verifies
from wellworn.mining.claims import command
from wellworn.mining.claims.alignment import consensus_order
from wellworn.mining.lessons.lesson import School, lesson
from wellworn.mining.lessons.runs import Run
from wellworn.mining.proof.judge import Bar
from wellworn.mining.thresholds import FEWEST_FOR_A_HABIT, MIN_SHARE, MIN_WITNESSES, SESSIONS_HEARD
from wellworn.mining.triggers import always
from wellworn.model.case import Case
from wellworn.model.claim import Claim, Held
from wellworn.model.pattern import Pattern
from wellworn.wording import listed

MOST_NAMED = 2
ARGUMENTS = " <arguments>"
RUNS_TESTS = re.compile(r"test|\b(?:jest|mocha|rspec|phpunit)\b")
OBVIOUS = "anyone runs the tests of what they changed"


class Check(NamedTuple):
    text: str
    name: str
    """Without its arguments, which differ from task to task."""


def habit_lessons(sessions: Sequence[Sequence[Run]], school: School) -> Iterator[Pattern]:
    """Where people commit by hand, the end of a session whose work was committed stands for the commit."""
    for by_hand in (False, True):
        ran: dict[str, list[Check]] = defaultdict(list)
        cases: list[Case] = []
        for session in sessions:
            for commit, before in _commits(session, by_hand=by_hand):
                ran[commit.id] += before
                cases += {run.case.id: run.case for run in session}.values()
        if len(groups := school.witnesses(cases)[:SESSIONS_HEARD]) >= FEWEST_FOR_A_HABIT:
            checks = [list(dict.fromkeys(one for case in own[::-1] for one in ran[case.id])) for own in groups]
            yield from _lesson(_claims(checks), groups, school)
            return


def _lesson(claimed: Sequence[Sequence[Claim]], groups: Sequence[list[Case]], school: School) -> Iterator[Pattern]:
    heard = [_without_workflows(testimony(cases)) for cases in groups]
    verdicts = school.judge(claimed, heard, Bar(MIN_SHARE, SESSIONS_HEARD))
    proved = [[claim.key for claim in own if not isinstance(verdicts[claim.key], Held)] for own in claimed]
    steps = [verdicts[key].but(verifies=command.is_check(verdicts[key].text or "")) for key in consensus_order(proved)]
    names = [(step.text or "").removesuffix(ARGUMENTS) for step in steps]
    title = f"Run {listed(names) if len(names) <= MOST_NAMED else 'the checks'} before committing"
    followed = [cases for cases, own in zip(groups, proved, strict=True) if own]
    if steps and (pattern := lesson(always.COMMITTING, title, always.WHEN[always.COMMITTING], steps, followed)):
        is_obvious = all((step.text or "").endswith(ARGUMENTS) and RUNS_TESTS.search(step.text or "") for step in steps)
        yield pattern.but(aside=OBVIOUS if is_obvious else None)


def _claims(checks: Sequence[Sequence[Check]]) -> list[list[Claim]]:
    """A check is published as most typed it, or else by its name."""
    typed = Counter(one for own in checks for one in own)
    texts = {}
    for one, count in reversed(typed.most_common()):
        is_usual = count >= MIN_SHARE * sum(any(other.name == one.name for other in own) for own in checks)
        is_whole = typed[Check(one.name, one.name)] >= MIN_WITNESSES
        texts[one.name] = one.text if is_usual else one.name + ARGUMENTS * (not is_whole)
    made = {
        name: Claim(kind=command.KIND.name, text=text, key=command.key_of_text(text)) for name, text in texts.items()
    }
    exact = {one.name for one in typed if one.text == texts[one.name] != one.name}
    return [
        list(dict.fromkeys(made[one.name] for one in own if one.name not in exact or one.text == texts[one.name]))
        for own in checks
    ]


def _without_workflows(case: Case) -> Case:
    """A workflow shows what CI runs, and tells nobody to run it first."""
    return case.but(sources=tuple(one for one in case.sources if not one.name.startswith(".github/workflows/")))


def _commits(session: Sequence[Run], *, by_hand: bool) -> Iterator[tuple[Case, list[Check]]]:
    """The case of each commit of code, and the checks and formatters that ran since the commit before it."""
    before: list[Check] = []
    has_code = False
    for run in session:
        has_code = has_code or changes_code(run.command.edited)
        before += filter(None, map(_as_check, invocations(run.command.run))) if has_code else ()
        if always.COMMITS.search(run.command.run) and has_code and not run.failed:
            yield run.case, before
            before, has_code = [], False
    if by_hand and has_code and (session[-1].case.checkpoints or session[-1].case.commits):
        yield session[-1].case, before


def _as_check(one: Invocation) -> Check | None:
    call = next(iter(calls(one.text)), None)
    if not (call and one.whole) or call.name[0] == "git" or not (verifies(one.text) or call.mends):
        return None
    names = (call.name[:length] for length in range(1, len(call.name)))
    name = next((name for name in names if len(name) > 1 and verifies(" ".join(name))), call.name)
    words = (*name, *call.mending_flags, *filter(ONLY_REPORTS.fullmatch, call.flags))
    place = f"cd {one.folder} && " if one.folder else ""
    return Check(place + one.whole, place + " ".join(words))
