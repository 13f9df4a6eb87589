"""What a session has read, searchable for the excerpts that a line or a command may have come from.

The proof must know whether witnesses copied a claim. Keeping all that they read would be large and private, and
keeping the start of each source would hide whatever comes later. So each line is looked up as the agent writes it,
and a case keeps the excerpts that resemble its own work, wherever they were. Later echoes of that work, as in
`git diff`, are thereby never taken for its origin.
"""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from math import ceil
from typing import NamedTuple

GENERATION_CHARACTERS = 2_500_000
"""At least this much of the latest reading is searched, which is more than most models can hold in view."""
RESEMBLANCE = 0.6
"""The share of a line's words that an excerpt must hold."""
SOURCES_PER_LINE = 4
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
        self.size = 0

    def add(self, excerpt: Excerpt) -> None:
        if excerpt not in self.known:
            self.known.add(excerpt)
            place = len(self.excerpts)
            self.excerpts.append(excerpt)
            self.size += len(excerpt.text) + 20
            for word in set(WORD.findall(excerpt.text.lower())):
                self.places[word].append(place)

    def resembling(self, words: list[str]) -> Iterable[tuple[int, int]]:
        """The place of each excerpt with enough of these words, and how many it has."""
        needed = ceil(RESEMBLANCE * len(words))
        known = sorted((self.places[word] for word in words if word in self.places), key=len)
        # An excerpt with enough of them has one of the rarest, so the long lists need only be searched, not walked.
        rare = max(0, len(known) - needed + 1)
        counts: dict[int, int] = Counter(chain.from_iterable(known[:rare]))
        for left, places in zip(reversed(range(needed - 1)), known[rare:], strict=False):
            counted = ((place, count + (places[bisect(places, place) - 1] == place)) for place, count in counts.items())
            counts = {place: count for place, count in counted if count + left >= needed}
        return counts.items()

    def around(self, place: int) -> list[Excerpt]:
        nearby = self.excerpts[max(0, place - 1) : place + 2]
        return [excerpt for excerpt in nearby if excerpt.source == self.excerpts[place].source]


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
            self.origins[key] = self._search(words) if words else []
        return self.origins[key]

    def _search(self, words: list[str]) -> list[Excerpt]:
        best: dict[str, tuple[tuple[int, int], _Generation, int]] = {}
        for generation in (self.instructions, self.earlier, self.latest):
            for place, count in generation.resembling(words):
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


def _pieces(text: str) -> Iterator[str]:
    """Its lines. A long one comes in overlapping parts, so that no cut can hide what it falls on."""
    for line in text.split("\n"):
        line = line.strip()
        if len(line) > 800:
            parts = PIECE.findall(line)
            yield from map(str.__add__, parts, parts[1:])
        elif line:
            yield line
