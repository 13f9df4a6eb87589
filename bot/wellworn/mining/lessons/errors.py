"""Lessons from errors. The search starts from a fix that several sessions found, and asks which error it ends."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from wellworn.cases.independence import Group, testimony
from wellworn.cases.shell.calls import ONLY_REPORTS, Call
from wellworn.cases.shell.respelling import common_start, spelt
from wellworn.cases.shell.signs import shows
from wellworn.mining.claims import remedy, rewrite, risk_of
from wellworn.mining.lessons.fixes import Fix, fixes_in
from wellworn.mining.lessons.lesson import School, lesson
from wellworn.mining.lessons.runs import Run
from wellworn.mining.lessons.titles import title_of_fix
from wellworn.mining.proof.judge import Bar, judge
from wellworn.mining.thresholds import FIXED_SHARE, MIN_SHARE, MIN_WITNESSES, NEARLY_ALWAYS, RECENT
from wellworn.mining.triggers import error
from wellworn.model.case import Case
from wellworn.model.claim import Claim, Held, Step
from wellworn.model.pattern import Pattern
from wellworn.model.trigger import ERROR, Trigger
from wellworn.safety.loaders import unfit_for_a_skill
from wellworn.safety.redact import has_redaction
from wellworn.safety.risk import risk_of_text
from wellworn.text.markdown import code
from wellworn.text.shared_words import GAP, shared_words

SOUNDS_WRONG = re.compile(
    r"error|fatal|fail|\bno\b|\bnot\b|n't\b|cannot|unable|invalid|missing|denied|refused|unknown|unrecogni|unexpected"
    r"|required|\bwould\b",
    re.IGNORECASE,
)
ORDINARY = re.compile(r"\bassert|\bexpect(?:ed)?\b", re.IGNORECASE)
"""Making a test pass is the task itself."""
SIGNS_TRIED = 6


@dataclass
class Trouble:
    """An error, with one way past it."""

    sign: str
    fixes: list[Fix]
    met: list[Run]
    """Every run that had the error, fixed this way or not."""
    is_wrong_spelling: bool
    """Whether the command that it blames hardly ever works."""


def error_lessons(sessions: Sequence[Sequence[Run]], school: School) -> Iterator[Pattern]:
    by_way: dict[Hashable, list[Fix]] = defaultdict(list)
    for fix in (fix for session in sessions for fix in fixes_in(session)):
        by_way[fix.way].append(fix)
    runs = [run for session in sessions for run in session if run.calls]
    shared = (fixes for fixes in by_way.values() if _count(school, _failures(fixes)) >= MIN_WITNESSES)
    troubles = filter(None, (_trouble(fixes, runs, school) for fixes in shared))
    told: dict[Run, set[str]] = defaultdict(set)
    ranked = sorted(troubles, key=lambda one: (-_count(school, _failures(one.fixes)), not one.is_wrong_spelling))
    for trouble in ranked:
        if 2 * sum(trouble.sign in told[run] for run in _failures(trouble.fixes)) > len(trouble.fixes):
            continue
        # One error may take several steps, such as installing and then building.
        others = [one for one in ranked if one.sign == trouble.sign and one is not trouble and _is_set_up(one)]
        if pattern := _lesson(trouble, others if _is_set_up(trouble) else [], runs, school):
            for fix in trouble.fixes:
                told[fix.failure].update(filter(fix.ends, fix.failure.signs))
            yield pattern


def _failures(fixes: Iterable[Fix]) -> list[Run]:
    return [fix.failure for fix in fixes]


def _count(school: School, runs: Iterable[Run]) -> int:
    return len({school.lineage[run.case.id] for run in runs})


def _is_set_up(trouble: Trouble) -> bool:
    return not (trouble.fixes[0].retry or trouble.fixes[0].mends)


def _blamed(fixes: Sequence[Fix]) -> Callable[[Call], bool]:
    if retry := fixes[0].retry:
        return retry.respelling.is_needed_by
    names = {fix.failing.name[:2] for fix in fixes}
    return lambda call: call.name[:2] in names


def _trouble(fixes: Sequence[Fix], runs: Sequence[Run], school: School) -> Trouble | None:
    """With the sign that this fix ends most often and most surely."""
    is_blamed = _blamed(fixes)
    tried = [run for run in runs if any(map(is_blamed, run.calls))]
    by_sign: dict[str, list[Fix]] = defaultdict(list)
    for fix in fixes:
        for sign in reversed(fix.failure.signs):
            if fix.ends(sign) and not ORDINARY.search(sign):
                by_sign[sign].append(fix)

    def strength(sign: str, met: Iterable[Run] = ()) -> float:
        fixed = _count(school, _failures(by_sign[sign]))
        sounds_wrong = SOUNDS_WRONG.search(" ".join(by_sign[sign][0].failure.signs[sign].words))
        return fixed * fixed / max(fixed, _count(school, met)) * (1 if sounds_wrong else MIN_SHARE)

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
        if _count(school, _failures(own)) >= MIN_WITNESSES:
            found.append((strength(sign, met), Trouble(sign, own, met, is_wrong_spelling)))
    return max(found, key=lambda one: one[0])[1] if found else None


def _lesson(trouble: Trouble, others: Sequence[Trouble], runs: Sequence[Run], school: School) -> Pattern | None:
    fixes = _commonest_spelling(trouble.fixes, school)
    text = _error_text(fixes, trouble.sign)
    if not text or has_redaction(text) or risk_of_text(text) or unfit_for_a_skill(code(text)):
        return None
    claim = _claim(fixes)
    trigger = Trigger(kind=ERROR, text=text, command=claim.trigger or _failing_command(fixes, school))
    verdicts = [_verdict(claim, fixes, trouble, text, runs, school)]
    if not isinstance(verdicts[0], Held):
        more = (_verdict(_claim(one.fixes), one.fixes, one, text, runs, school) for one in others)
        verdicts += (verdict for verdict in more if not isinstance(verdict, Held))
        done = fixes[0].failure.case.commands
        verdicts.sort(key=lambda step: next((n for n, one in enumerate(done) if (step.text or "") in one.run), 0))
    followed = school.witnesses(fix.failure.case for fix in fixes)
    return lesson(trigger, title_of_fix(claim, trigger), error.when(trigger), verdicts, followed)


def _commonest_spelling(fixes: Sequence[Fix], school: School) -> list[Fix]:
    spellings = ([fix for fix in fixes if fix.key == key] for key in sorted({fix.key for fix in fixes}, key=len))
    return max(spellings, key=lambda own: _count(school, _failures(own)))


def _error_text(fixes: Sequence[Fix], sign: str) -> str:
    """Only what every witness saw, with a gap for the rest."""
    seen = [fix.failure.signs[sign].words for fix in fixes]
    words = shared_words(seen)
    words += [GAP] * any(one[-1].lower() != words[-1].lower() for one in seen if words)
    text = re.sub(rf"{GAP}(?: {GAP})+", GAP, " ".join(words)).removeprefix(f"{GAP} ")
    return "" if "`" in text.replace("`", "", text.count("`") // 2 * 2) else text.replace("`", "'")


def _claim(fixes: Sequence[Fix]) -> Claim:
    if not (retries := [fix.retry for fix in fixes if fix.retry]):
        return remedy.claim_of(Counter(fix.remedy for fix in fixes).most_common(1)[0][0])
    name = common_start([retry.name for retry in retries])
    has_more = any(retry.has_more or retry.name != name for retry in retries)
    failing, working = spelt(retries[0].respelling, name, has_more=has_more)
    return rewrite.claim_of(working, failing)


def _failing_command(fixes: Sequence[Fix], school: School) -> str | None:
    """The one that most witnesses ran. Of a line's several calls, that is the one most like the fix."""
    ran: dict[tuple[str, ...], list[Run]] = defaultdict(list)
    for fix in fixes:
        ran[*fix.failing.name, *filter(ONLY_REPORTS.fullmatch, fix.failing.flags)].append(fix.failure)
    name = max(ran, key=lambda one: (_count(school, ran[one]), len(common_start([one, fixes[0].key.split()]))))
    is_usual = _count(school, ran[name]) >= max(MIN_WITNESSES, MIN_SHARE * _count(school, _failures(fixes)))
    text = " ".join(name)
    return text if is_usual and not (has_redaction(text) or risk_of_text(text) or unfit_for_a_skill(code(text))) else None


