"""Lessons from what people keep having to say.

Most of what they repeat steers the work in hand: "commit it", "fix the tests". A standing wish shows in how it is put:
it rules something out, it is tagged on to the order to commit, or it says "always" or "you forgot".
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import NamedTuple

from wellworn.cases.independence import testimony
from wellworn.mining.claims import correction
from wellworn.mining.lessons.lesson import School, lesson
from wellworn.mining.lessons.wishes import Wish, wishes
from wellworn.mining.proof.judge import Bar
from wellworn.mining.thresholds import MIN_WITNESSES, PASTED_WISH, SESSIONS_HEARD
from wellworn.mining.triggers import always
from wellworn.model.case import Case
from wellworn.model.claim import Claim
from wellworn.model.pattern import Pattern
from wellworn.text.words import CORRECTION_FILLER, QUALIFIERS, letters, stem

TOP_DOCUMENT = re.compile(r"[A-Z]+\.(?:md|rst|txt|adoc)")
UPDATED = re.compile(r"\b(update|edit|to|in) (?:the )?([a-z]+)$", re.IGNORECASE)


class Said(NamedTuple):
    wish: Wish
    case: Case


def reminder_lessons(cases: Sequence[Case], school: School) -> Iterator[Pattern]:
    by_core: dict[frozenset[str], list[Said]] = defaultdict(list)
    for case in cases:
        for message in dict.fromkeys((*case.corrections, *case.follow_ups)):
            for wish in wishes(message):
                # In a long correction, most sentences only explain.
                corrects = message in case.corrections and 2 * len(wish.sentence) > len(message)
                said = Said(wish._replace(is_standing=wish.is_standing or corrects), case)
                for core in _cores(wish.terms):
                    by_core[core].append(said)
    taken: set[int] = set()
    for core in sorted(by_core, key=lambda core: (-_people(school, by_core[core]), -len(core), sorted(core))):
        own = _unpasted([one for one in by_core[core] if id(one) not in taken], school)
        is_standing = _people(school, [one for one in own if one.wish.is_standing]) >= MIN_WITNESSES
        if is_standing and any(one.wish.terms == core for one in own) and (pattern := _lesson(own, core, school)):
            taken.update(map(id, own))
            yield pattern


def _cores(terms: frozenset[str]) -> Iterator[frozenset[str]]:
    """A wish of three words or more is the same with any one of them left out, unless that turns its sense."""
    yield terms
    for term in sorted(terms) if len(terms) > 2 else ():
        rest = terms - {term}
        if term[1:] not in QUALIFIERS and {one[0] for one in rest} == {one[0] for one in terms}:
            yield rest


def _people(school: School, said: Sequence[Said]) -> int:
    return len({school.lineage[one.case.id] for one in said})


def _unpasted(said: Sequence[Said], school: School) -> list[Said]:
    """A sentence that sessions got to the letter counts for the first few, and so never proves itself."""
    speakers: dict[str, list[Hashable]] = defaultdict(list)

    def is_own(one: Said) -> bool:
        sentence, witness = letters(one.wish.sentence), school.lineage[one.case.id]
        if witness not in (earlier := speakers[sentence]):
            earlier.append(witness)
        return all(len(sentence) < size or earlier.index(witness) < most for size, most in PASTED_WISH)

    return list(filter(is_own, said))


def _lesson(said: Sequence[Said], core: frozenset[str], school: School) -> Pattern | None:
    groups = school.witnesses(one.case for one in said)
    if len({case.time.date() if case.time else case.id for cases in groups for case in cases[:1]}) < 2:
        return None  # One day's wish was about that day's work.
    want, avoid = _wording(said, core)
    want, avoid = (_with_files(words, school.today.tree.files) for words in (want, avoid))
    claim = Claim(kind=correction.KIND.name, text=want or None, trigger=avoid or None, key="")
    claim = claim.but(key=correction.KIND.key(claim))
    heard = [_before_it_was_said(testimony(cases)) for cases in groups]
    verdict = school.judge([[claim]] * len(heard), heard, Bar(0, SESSIONS_HEARD))[claim.key]
    trigger = Counter(one.wish.moment for one in said).most_common(1)[0][0]
    is_a_verb = any(re.search(rf"(?:n'?o?t|never) {re.escape(avoid)}", one.wish.sentence, re.I) for one in said)
    lead = "Never" if is_a_verb else "Avoid"
    title = f"{want[:1].upper()}{want[1:]}{f', not {avoid}' * bool(avoid)}" if want else f"{lead} {avoid}"
    return lesson(trigger, title, always.WHEN[trigger], [verdict], groups)


def _before_it_was_said(case: Case) -> Case:
    """The prompt that holds a wish is no source of it, and nor is what the agent then printed."""
    return case.but(commands=(), asked=(), task="")


def _wording(said: Sequence[Said], core: frozenset[str]) -> tuple[str, str]:
    """The commonest way to put it, of those in which enough sessions used every word."""
    phrases = [one.wish.phrase for one in said if one.wish.terms == core]
    used = Counter(word for one in said for word in set(map(stem, (*one.wish.phrase.want, *one.wish.phrase.avoid))))

    def shared(words: Sequence[str]) -> str:
        return " ".join(
            word for word in words if used[stem(word)] >= MIN_WITNESSES or word.lower() in CORRECTION_FILLER
        )

    spellings = Counter((shared(phrase.want), shared(phrase.avoid)) for phrase in phrases)
    return max(spellings, key=lambda pair: (spellings[pair], len(pair[0]), pair))


def _with_files(words: str, paths: Collection[str]) -> str:
    """People call `CHANGELOG.md` "the changelog"."""
    files = {path.lower().partition(".")[0]: path for path in sorted(paths) if TOP_DOCUMENT.fullmatch(path)}
    return UPDATED.sub(
        lambda found: f"{found[1]} {files[name]}" if (name := found[2].lower()) in files else found[0], words
    )
