"""What a session has read, searchable for the excerpts that a line or a command may have come from.

The proof must know whether witnesses copied a claim. Keeping all that they read would be large and private, and
keeping the start of each source would hide whatever comes later. So each line is looked up as the agent writes it,
and a case keeps the excerpts that resemble its own work, wherever they were. Later echoes of that work, as in
`git diff`, are thereby never taken for its origin.

A sentence can also ask for a line in other words. Running the model here would be slow, so the few sentences that share
the most stems with the line are kept, and the proof compares their meaning.
"""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import nlargest
from itertools import chain, islice
from math import ceil
from typing import NamedTuple

from wellworn.safety.redact import without_secrets
from wellworn.safety.risk import risk_of_action
from wellworn.text.statements import could_be_prose, terms, with_terms

GENERATION_CHARACTERS = 2_500_000
"""At least this much of the latest reading is searched, which is more than most models can hold in view."""
RESEMBLANCE = 0.6
"""The share of a line's words that an excerpt must hold."""
SOURCES_PER_LINE = 4
SENTENCES_PER_LINE, SENTENCES_PER_RISKY_LINE = 2, 12
MOST_STEMS = 8
"""A longer line is not looked for in other words. That takes most of the time, and a sentence seldom says it all."""
NOT_CODE = ("# ", "//", "* ", "- ", "| ")
MOST_WORDS = 24
MOST_REMEMBERED_LINES = 20_000
WORD = re.compile(r"[a-z0-9_]+|[^\W\x00-\x7f]")
PIECE = re.compile(r".{1,400}(?:\s|$)|.{1,400}(?:[,;>]|$)|.{400}", re.DOTALL)
LINE_NUMBER = re.compile(r"^ *\d{1,7}(?:→|\t)", re.MULTILINE)


class Excerpt(NamedTuple):
    source: str
    text: str


class _Generation:
    def __init__(self) -> None:
        self.excerpts: list[Excerpt] = []
        self.known: set[Excerpt] = set()
        self.places: dict[str, list[int]] = defaultdict(list)
        self.stems: dict[str, list[int]] = defaultdict(list)
        self.stemmed = 0
        self.size = 0

    def add(self, excerpt: Excerpt) -> None:
        if excerpt not in self.known:
            self.known.add(excerpt)
            place = len(self.excerpts)
            self.excerpts.append(excerpt)
            self.size += len(excerpt.text) + 20
            for word in set(WORD.findall(excerpt.text.lower())):
                self.places[word].append(place)

    def prose(self) -> dict[str, list[int]]:
        """By stem, the places of those that read like prose. What is read after the last edit is never indexed."""
        for place in range(self.stemmed, len(self.excerpts)):
            stems, before = _stems_if_prose(self.excerpts[place].text), self.excerpts[place - 1].text
            if stems and place and before[-1].isalpha():  # The sentence may have begun there.
                stems |= _stems_if_prose(before)
            for stem in stems:
                self.stems[stem].append(place)
        self.stemmed = len(self.excerpts)
        return self.stems

    def around(self, place: int) -> list[Excerpt]:
        nearby = self.excerpts[max(0, place - 1) : place + 2]
        return [excerpt for excerpt in nearby if excerpt.source == self.excerpts[place].source]

    def sentences_at(self, place: int) -> Iterator[tuple[Excerpt, frozenset[str]]]:
        """Each with its stems. The lines beside it count, since a sentence can be wrapped."""
        text = "\n".join(excerpt.text for excerpt in self.around(place))
        return ((Excerpt(self.excerpts[place].source, said), stems) for said, stems in with_terms(text))


