"""A pattern's title and its "When" line, from words that its witnesses share and no others."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from wellworn.mining.thresholds import MIN_WITNESSES, SHARED_BY
from wellworn.model.case import Case
from wellworn.safety.loaders import unfit_for_a_skill
from wellworn.text.subjects import A_VERSION, GAP, MAX_WORDS, TOKEN, subject_of, verb_of
from wellworn.text.words import ACTIONS, SMALL_WORDS, root, word_key
from wellworn.wording import one

CHANGE_TYPE = re.compile(
    r"^(?:feat|fix|chore|build|ci|docs?|refactor|perf|style|tests?|tools)(?:\([^)]*\))?!?:\s*", re.I
)
ONE_AT_A_TIME = frozenset(
    "Add Create Cut Delete Deprecate Drop Implement Prepare Publish Register Remove Start Support".split()
)
SAYS_NOTHING = frozenset(("support", "new"))
UNCOUNTED = frozenset("support code documentation data coverage lint formatting".split())
COMPLEMENT = re.compile(rf" (?:for|to|in|of|on|from|with|and) {GAP}")
NOT_PLAIN = re.compile(r"[^\s.,:/()\[\]→-]")
SCOPE = re.compile(r"(?:\[?(?P<scope>[^\s\]]+)(?:\]:?|:) )?(?P<text>.*)")


@dataclass(frozen=True)
class Title:
    text: str
    when: str
    has_action: bool
    """Whether the witnesses themselves say what they did, and not only where."""


def title_of(witnesses: Sequence[Case], unproved: Collection[str] = (), made: str | None = None) -> Title | None:
    """None if their tasks have nothing in common.

    `unproved` words are left out even where all tasks have them. `made` is the kind of thing that the proved steps
    create or delete, for tasks that say only "add support".
    """
    subjects = [subject_of(case.task) for case in witnesses]
    counts = Counter(key for subject in subjects for key in {word_key(token[0]) for token in TOKEN.finditer(subject)})
    needed = max(min(MIN_WITNESSES, len(subjects)), SHARED_BY * len(subjects))
    banned = {word_key(text) for text in unproved}
    shared = {key: count for key, count in counts.items() if count >= needed and key not in banned}
    telling = {key: count for key, count in shared.items() if key not in SMALL_WORDS}
    if not telling:
        return None

    skeletons = Counter(_skeleton(subject, shared) for subject in subjects)

    def typicality(skeleton: str) -> tuple[int, int, int, str]:
        keys = {word_key(token) for token in TOKEN.findall(skeleton)}
        return sum(telling.get(key, 0) for key in keys), skeletons[skeleton], -len(skeleton), skeleton

    typical = max(skeletons, key=typicality)
    spellings = Counter(token for subject in subjects for token in TOKEN.findall(subject))
    spelt = TOKEN.sub(lambda token: _usual_spelling(token, spellings), typical)
    title, has_action = _title(spelt, made)
    if not title or unfit_for_a_skill(typical):
        return None
    return Title(title, _when(title, typical, has_action), has_action)


def _when(title: str, typical: str, has_action: bool) -> str:
    if not (has_action and _is_order(title)):
        return f"a task reads like `{typical}`."
    return f"asked to {title[0].lower()}{title[1:]}."


def _usual_spelling(token: re.Match[str], spellings: Counter[str]) -> str:
    """A capital letter may be one author's habit. Before a version it starts a name, such as Python."""
    if token.string.startswith(f" {A_VERSION}", token.end()) or root(token[0]) in ACTIONS:
        return token[0]
    singular = token[0].lower().removesuffix("s")
    forms = [spelling for spelling, _ in spellings.most_common() if spelling.lower() in (singular, token[0].lower())]
    usual = min(forms, key=len, default=token[0])
    return usual.lower() if usual.istitle() and usual.lower() in spellings else usual


