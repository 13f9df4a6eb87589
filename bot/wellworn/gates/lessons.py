"""What a guide has to do with a lesson: it may cause its error, or give its fix already."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from wellworn.cases.shell.calls import ONLY_REPORTS, calls
from wellworn.cases.shell.errors import missing_program
from wellworn.cases.shell.respelling import Part, Respelling
from wellworn.entries.fixes import command_of, fixed_words, is_spelt_wrongly
from wellworn.entries.parse import steps_of
from wellworn.gates.passages import Passage, passages
from wellworn.mining.claims import command, correction, describe, rewrite
from wellworn.model.claim import Step
from wellworn.model.pattern import Pattern
from wellworn.model.trigger import ERROR, Trigger
from wellworn.skills.entry import unwrap
from wellworn.text.markdown import code
from wellworn.text.mentions import Mention, includes, mentions
from wellworn.text.sections import sections
from wellworn.text.sentences import sentences
from wellworn.text.words import NEGATION, VERBS, polar_stems, root, stems

MAX_STATEMENT = 500
MAX_SECTION = 3000
LONGEST_BLOCK = 40
MOST_OF_AN_ERROR = 0.7
ORDERS = re.compile(r"\b(?:run|use|call|invoke|type|execute|with|via)\b[^.;]{0,30}$", re.IGNORECASE)
LISTED = re.compile(r"[ `*]*(?:$|[-–—:#(|]|to |for )")
"""What follows a command that is given by itself, or with what it is for."""
ORDERS_A_PREFIX = re.compile(r"\b(?:always|prefix\w*|prepend|wrap|through|all|every)\b", re.IGNORECASE)
INSISTS = re.compile(r"\b(?:always|must|should|remember|make sure|ensure|required?|never|do not|don't)\b", re.I)
TROUBLE = re.compile(
    r"\b(?:if|when)\b.{0,80}\b(?:fails?|errors?|complains?|reports?)\b|\bnot (?:found|on|in|installed)\b", re.I
)
HANDING_OVER = re.compile(
    r"\b(?:before|prior to)\b[^.\n]{0,30}\b(?:commit|push|submit|finish|complet|open|PR\b|pull request)|pre-commit"
    r"|\bafter (?:each|every|any|making)\b[^.\n]{0,20}\b(?:change|modification|edit)|\bend of (?:any|each|every) task",
    re.IGNORECASE,
)
MARK = re.compile(r"<!--(.{1,200})-->")
CLOSES = frozenset(("/", "end", "stop"))
BY_PEOPLE = frozenset(("manual", "custom", "user", "ignore", "disable"))
"""Such comments keep a tool out of what they enclose."""
ANY_VERB = frozenset((*VERBS, *map(root, "open keep maintain write run md".split())))


def what_it_asks(lesson: Pattern) -> str:
    """Without its title, and the way of typing a command that fails. That is a fact, which no rule can be against."""
    if not (steps := steps_of(lesson)):
        return unwrap(lesson.markdown)
    return "\n".join(f"- {sentence}." for step in steps for sentence in _as_orders(step))


def _as_orders(step: Step) -> list[str]:
    if step.kind == correction.KIND.name:
        return list(filter(None, [step.text, step.trigger and f"Avoid using {step.trigger}"]))
    return [f"Run {code(fixed_words(step.text))}" if step.kind == rewrite.KIND.name else describe(step)]


def causing(lesson: Pattern, guides: Iterable[Passage]) -> Passage | None:
    """The first line that tells agents to type the command in the way that fails."""
    if lesson.is_one_persons and missing_program(lesson.trigger.text or ""):
        return None  # The line may be right for everyone else.
    changes = [(step, how) for step in steps_of(lesson) if (how := rewrite.respelling_of(step))]
    for guide in guides if changes else ():
        for one in mentions(guide.text):
            if one.is_code and any(_orders(one, step, change) for step, change in changes):
                lines = list(enumerate(guide.text.splitlines(), 1))[one.line - 1 :]
                number, line = next(((n, line) for n, line in lines if one.written in line), lines[0])
                return Passage(guide.path, guide.line and number, line.strip())
    return None


def is_in_a_tools_block(cause: Passage, guides: Iterable[Passage]) -> bool:
    """A tool finds what it wrote into a guide by a comment before it and one after it, and writes it all again."""
    lines = next((guide.text.splitlines() for guide in guides if guide.path == cause.path), [])
    before, after = (
        [re.findall(r"[a-z]+|^/", found[1].strip().lower()) for line in part if (found := MARK.fullmatch(line.strip()))]
        for part in (lines[: cause.line], lines[cause.line :])
    )
    closing = next(filter(_closes, after), [])
    name = set(closing) - CLOSES
    named = [mark for mark in before if name <= set(mark)]
    return bool(name and named) and not _closes(named[-1]) and name.isdisjoint(BY_PEOPLE)


def _closes(mark: Sequence[str]) -> bool:
    return not CLOSES.isdisjoint((*mark[:1], *mark[-1:]))


def _orders(one: Mention, step: Step, change: Respelling) -> bool:
    before, _, after = one.sentence.partition(one.written)
    if one.ruled_out or len(NEGATION.findall(before)) % 2:
        return False
    if change.part is Part.START and not change.new and tuple(one.written.split()) == change.old:
        return bool(ORDERS_A_PREFIX.search(before))
    if change.part is Part.FOLDER and change.new[0] in one.sentence:
        return False
    is_typed = any(len(call.words) > 1 and is_spelt_wrongly(call, step) for call in calls(one.written))
    return is_typed and bool(ORDERS.search(before) if before.strip("`* ") else LISTED.match(after))


def giving(lesson: Pattern, guides: Sequence[Passage]) -> Passage | None:
    """Where the first step is given, if each is given somewhere. To list a command is not to say when to run it."""
    found = [next((one for guide in guides for one in _given(step, lesson, guide)), None) for step in steps_of(lesson)]
    return found[0] if found and all(found) else None


def _given(step: Step, lesson: Pattern, guide: Passage) -> Iterator[Passage]:
    if lesson.trigger.kind == ERROR:
        program = command_of(step).partition(" ")[0]
        short = (part for part in (_statements(guide) if program in guide.text else ()) if program in part.text)
        lines = (_line_of_fix(guide, part.line, step) for part in short if _gives_fix(part.text, step, lesson.trigger))
    else:
        is_wish = step.kind == correction.KIND.name
        lines = (
            section.line + line - 1
            for section in sections(guide.text.splitlines(keepends=True))
            if "releas" not in section.heading.lower()
            for line in (_wishing if is_wish else _asking_for)(step, section.own)
        )
    return (Passage(guide.path, guide.line and line, "") for line in lines)


def _line_of_fix(guide: Passage, start: int, step: Step) -> int:
    """The block of commands that starts there can be long."""
    lines = enumerate(guide.text.splitlines()[start - 1 : start + LONGEST_BLOCK], start)
    return next((number for number, line in lines if fixed_words(step.text) in line), start)


@lru_cache(maxsize=64)
def _statements(guide: Passage) -> list[Passage]:
    return [part for part in passages(guide.path, guide.text) if len(part.text) <= MAX_STATEMENT]


def _gives_fix(text: str, step: Step, trigger: Trigger) -> bool:
    change = rewrite.respelling_of(step)
    if change and any(_rules_out(sentence, step, change) for _, sentence in sentences(text)):
        return True
    if not (fixes := [one for one in mentions(text) if one.is_code and not one.ruled_out and _is_the_fix(one, step)]):
        return False
    if not change and any(call.mends for call in calls(fixed_words(step.text))):
        return True  # A fixer's name says when to run it.
    words = set(stems(trigger.text or "")) - {"error", "fatal"}
    if len(words) > 1 and len(words & set(stems(text))) >= MOST_OF_AN_ERROR * len(words):
        return True
    # "If the tests fail" is about another trouble, so the sentence must name what fails in this one.
    failing = [word for word in fixed_words(trigger.command).split() if not word.startswith("-")]
    named = set(stems(" ".join((change.old or failing[:1]) if change else failing[-1:])))
    rests = (one.sentence.replace(f"`{one.written}`", "") for one in fixes)
    return bool(named) and any(TROUBLE.search(rest) and named <= set(stems(rest)) for rest in rests)


def _is_the_fix(one: Mention, step: Step) -> bool:
    fix = command_of(step)
    only_reports = any(ONLY_REPORTS.fullmatch(word) and word not in fix for word in one.text.split())
    return includes(one.text, fix) and not (only_reports or any(is_spelt_wrongly(c, step) for c in calls(one.written)))


def _rules_out(sentence: str, step: Step, change: Respelling) -> bool:
    """As "use `python3`, not `python`" and "do not pass `--lib` to `cargo test`" do."""
    words = re.findall(r"[\w=-]+", sentence)
    if not change.old or change.old[0] not in words or not set(fixed_words(step.text).split()[:1]) <= set(words):
        return False
    before = re.split(rf"(?<![\w=-]){re.escape(change.old[0])}(?![\w=-])", sentence)[0].rpartition(";")[2]
    return len(NEGATION.findall(re.sub(r"\bno\b", "not", before, flags=re.IGNORECASE))) % 2 == 1


def _asking_for(step: Step, section: str) -> Iterator[int]:
    if step.kind == command.KIND.name and len(section) <= MAX_SECTION and HANDING_OVER.search(section):
        wanted = (step.text or "").rpartition("&& ")[2]
        yield from (one.line for one in mentions(section) if not one.ruled_out and includes(one.text, wanted))


def _wishing(step: Step, section: str) -> Iterator[int]:
    wanted, avoided = (set(stems(_spelt_out(words or ""))) - ANY_VERB for words in (step.text, step.trigger))
    for line, sentence in sentences(section) if wanted | avoided else ():
        asked, ruled_out = polar_stems(said := _spelt_out(sentence))
        is_an_order = not sentence.startswith("``") and (ANY_VERB.intersection(stems(said)[:1]) or INSISTS.search(said))
        if (wanted <= asked and is_an_order) if wanted else avoided <= ruled_out:
            yield line


def _spelt_out(text: str) -> str:
    text = re.sub(r"\bno\b", "not", text, flags=re.IGNORECASE)
    return re.sub(r"\bPRs?\b", "pull request", text, flags=re.IGNORECASE)