class Reading:
    def __init__(self) -> None:
        self.instructions, self.earlier, self.latest = _Generation(), _Generation(), _Generation()
        self.origins: dict[str, list[Excerpt]] = {}

    def add(self, source: str, text: str, *, lasting: bool = False) -> None:
        """Instructions are `lasting`: the agent has them in view however long the session goes on."""
        for piece in _pieces(LINE_NUMBER.sub("", text)):
            if self.latest.size > GENERATION_CHARACTERS:
                self.earlier, self.latest = self.latest, _Generation()
            has_room = lasting and self.instructions.size < GENERATION_CHARACTERS
            (self.instructions if has_room else self.latest).add(Excerpt(source, piece))

    def origins_of(self, line: str) -> list[Excerpt]:
        """The likeliest excerpts of different sources, as they stood when the session first wrote this line."""
        words = list(dict.fromkeys(WORD.findall(line[:2000].lower())))[:MOST_WORDS]
        key = " ".join(words)
        if key not in self.origins:
            if len(self.origins) >= MOST_REMEMBERED_LINES:
                self.origins.clear()
            found = self._search(words) if words else []
            for source, text in self._in_other_words(line):
                if not any(one.source == source and (text in one.text or line.strip() in one.text) for one in found):
                    found.append(Excerpt(source, text))
            self.origins[key] = found
        return self.origins[key]

    def _search(self, words: list[str]) -> list[Excerpt]:
        best: dict[str, tuple[tuple[int, int], _Generation, int]] = {}
        for generation in (self.instructions, self.earlier, self.latest):
            for place, count in _holding(generation.places, words, ceil(RESEMBLANCE * len(words))):
                source, text = generation.excerpts[place]
                likeness = (count, -len(text))
                if source not in best or likeness > best[source][0]:
                    best[source] = (likeness, generation, place)
        ranked = sorted(best.values(), key=lambda found: (found[0][0], found[1] is self.instructions), reverse=True)
        found = []
        for (count, _), generation, place in ranked[:SOURCES_PER_LINE]:
            # The rest of a line that is not all there may be on the next one.
            found += [generation.excerpts[place]] if count == len(words) else generation.around(place)
        return found

    def _in_other_words(self, line: str) -> list[Excerpt]:
        if line.lstrip().startswith(NOT_CODE) or not 0 < len(stems := terms(line[:2000])) <= MOST_STEMS:
            return []
        needed, most = ceil(RESEMBLANCE * len(stems)), SENTENCES_PER_LINE
        if risk_of_action(line[:2000]):
            needed, most = 1, SENTENCES_PER_RISKY_LINE
        generations = (self.instructions, self.earlier, self.latest)
        found = ((one, place, count) for one in generations for place, count in _holding(one.prose(), stems, needed))
        best = nlargest(2 * most, found, key=lambda hit: (hit[2], -len(hit[0].excerpts[hit[1]].text)))
        sentences = (sentence for generation, place, _ in best for sentence in generation.sentences_at(place))
        return list(islice((one for one, own in sentences if len(own.intersection(stems)) >= needed), most))


def _holding(index: dict[str, list[int]], words: list[str], needed: int) -> Iterable[tuple[int, int]]:
    """The place of each excerpt with enough of these words, and how many it has."""
    known = sorted((index[word] for word in words if word in index), key=len)
    # An excerpt with enough of them has one of the rarest, so the long lists need only be searched, not walked.
    rare = max(0, len(known) - needed + 1)
    counts: dict[int, int] = Counter(chain.from_iterable(known[:rare]))
    for left, places in zip(reversed(range(needed - 1)), known[rare:], strict=False):
        counted = ((place, count + (places[bisect(places, place) - 1] == place)) for place, count in counts.items())
        counts = {place: count for place, count in counted if count + left >= needed}
    return counts.items()


@lru_cache(maxsize=20_000)
def _stems_if_prose(line: str) -> frozenset[str]:
    """Sessions read the same guides and files."""
    return frozenset(terms(line) if could_be_prose(line) else ())


def _pieces(text: str) -> Iterator[str]:
    """Its lines. A long one comes in overlapping parts, so that no cut can hide what it falls on.

    A cut can part a secret from the name or header that shows it for one, so there it is removed first.
    """
    for line in (without_secrets(text) if "PRIVATE KEY" in text else text).split("\n"):
        line = line.strip()
        if len(line) > 800:
            parts = PIECE.findall(without_secrets(line))
            yield from map(str.__add__, parts, parts[1:] or [""])
        elif line:
            yield line