def _verdict(
    claim: Claim, fixes: Sequence[Fix], trouble: Trouble, text: str, runs: Sequence[Run], school: School
) -> Step | Held:
    """Whoever spelt the same fix another way speaks neither for this spelling nor against it."""
    fixed, alike = ({school.lineage[fix.failure.case.id] for fix in own} for own in (fixes, trouble.fixes))
    cases = [run.case for run in (*trouble.met, *_since_mended(trouble, runs)) if shows(run.command.output, text) or not run.failed]
    groups: list[Group] = [own for own in school.witnesses(cases) if school.lineage[own[0].id] not in alike - fixed]
    heard = [testimony(own) if risk_of(claim) else _told_of(testimony(own), text) for own in groups]
    claimed = [[claim] if school.lineage[case.id] in fixed else [] for case in heard]
    if not any(claimed):
        heard, claimed = [fixes[0].failure.case], [[claim]]
    return judge(claimed, heard, school.today, Bar(FIXED_SHARE, RECENT))[claim.key]


def _since_mended(trouble: Trouble, runs: Sequence[Run]) -> list[Run]:
    """Later runs in which the same people typed it the old way, and it worked."""
    if not trouble.is_wrong_spelling:
        return []
    is_blamed, people = _blamed(trouble.fixes), {run.case.actor for run in trouble.met}
    last = max((run.case.time for run in trouble.met if run.case.time), default=None)
    later = (run for run in runs if last and run.case.time and run.case.time > last and run.case.actor in people)
    return [run for run in later if run.command.exit == 0 and not run.failed and any(map(is_blamed, run.calls))]


def _told_of(case: Case, text: str) -> Case:
    """With only what it read of this error. A guide that lists a command does not say which error that ends."""
    return case.but(
        sources=tuple(source for source in case.sources if _speaks_of(source.text, text)),
        commands=tuple(one if _speaks_of(one.output, text) else one.but(output="") for one in case.commands),
        asked=tuple(prompt for prompt in case.asked if _speaks_of(prompt, text)),
        task=case.task if _speaks_of(case.task, text) else "",
    )


def _speaks_of(read: str, text: str) -> bool:
    """People quote the heart of a message, and leave out its label."""
    wanted = set(re.findall(r"\w\w+", text.lower())) - {"error", "fatal"}
    lower = read.lower()
    if sum(word in lower for word in wanted) < MIN_SHARE * len(wanted):
        return False
    return any(len(wanted.intersection(re.findall(r"\w\w+", line))) >= MIN_SHARE * len(wanted) for line in lower.split("\n"))
