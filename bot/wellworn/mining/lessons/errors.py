"""Lessons from errors: each trouble is put in words that all its witnesses saw, and proved."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence

from wellworn.cases.independence import Group, testimony
from wellworn.cases.shell.calls import ONLY_REPORTS
from wellworn.cases.shell.errors import missing_program
from wellworn.cases.shell.respelling import common_start, spelt
from wellworn.cases.shell.signs import shows
from wellworn.mining.claims import remedy, rewrite, risk_of
from wellworn.mining.lessons.fixes import Fix
from wellworn.mining.lessons.lesson import School, lesson
from wellworn.mining.lessons.runs import Run
from wellworn.mining.lessons.titles import title_of_fix
from wellworn.mining.lessons.troubles import Trouble, blamed, count, failures, is_set_up, troubles_in
from wellworn.mining.proof.judge import Bar
from wellworn.mining.thresholds import FIXED_SHARE, MIN_SHARE, MIN_WITNESSES, SESSIONS_HEARD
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
from wellworn.text.words import WORD


def error_lessons(sessions: Sequence[Sequence[Run]], school: School) -> Iterator[Pattern]:
    runs = [run for session in sessions for run in session if run.calls]
    ranked = troubles_in(sessions, runs, school)
    told: dict[Run, set[str]] = defaultdict(set)
    for trouble in ranked:
        is_told = 2 * sum(trouble.sign in told[run] for run in failures(trouble.fixes)) > len(trouble.fixes)
        if is_told or count(school, _since_mended(trouble, runs)) >= MIN_WITNESSES:
            continue
        # One error may take several steps, such as installing and then building.
        others = [one for one in ranked if one.sign == trouble.sign and one is not trouble and is_set_up(one)]
        if pattern := _lesson(trouble, others if is_set_up(trouble) else [], school):
            for fix in trouble.fixes if pattern.steps else ():
                told[fix.failure].update(filter(fix.ends, fix.failure.signs))
            yield pattern


def _lesson(trouble: Trouble, others: Sequence[Trouble], school: School) -> Pattern | None:
    fixes = _commonest_spelling(trouble.fixes, school)
    if not _may_quote(text := _error_text(fixes, trouble.sign)):
        return None
    parts = [(one, _commonest_spelling(one.fixes, school)) for one in (trouble, *others)]
    verdicts = [_verdict(one, own, text, school, is_alone=not others) for one, own in parts]
    done = fixes[0].failure.case.commands
    verdicts.sort(key=lambda step: next((n for n, one in enumerate(done) if (step.text or "") in one.run), 0))
    claim = next((one for one in reversed(verdicts) if not isinstance(one, Held)), verdicts[0])
    trigger = Trigger(kind=ERROR, text=text, command=claim.trigger or _failing_command(fixes, school))
    fixed, met = _lineages(fixes, school), _who_met(trouble, fixes, text, school)
    followed = [cases for cases in met if school.lineage[cases[0].id] in fixed]
    pattern = lesson(trigger, title_of_fix(claim, trigger), error.when(trigger), verdicts, followed)
    # Another spelling of the fix is no witness for these words, but it does show that the fix is right.
    alike = _lineages(trouble.fixes, school)
    agreed = sum(school.lineage[cases[0].id] in alike for cases in met) / len(met)
    return pattern and pattern.but(confidence=max(pattern.confidence, round(agreed, 3) * bool(pattern.steps)))


def _lineages(fixes: Sequence[Fix], school: School) -> set[Hashable]:
    return {school.lineage[fix.failure.case.id] for fix in fixes}


def _who_met(trouble: Trouble, fixes: Sequence[Fix], text: str, school: School) -> list[Group]:
    mended = set(failures(fixes))
    return school.witnesses(run.case for run in trouble.met if run in mended or shows(run.command.output, text))


def _commonest_spelling(fixes: Sequence[Fix], school: School) -> list[Fix]:
    spellings = ([fix for fix in fixes if fix.key == key] for key in sorted({fix.key for fix in fixes}, key=len))
    return max(spellings, key=lambda own: count(school, failures(own)))


def _error_text(fixes: Sequence[Fix], sign: str) -> str:
    """Only what every witness saw, with a gap for the rest."""
    seen = [fix.failure.signs[sign].words for fix in fixes]
    words = shared_words(seen)
    words += [GAP] * any(one[-1].lower() != words[-1].lower() for one in seen if words)
    return re.sub(rf"{GAP}(?: {GAP})+", GAP, " ".join(words)).removeprefix(f"{GAP} ").replace("`", "'")


def _claim(fixes: Sequence[Fix], text: str) -> Claim:
    if not (retries := [fix.retry for fix in fixes if fix.retry]):
        return remedy.claim_of(Counter(fix.remedy for fix in fixes).most_common(1)[0][0])
    name = common_start([retry.name for retry in retries])
    has_more = any(retry.has_more or retry.name != name for retry in retries)
    if has_more and name[:1] == (missing_program(text),):
        name = name[:1]  # It is missing whatever it is asked to do.
    failing, working = spelt(retries[0].respelling, name, has_more=has_more)
    return rewrite.claim_of(working, failing)


def _failing_command(fixes: Sequence[Fix], school: School) -> str | None:
    """The one that most witnesses ran. Of a line's several calls, that is the one most like the fix."""
    ran: dict[tuple[str, ...], list[Run]] = defaultdict(list)
    for fix in fixes:
        ran[*fix.failing.name, *filter(ONLY_REPORTS.fullmatch, fix.failing.flags)].append(fix.failure)
    name = max(ran, key=lambda one: (count(school, ran[one]), len(common_start([one, fixes[0].key.split()]))))
    is_usual = count(school, ran[name]) >= max(MIN_WITNESSES, MIN_SHARE * count(school, failures(fixes)))
    return " ".join(name) if is_usual and _may_quote(" ".join(name)) else None


