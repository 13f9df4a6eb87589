"""Lessons from what nearly every session runs before it commits."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from wellworn.cases.independence import testimony
from wellworn.cases.reward import changes_code
from wellworn.cases.shell.calls import calls
from wellworn.cases.shell.invocations import invocations
from wellworn.cases.shell.programs import verifies
from wellworn.mining.claims import command
from wellworn.mining.claims.alignment import consensus_order
from wellworn.mining.lessons.lesson import School, lesson
from wellworn.mining.lessons.runs import Run
from wellworn.mining.proof.judge import Bar, judge
from wellworn.mining.thresholds import FEWEST_FOR_A_HABIT, MIN_SHARE, SESSIONS_HEARD
from wellworn.mining.triggers import always
from wellworn.model.case import Case
from wellworn.model.claim import Claim, Held
from wellworn.model.pattern import Pattern
from wellworn.wording import listed

MOST_NAMED = 2


def habit_lessons(sessions: Sequence[Sequence[Run]], school: School) -> Iterator[Pattern]:
    ran: dict[str, list[str]] = defaultdict(list)
    cases: list[Case] = []
    for session in sessions:
        for commit, before in _commits(session):
            ran[commit.id] += before
            cases += {run.case.id: run.case for run in session}.values()
    groups = school.witnesses(cases)[:SESSIONS_HEARD]
    if len(groups) < FEWEST_FOR_A_HABIT:
        return
    typed = [list(dict.fromkeys(text for case in own for text in ran.get(case.id, ()))) for own in groups]
    spellings = Counter(text for own in typed for text in own)
    by_key = {command.key_of_text(text): text for text, _ in reversed(spellings.most_common())}
    keys = [list(dict.fromkeys(map(command.key_of_text, own))) for own in typed]
    claimed = [[Claim(kind=command.KIND.name, text=by_key[key], key=key) for key in own] for own in keys]
    verdicts = judge(claimed, list(map(testimony, groups)), school.today, Bar(MIN_SHARE, SESSIONS_HEARD))
    proved = {key for key, verdict in verdicts.items() if not isinstance(verdict, Held)}
    order = consensus_order([[key for key in own if key in proved] for own in keys])
    steps = [verdicts[key].but(verifies=verifies(by_key[key])) for key in order]
    what = listed([by_key[key] for key in order]) if len(order) <= MOST_NAMED else "the checks"
    followed = [own for own, made in zip(groups, keys, strict=True) if proved.intersection(made)]
    when = always.WHEN[always.COMMITTING]
    if steps and (pattern := lesson(always.COMMITTING, f"Run {what} before committing", when, steps, followed)):
        yield pattern


def _commits(session: Sequence[Run]) -> Iterator[tuple[Case, list[str]]]:
    """The case of each commit of code, and the checks and formatters that ran since the commit before it."""
    before: list[str] = []
    has_code = False
    for run in session:
        has_code = has_code or changes_code(run.command.edited)
        for one in invocations(run.command.run) if has_code else ():
            if not one.text.startswith("git ") and (verifies(one.text) or any(call.mends for call in calls(one.text))):
                before.append(f"cd {one.folder} && {one.text}" if one.folder else one.text)
        if always.COMMITS.search(run.command.run) and has_code and not run.failed:
            yield run.case, before
            before, has_code = [], False