def _skeleton(subject: str, shared: Collection[str]) -> str:
    """The subject with a gap for each run of words that are its own, and only plain punctuation."""
    text, position = "", 0
    for count, token in enumerate(TOKEN.finditer(subject)):
        between = NOT_PLAIN.sub("", subject[position : token.start()])
        position = token.end()
        if count == MAX_WORDS:
            text += f" {GAP}"
            break
        text += between + (token[0] if word_key(token[0]) in shared else GAP)
    text += re.sub(r"[^)\]]", "", subject[position : position + 1])
    return " ".join(re.sub(rf"{GAP}(?:[\s.,/-]*{GAP}| \({GAP}(?:[\s.,/-]*{GAP})*\))+", GAP, text).split())


def _title(skeleton: str, made: str | None) -> tuple[str | None, bool]:
    """The title, and whether the witnesses themselves name an action."""
    scoped = SCOPE.fullmatch(CHANGE_TYPE.sub("", skeleton).strip(" .,:-"))
    scope, text = (scoped["scope"] or "", scoped["text"]) if scoped else ("", skeleton)
    if verb_of(scope) and len(TOKEN.findall(scope)) == 1 and not verb_of(text):
        scope, text = "", f"{scope} {text}"  # As in "release: <version>".
    if GAP not in skeleton and A_VERSION not in text and len(text.split()) > 1:
        first, _, rest = text.partition(" ")
        order = f"{verb_of(text)} {rest}" if _is_order(text) and first.isalpha() else text  # "Bumping" is "Bump".
        return _sentence(order), _is_order(text)

    words = TOKEN.findall(text)
    verb = verb_of(text) or next((verb_of(word) for word in words if root(word) in ACTIONS), None)
    # What follows "for …" is about the case's own subject.
    main_clause = next((head for head in COMPLEMENT.split(text) if len(TOKEN.findall(head)) > 1), text)
    own = [
        word
        for word in TOKEN.findall(main_clause)
        if word != A_VERSION and (verb is None or word_key(word) != word_key(verb))
    ]
    thing = _trimmed(list({word_key(word): word for word in own}.values()))
    versioned = A_VERSION in words
    if made and verb in ("Add", "Remove", "Support") and {word.lower() for word in thing} <= SAYS_NOTHING:
        verb, thing = "Remove" if verb == "Remove" else "Add", [made]
    if not thing:
        place = scope.replace(GAP, "").strip(" ./:()")
        if place:
            return f"{verb or 'Update'} {place}", verb is not None and versioned
        return (f"{verb or 'Release'} a version", True) if versioned else (None, False)
    if f"{thing[-1]} {A_VERSION}" in text and thing[-1][0].isupper() and verb not in ("Update", "Bump", "Upgrade"):
        return " ".join(
            [verb or "Support", *thing[:-1], *_article(verb, [thing[-1], "version"]), thing[-1], "version"]
        ), True
    is_one_of_many = GAP in skeleton or versioned
    article = _article(verb, thing) if is_one_of_many else []
    return " ".join([verb or "Update", *article, *thing]), verb is not None or versioned


def _is_order(text: str) -> bool:
    return verb_of(text) is not None and not text.lower().startswith("new ")


def _trimmed(words: list[str]) -> list[str]:
    telling = [index for index, word in enumerate(words) if word.lower() not in SMALL_WORDS]
    return words[telling[0] : telling[-1] + 1] if telling else []


def _article(verb: str | None, thing: list[str]) -> list[str]:
    noun = next((thing[n - 1] for n, word in enumerate(thing) if n and word.lower() in SMALL_WORDS), thing[-1])
    if not noun.islower() or noun.endswith("s") or noun in UNCOUNTED or not noun.isascii() or "next" in thing:
        return ["the"] if thing[0] == "next" else []
    if verb not in ONE_AT_A_TIME:
        return ["the"] if noun in ("version", "changelog", "readme") else []
    return [one(thing[0]).partition(" ")[0]]


def _sentence(text: str) -> str | None:
    first = text.partition(" ")[0]
    return (text[0].upper() + text[1:] if first.isalpha() and first.islower() else text) or None
