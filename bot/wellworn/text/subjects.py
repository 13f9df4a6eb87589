"""Reads the first sentence of a task: its words, its verb, and what it is about."""

import re
from functools import lru_cache
from itertools import takewhile

from wellworn.text.tasks import DATE, REFERENCE, VERSION
from wellworn.text.words import SMALL_WORDS, root, word_key

MAX_WORDS = 12
GAP, A_VERSION = "…", "<version>"
TOKEN = re.compile(rf"{A_VERSION}|[^\W_]+(?:[_'’-][^\W_]+|\.(?:md|rst|txt|json|toml|ya?ml|js|py)\b)*\+*")
CLOSES_ISSUE = re.compile(r"^\[(?:fix|close|resolve)[^\]]*#\d[^\]]*\]\s*", re.I)
WRAPPING = re.compile(
    r"^(?:Merged PR \d+: *|\[?[A-Z][A-Z\d]{1,9}-\d+(?:\]:?|:| -)? +)+|\s*\[(?:(?:skip|no) ci|ci skip|skip actions)\]"
)
"""What a forge, a tracker or CI wants in a title, and that says nothing of the task."""
IMPERATIVES = {
    root(word): word.capitalize()
    for word in (
        "add archive backport begin build bump change clean configure convert create cut delete deploy deprecate "
        "detach disable document drop enable fix format generate implement import improve install introduce "
        "lint make mark migrate move pin port prepare promote publish refactor refresh regenerate register release "
        "remove rename replace require reset rewrite rotate run set stabilize start support switch sync tag "
        "translate update upgrade"
    ).split()
} | {"prep": "Prepare"}
LABELS = re.compile(r"^(?:(?:\[[^\]]*\]|[^\s:]+:) )+")
CLAUSE_ENDS = frozenset("for to in of on from with and as into when that so".split())
RELEASING = frozenset(("Release", "Prepare", "Bump", "cut", "publish", "tag"))

Intent = tuple[str, str]


def intent_of(task: str) -> Intent | None:
    """What is added, removed or released. "Add Zig lexer" adds a lexer, and "Add an alias to the lexer" does not."""
    subject = subject_of(task)
    words = TOKEN.findall(LABELS.sub("", subject))
    verb = word_key(words[0]) if words else ""
    keys = [word_key(word) for word in takewhile(lambda word: word.lower() not in CLAUSE_ENDS, words[1:])]
    named = [key for key in keys if key not in (*SMALL_WORDS, A_VERSION, "Add")]
    if verb in RELEASING and keys and set(named) <= {"Release", "version"}:
        return "Release", "version"
    return (verb, named[-1]) if verb in ("Add", "Remove") and named else None


def action_of(task: str) -> str:
    """The first verb that is known, or nothing."""
    verbs = (word_key(verb) for token in TOKEN.findall(subject_of(task))[:MAX_WORDS] if (verb := verb_of(token)))
    return next(verbs, "")


@lru_cache(maxsize=4096)
def subject_of(task: str) -> str:
    """The first sentence, without references and pictures."""
    line = next((line for line in task[:2000].split("\n") if TOKEN.search(line)), "")
    line = CLOSES_ISSUE.sub("", WRAPPING.sub("", line).lstrip())
    line = re.split(r"(?<=[a-z]{2}[.?!])\s+(?=[A-Z])", line[:300])[0]
    line = VERSION.sub(A_VERSION, DATE.sub(A_VERSION, REFERENCE.sub(" ", line)))
    return line.replace(f"{A_VERSION}.x", A_VERSION)


def verb_of(text: str) -> str | None:
    """The verb that the text starts with, as an order."""
    first = "" if text.startswith(GAP) else "".join(TOKEN.findall(text)[:1]).lower()
    return "Add" if first == "new" else IMPERATIVES.get(root(first))