def _may_quote(text: str) -> bool:
    """A trigger is published beside its fix, and an agent may read it as something to do."""
    return bool(text) and not (has_redaction(text) or risk_of_text(text) or unfit_for_a_skill(code(text)))


def _verdict(trouble: Trouble, fixes: Sequence[Fix], text: str, school: School, *, is_alone: bool) -> Step | Held:
    """Whoever spelt the same fix another way speaks neither for this spelling nor against it."""
    claim = _claim(fixes, text)
    fixed, alike = _lineages(fixes, school), _lineages(trouble.fixes, school)
    met = _who_met(trouble, fixes, text, school)
    heard = [testimony(cases) for cases in met if school.lineage[cases[0].id] not in alike - fixed]
    if not risk_of(claim):
        # One step alone is shown to work. Among several, a planted one could ride along.
        heard = [_told_of(case, text, None if is_alone else school.today.tree.files) for case in heard]
    claimed = [[claim] if school.lineage[case.id] in fixed else [] for case in heard]
    return school.judge(claimed, heard, Bar(FIXED_SHARE, SESSIONS_HEARD))[claim.key]


def _since_mended(trouble: Trouble, runs: Sequence[Run]) -> list[Run]:
    """Later runs in which the same people typed it the old way, and it worked."""
    if not trouble.is_wrong_spelling:
        return []
    is_blamed, people = blamed(trouble.fixes), {run.case.actor for run in trouble.met}
    last = max((run.case.time for run in trouble.met if run.case.time), default=None)
    later = (run for run in runs if last and run.case.time and run.case.time > last and run.case.actor in people)
    return [run for run in later if run.command.exit == 0 and not run.failed and any(map(is_blamed, run.calls))]


def _told_of(case: Case, text: str, among: Collection[str] | None) -> Case:
    """Without the sources that say nothing of this error: a guide that lists a command does not say what that ends.

    With `among`, only those files are left out.
    """
    if among is not None:
        return case.but(
            sources=tuple(one for one in case.sources if one.name not in among or _speaks_of(one.text, text))
        )
    return case.but(
        sources=tuple(source for source in case.sources if _speaks_of(source.text, text)),
        commands=tuple(one if _speaks_of(one.output, text) else one.but(output="") for one in case.commands),
        asked=tuple(prompt for prompt in case.asked if _speaks_of(prompt, text)),
        task=case.task if _speaks_of(case.task, text) else "",
    )


def _speaks_of(read: str, text: str) -> bool:
    """People quote the heart of a message, and leave out its label."""
    wanted = set(WORD.findall(text.lower())) - {"error", "fatal"}
    needed, lower = MIN_SHARE * len(wanted), read.lower()
    if sum(word in lower for word in wanted) < needed:
        return False
    return any(len(wanted.intersection(WORD.findall(line))) >= needed for line in lower.split("\n"))
