"""Starts from a fix that several sessions found, and asks which error it ends."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

from wellworn.cases.shell.calls import Call
from wellworn.mining.lessons.fixes import Fix, fixes_in
from wellworn.mining.lessons.lesson import School
from wellworn.mining.lessons.runs import Run
from wellworn.mining.thresholds import MIN_SHARE, MIN_WITNESSES, NEARLY_ALWAYS

ORDINARY = re.compile(r"\bassert|\bexpect(?:ed)?\b", re.IGNORECASE)
"""Making a test pass is the task itself."""
SIGNS_TRIED = 6
FEW_LINES = 3


@dataclass
class Trouble:
    """An error, with one way past it."""

    sign: str
    fixes: list[Fix]
    met: list[Run]
    """Every run that had the error, fixed this way or not."""
    is_wrong_spelling: bool
    """Whether the command that it blames hardly ever works."""


def troubles_in(sessions: Sequence[Sequence[Run]], runs: Sequence[Run], school: School) -> list[Trouble]:
    """Those with the most witnesses first. `runs` are all the sessions' runs."""
    by_way: dict[Hashable, list[Fix]] = defaultdict(list)
    for fix in (fix for session in sessions for fix in fixes_in(session)):
        by_way[fix.way].append(fix)
    shared = (fixes for fixes in by_way.values() if count(school, failures(fixes)) >= MIN_WITNESSES)
    found = filter(None, (_trouble(fixes, runs, school) for fixes in shared))
    return sorted(found, key=lambda one: (-count(school, failures(one.fixes)), not one.is_wrong_spelling))


def failures(fixes: Iterable[Fix]) -> list[Run]:
    return [fix.failure for fix in fixes]


def count(school: School, runs: Iterable[Run]) -> int:
    return len({school.lineage[run.case.id] for run in runs})


def is_set_up(trouble: Trouble) -> bool:
    return not (trouble.fixes[0].retry or trouble.fixes[0].mends)


def _may_be_the_error(sign: str, fix: Fix) -> bool:
    """A formatter may only print what it would change, and a command that gives up at once prints nothing else."""
    is_all_it_said = bool(fix.failure.command.exit) and fix.failure.command.output.strip().count("\n") < FEW_LINES
    return not ORDINARY.search(sign) and (fix.mends or is_all_it_said or fix.failure.signs[sign].sounds_wrong)


def blamed(fixes: Sequence[Fix]) -> Callable[[Call], bool]:
    if retry := fixes[0].retry:
        return retry.respelling.is_needed_by
    names = {fix.failing.name[:2] for fix in fixes}
    return lambda call: call.name[:2] in names


def _trouble(fixes: Sequence[Fix], runs: Sequence[Run], school: School) -> Trouble | None:
    """With the sign that this fix ends most often and most surely."""
    is_blamed = blamed(fixes)
    tried = [run for run in runs if any(map(is_blamed, run.calls))]
    by_sign: dict[str, list[Fix]] = defaultdict(list)
    for fix in fixes:
        for sign in reversed(fix.failure.signs):
            if fix.ends(sign) and _may_be_the_error(sign, fix):
                by_sign[sign].append(fix)

    def strength(sign: str, met: Iterable[Run] = ()) -> float:
        fixed = count(school, failures(by_sign[sign]))
        sounds_wrong = by_sign[sign][0].failure.signs[sign].sounds_wrong
        return fixed * fixed / max(fixed, count(school, met)) * (1 if sounds_wrong else MIN_SHARE)

    found = []
    for sign in sorted(by_sign, key=strength, reverse=True)[:SIGNS_TRIED]:
        met = [run for run in tried if run.failed and sign in run.signs]
        sessions = {run.case.session for run in met}
        passed = [run for run in tried if not run.failed and run.case.session in sessions]
        if len(met) < NEARLY_ALWAYS * (len(met) + sum(sign in run.signs for run in passed)):
            continue  # The command prints it when all is well, too.
        is_wrong_spelling = bool(fixes[0].retry) and len(met) >= NEARLY_ALWAYS * (len(met) + len(passed))
        # A command that mostly works is not to blame, unless nothing but its spelling changed.
        own = [f for f in by_sign[sign] if is_wrong_spelling or not f.retry or (f.is_direct and f.retry.is_exact)]
        if count(school, failures(own)) >= MIN_WITNESSES:
            found.append((strength(sign, met), Trouble(sign, own, met, is_wrong_spelling)))
    return max(found, key=lambda one: one[0])[1] if found else None
