"""Whether a passage already says what a pattern says, in the same or other words.

Similarity of meaning cannot decide alone: "add a plugin" and "remove a plugin" are close, and two wordings of one
procedure are often not. So what the two name, their verbs and their negations are compared first.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

from wellworn.gates.passages import Passage
from wellworn.text.mentions import Mention, fits, mentions, prose, same_code, same_path
from wellworn.text.sentences import sentences, without_when
from wellworn.text.words import VERBS, WORD, Similarity, polar_stems, stems, verbs

SAME_MEANING = 0.9
SAME_TOPIC = 0.6
RELATED = 0.35
HALF, NEARLY_MOST, MOST = 0.5, 0.75, 0.8
MAX_BREADTH = 4
"""A passage that names this many times more things than a pattern is a reference, and no procedure."""
NO_STEP = re.compile(r"^(?:Model it on|One such file is|Often also:) .*", re.MULTILINE)
"""A passage says the same without an entry's example, or the files that only often go with it."""
ORDER_WORDS = ({"before", "after"}, {"start", "end"}, {"first", "last"}, {"most", "least"})


@dataclass(frozen=True)
class Repeat:
    passage: Passage
    figure: str


def find_repeat(text: str, candidates: Iterable[Passage], similarity: Similarity) -> Repeat | None:
    """The first passage that says all that this text does. The text's first line is its title."""
    text = NO_STEP.sub("", without_when(text))
    named = list({(one.text, one.ruled_out): one for one in mentions(text) if one.is_code}.values())
    return _by_names(text, named, candidates, similarity) if named else _by_words(text, candidates, similarity)


def _by_names(text: str, named: list[Mention], candidates: Iterable[Passage], similarity: Similarity) -> Repeat | None:
    words = [WORD.findall(one.text) or [""] for one in named]
    # Most passages lack the very words, and this spares reading them.
    likely = (p for p in candidates if sum(any(w in p.text for w in own) for own in words) >= NEARLY_MOST * len(named))
    shares = {passage: _share_named(named, passage.text) for passage in likely}
    close = [p for p, share in shares.items() if share >= NEARLY_MOST and not _other_task(text, named, p.text)]
    for passage, near in zip(close, similarity(text, [passage.text for passage in close]), strict=True):
        if (shares[passage] > MOST and near >= RELATED) or near > SAME_MEANING:
            count = round(shares[passage] * len(named))
            return Repeat(passage, f"{count} of its {len(named)} paths and commands, similarity {near:.2f}")
    return None


def _share_named(named: list[Mention], text: str) -> float:
    """How much of what is named the text names too. Nothing, if it says the opposite of any."""
    theirs, found = mentions(text), 0
    if len({other.text for other in theirs}) > MAX_BREADTH * len(named):
        return 0.0
    folders = [other.text.rstrip("/") for other in theirs if other.is_path and "." not in other.text.split("/")[-1]]
    taken = {one.text for one in named}
    for one in named:
        matches = [other for other in theirs if _names(one, other, folders, taken)]
        exact = [other for other in matches if other.text == one.text] or matches
        if exact and all(_opposed(one, other) for other in exact):
            return 0.0
        found += bool(matches)
    return found / len(named)


def _names(one: Mention, other: Mention, folders: list[str], taken: set[str]) -> bool:
    if not (one.is_path and other.is_path):
        return same_code(one.text, other.text) or (len(one.text.strip("*")) > 3 and fits(one.text, other.text))
    if same_path(one.text, other.text):
        return True
    if other.text in taken:
        return False
    parent, _, name = one.text.rpartition("/")
    if "*" in name and same_path(parent, other.text.rstrip("/")):
        return True
    places = (f"{folder}/{between}{other.text}" for folder, between in product(folders, ("", "*/")))
    return any(same_path(one.text, place) for place in places) if folders else one.text.endswith(f"/{other.text}")


def _opposed(one: Mention, other: Mention) -> bool:
    return one.ruled_out != other.ruled_out or {one.verb, other.verb} == {"add", "delete"}


def _other_task(text: str, named: list[Mention], other: str) -> bool:
    """The same files are touched to add a thing, to mend it and to take it away."""
    ours, theirs = verbs(text.partition("\n")[0])[:1], verbs(prose(other))
    if not ours or ours[0] in theirs:
        return False
    if ours == ["delete"]:
        return True
    makes_a_file = any(one.verb == "add" and one.is_path for one in named)
    return ours == ["add"] and ("delete" in theirs or (makes_a_file and theirs[:1] == ["modify"]))


def _by_words(text: str, candidates: Iterable[Passage], similarity: Similarity) -> Repeat | None:
    title, _, body = text.partition("\n")
    body = prose(body.strip() or title)
    ours = set(stems(body))
    shares = {p: len(ours & set(stems(p.text))) / len(ours) for p in candidates} if ours else {}
    close = [passage for passage, share in shares.items() if share >= HALF and not _differs(body, passage.text)]
    texts = [passage.text for passage in close]
    for passage, near in zip(close, map(max, similarity(body, texts), similarity(text, texts)), strict=True):
        unsaid = ours - set(stems(passage.text)) - VERBS.keys()
        swapped = unsaid and set(stems(passage.text)) - set(stems(text))
        if near > SAME_MEANING or (near >= SAME_TOPIC and not swapped and shares[passage] > HALF):
            return Repeat(passage, f"similarity {near:.2f}")
    return None


def _differs(first: str, second: str) -> bool:
    """Whether they disagree in what similarity is blind to: negation, numbers and order."""
    (asked, ruled_out), (their_asked, their_ruled_out) = _polar(first), _polar(second)
    if (ruled_out - asked) & (their_asked - their_ruled_out) or (asked - ruled_out) & (their_ruled_out - their_asked):
        return True
    ours, theirs = asked | ruled_out, their_asked | their_ruled_out
    if any(word.isdigit() for word in ours - theirs):
        return True
    return any(pair & (ours - theirs) and pair & (theirs - ours) for pair in ORDER_WORDS)


def _polar(text: str) -> tuple[set[str], set[str]]:
    parts = [polar_stems(sentence) for _, sentence in sentences(text)]
    return {word for asked, _ in parts for word in asked}, {word for _, ruled_out in parts for word in ruled_out}
