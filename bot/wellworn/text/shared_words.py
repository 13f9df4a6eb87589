"""The words that several texts have in common, so that no one witness's wording is published."""

from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher

GAP = "…"


def shared_words(texts: Iterable[Sequence[str]], same: Callable[[str], str] = str.lower) -> list[str]:
    """The words in every text, in order, with a gap mark where some text has others between them."""
    shared, *others = sorted(set(map(tuple, texts)), key=lambda words: (len(words), words))
    for other in others:
        matcher = SequenceMatcher(None, list(map(same, shared)), list(map(same, other)), autojunk=False)
        runs = [shared[start : start + size] for start, _, size in matcher.get_matching_blocks() if size]
        shared = tuple(word for run in runs for word in (GAP, *run))[1:]
    return list(shared)
