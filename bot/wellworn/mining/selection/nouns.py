"""What a repository calls the things in a folder or a file: by that place's name, and by the words of its titles."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from posixpath import basename, splitext

from wellworn.mining.obligation import type_of
from wellworn.mining.thresholds import MIN_WITNESSES, NAMED_BY, NAMED_BY_IF_IN_PATH
from wellworn.model.duty import FEATURE
from wellworn.model.file_roles import DOCS, MIGRATION, PROSE
from wellworn.model.shapes import WILDCARD, fixed_folder, is_open, unnamed
from wellworn.model.templates import WORD_BREAK
from wellworn.text.subjects import LABELS, action_of, subject_of, verb_of
from wellworn.text.words import FILLER, QUALIFIERS, singular, word_key

WORD = re.compile(r"(?<![\w./`'-])[A-Za-z]{2,}(?![\w/`'(-]|\.\w)")
NO_KIND = frozenset(
    "src lib app pkg internal core common shared main util helper misc source file asset static resource public "
    "type constant tool script test spec doc package module component model view data base index extra feat feature "
    "fix new support allow initial basic more some via when setup code implementation ability".split()
)
"""Folders and words that any project has, and that name no kind of thing in it."""
HELPERS = re.compile(r"(^|/)_?(utils?|helpers?|shared|common)$")
"""What is in `rules/utils/` serves the rules, and is none."""
SUBCOMMAND = re.compile(r"(^|/)(cli|cmd)/(\w+|\*)/.*\*")
USUAL_FOLDERS = (
    (
        re.compile(r"(^|/)(i18n|l10n|langs?|languages|locales?|translations|messages)/\*\.(json|ya?ml|po|toml|[jt]s)$"),
        "language",
    ),
    (re.compile(r"(^|/)(cli|cmd)/\*"), "command"),
)
"""Folders that hold the same kind of thing in any project."""
LISTED = ("option", "setting", "flag", "hook", "permission", "event", "metric", "directive", "command", "error")
"""What a project keeps a list of. A file named after users or orders is about them, and lists none."""
CONFIGURED = {"config": "config", "configuration": "config", "conf": "config", "cli": "command-line"}
NEAREST_FOLDERS = 3


def words_of(title: str) -> list[str]:
    return [singular(word.lower()) for word in WORD.findall(LABELS.sub("", subject_of(title)))]


def adds_something(title: str) -> bool:
    """A file is also new when old code is moved into it, and then nothing else is done."""
    return action_of(title) in ("Add", word_key("support")) or (type_of(title) == FEATURE and not action_of(title))


def nouns_in(shape: str) -> list[list[str]]:
    """The words that its files' names share, and those of its nearest folders, nearest first."""
    name = _shared_name(shape) if is_open(basename(shape)) else ""
    places = [name, *fixed_folder(shape).split("/")[::-1][:NEAREST_FOLDERS]]
    return [words for place in places if (words := [w.lower() for w in WORD_BREAK.split(place) if w.isalpha()])]


def _shared_name(shape: str) -> str:
    return WILDCARD.sub("", basename(shape)).partition(".")[0]


def thing_of(shape: str, titles: Sequence[str]) -> str | None:
    """Such as "notification provider", for `notification-providers/*.js`. `titles` are of changes to that place."""
    said = [words_of(title) for title in titles]
    anywhere = Counter(word for words in said for word in set(words))
    heads = Counter(word for words in said for word in _heads(words))
    places = [words for words in nouns_in(shape) if _is_a_kind(words)]

    def is_usual(count: int, share: float) -> bool:
        return count >= max(MIN_WITNESSES, share * len(titles))

    def is_borne_out(place: list[str]) -> bool:
        if _is_plural(place[-1]):
            return any(is_usual(anywhere[singular(word)], NAMED_BY_IF_IN_PATH) for word in place)
        return is_usual(heads[place[-1]], NAMED_BY)

    if MIGRATION.search(shape):
        return "migration"
    if HELPERS.search(fixed_folder(shape)) and not _shared_name(shape):
        return None
    if SUBCOMMAND.search(shape):
        return "subcommand"
    if place := next(filter(is_borne_out, places), None):
        # `rules/style/` holds only the style rules.
        is_a_kind = place != places[0] and len(places[0]) == 1 and places[0][0] not in place[0]
        kind = places[0] if is_a_kind and len(places[0][0]) > 1 else []
        return _qualified(singular(place[-1]), said, titles, place[:-1] or kind)
    if usual := next((noun for folder, noun in USUAL_FOLDERS if folder.search(shape)), None):
        return usual
    if PROSE.search(shape) and DOCS.search(f"{basename(fixed_folder(shape))}/"):
        return "docs page"
    nearest = nouns_in(shape)[:1]
    if nearest and nearest[0] in places and _is_plural(nearest[0][-1]):
        return " ".join([*nearest[0][:-1], singular(nearest[0][-1])])
    return None


def is_called(title: str, paths: Sequence[str]) -> bool:
    """Whether it reads "Add a thing", and one of the paths is that of such a thing."""
    noun = singular(title.rpartition(" ")[2].lower())
    is_in_path = any(
        noun.removesuffix("y") in path.lower()
        or any(noun == own and at.search(unnamed(path)) for at, own in USUAL_FOLDERS)
        for path in paths
    )
    return is_in_path and title.split()[1:2] in (["a"], ["an"])


def _heads(words: list[str]) -> set[str]:
    """The nouns that end a phrase. "Add system packages" adds no system."""
    return {word for word, after in pairwise([*words, "the"]) if may_name(word) and after in (*FILLER, "support")}


def listed_in(path: str, titles: Sequence[str]) -> str | None:
    """Such as "config option", for `config/options.go`. `titles` are of changes that added to it."""
    said, name = [words_of(title) for title in titles], _last_word(path)
    if noun := next((kind for kind in LISTED if name.startswith(kind)), None):
        return _qualified(noun, said, titles, ["config"] * (noun == "option" and "config" in path.lower()))
    counts = Counter(word for own in said for word in set(own) if word in LISTED[:3])
    usual = [
        word for word, count in counts.most_common() if count >= max(MIN_WITNESSES, NAMED_BY_IF_IN_PATH * len(said))
    ]
    return f"{CONFIGURED[name]} {usual[0]}" if usual else None


def may_list(path: str) -> bool:
    name = _last_word(path)
    return name in CONFIGURED or (_is_plural(name) and name.startswith(LISTED))


def _last_word(path: str) -> str:
    return WORD_BREAK.split(splitext(basename(path))[0])[-1].lower()


def _is_a_kind(words: list[str]) -> bool:
    """`types` is none, and `monitor-types` is."""
    return any(singular(word) not in NO_KIND for word in words)


def may_name(word: str) -> bool:
    return word not in NO_KIND and word not in FILLER and word not in QUALIFIERS and not verb_of(word)


def _is_plural(word: str) -> bool:
    return len(word) > 3 and singular(word) != word


def _qualified(noun: str, said: Sequence[list[str]], titles: Sequence[str], in_path: list[str]) -> str:
    """With the word that its folder or most of its titles put before it, spelt as they do: "DNS provider"."""
    before = Counter(first for words in said for first, second in set(pairwise(words)) if second == noun)
    having = sum(noun in words for words in said)
    usual = [word for word, count in before.items() if may_name(word) and count >= max(MIN_WITNESSES, having / 2)]
    spellings = Counter(word for title in titles for word in WORD.findall(title))
    words = [*(in_path or usual[:1]), noun]
    return " ".join(word.upper() if spellings[word.upper()] > spellings[word] else word for word in words)
