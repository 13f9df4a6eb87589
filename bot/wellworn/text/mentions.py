"""The paths, commands and lines that a text names, and what it says to do with each."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache, partial

from wellworn.text.sentences import sentences
from wellworn.text.spans import rewritten
from wellworn.text.words import Verb, verbs

SLOT = "\0"
"""Stands where a mention was, so that the words around it can be read."""
PLACEHOLDER = re.compile(r"<[^<>/]{1,40}>|\{\w{1,40}\}|\[\w{1,40}\]|\$\{?[A-Z_]{2,40}\}?|\*+")
PATH = re.compile(r"[\w.*<>{}\[\]$@+/-]+")
FILE_NAME = re.compile(r"[^/]*\.[A-Za-z][\w-]*|[A-Z][A-Z_-]{3,}|[A-Z]\w+file")
QUOTE_OR_WORD = re.compile(r'"([^"`]{4,120})"|(?<![\w.*/-])\.?\w[\w.<>{}*/-]{0,200}')
TOKEN = re.compile(r"\"[^\"]*\"|'[^']*'|\S+")

RULED_OUT = re.compile(
    r"(?:\b(?:never|do not|don't|must not|mustn't|should not|shouldn't|avoid|no longer|instead of|rather than)"
    r"|[,;] not)[:*_]*(?: "
    r"(?:ever|manually|directly|hand|(?:use|run|call|invoke|execute|edit|modify|change|touch|update|add"
    r"|create|delete|remove|write)|(?:us|runn|call|edit|modify|chang|touch|updat|add|creat|delet|remov|writ)ing"
    r"|or|to|in|under|the|a|any|anything|new|bare|plain|generated|files?)[*_]*){0,6} $"
)
RULED_OUT_AFTERWARDS = re.compile(
    r"\)?,? ?[(:-]? ?(?:(?:must|should|may) (?:not|never) be (?:used|run|edited|changed|modified|touched)"
    r"|(?:is|are) (?:forbidden|banned|prohibited|not allowed|read-only)"
    r"|(?:do not|don't|never) (?:edit|modify)(?=[.)]|$)|alone\b)"
)
LIST_JOINT = re.compile(r",? ?(?:or|and|nor|,|/) ?")
CONDITION = re.compile(
    r"\b(?:unless|except|without|until|when|whenever|if|while|before|after|in|on|for|during|outside|inside|from|with"
    r"|against|to|as)\b"
)
CONDITION_FIRST = re.compile(r"[*_]*(?:if|when|while|unless|during|in|on|for)\b[^,]*,")


@dataclass(frozen=True)
class Mention:
    text: str
    """With `*` for each placeholder."""
    written: str
    is_path: bool
    is_code: bool
    """Whether it was in a code span, and so is surely no ordinary word."""
    verb: Verb | None
    """The nearest verb of change before it."""
    ruled_out: bool
    conditional: bool
    """Whether it is ruled out only in some circumstances."""
    sentence: str
    line: int


@lru_cache(maxsize=4096)
def mentions(text: str) -> tuple[Mention, ...]:
    return tuple(mention for line, sentence in sentences(text) for mention in _in_sentence(sentence, line))


def prose(text: str) -> str:
    """The text without its code."""
    return " ".join(rewritten(sentence, code=lambda _: " ") for _, sentence in sentences(text))


def _in_sentence(sentence: str, line: int) -> list[Mention]:
    named: list[tuple[str, bool]] = []

    def slot(written: str, *, is_code: bool = False) -> str:
        named.append((written.strip(), is_code))
        return SLOT

    def take(found: re.Match[str]) -> str:
        if found[1]:
            return slot(found[1])
        word = found[0].rstrip(".*")
        if not is_path(word) or word in ("NEVER", "MUST", "ALWAYS", "AVOID", "SHOULD"):
            return found[0]
        return slot(word) + found[0][len(word) :]

    in_prose = partial(QUOTE_OR_WORD.sub, take)
    slotted = rewritten(sentence.replace(SLOT, " "), in_prose, lambda span: slot(span.code, is_code=True))
    gaps = slotted.replace("’", "'").lower().split(SLOT)
    found, verb, ruled_out = [], None, False
    for index, (written, is_code) in enumerate(named):
        before, after = gaps[index], gaps[index + 1]
        verb = _verb(before) or verb
        afterwards = RULED_OUT_AFTERWARDS.match(after)
        listed = ruled_out and LIST_JOINT.fullmatch(before) is not None
        ruled_out = listed or bool(RULED_OUT.search(before[-120:]) or afterwards)
        verb = next(iter(verbs(afterwards[0])), verb) if afterwards else verb
        clause = re.split(r"[;:(,–—]| - ", SLOT.join(gaps[index + 1 :]))[0]
        conditional = ruled_out and bool(CONDITION.search(clause) or CONDITION_FIRST.match(gaps[0]))
        for part in re.split(r" && | ; ", written):
            text = PLACEHOLDER.sub("*", part).strip()
            path = is_path(part)
            text = text.removeprefix("./") if path else text
            found.append(Mention(text, part, path, is_code, verb, ruled_out, conditional, sentence, line))
    return found


def _verb(before: str) -> Verb | None:
    said = verbs(before)
    if before in ("in ", "usually, in "):
        return "modify"
    return "generate" if "generate" in said and "by hand" in before else next(reversed(said), None)


def is_path(text: str) -> bool:
    return PATH.fullmatch(text) is not None and text[0] != "@" and ("/" in text or bool(FILE_NAME.fullmatch(text)))


def fits(general: str, particular: str) -> bool:
    """Whether the second is the first with text in place of each `*`."""
    return fnmatchcase(particular, re.sub(r"[\[?]", r"[\g<0>]", general)) if "*" in general else general == particular


def same_path(first: str, second: str) -> bool:
    ours, theirs = first.split("/"), second.split("/")
    return len(ours) == len(theirs) and all(fits(a, b) or fits(b, a) for a, b in zip(ours, theirs, strict=True))


def tokens(command: str) -> list[str]:
    return [token.strip("\"'") for token in TOKEN.findall(command)]


def includes(command: str, part: str) -> bool:
    """Whether the command runs the same program as `part`, with at least its arguments, in any order."""
    whole, wanted = tokens(command), tokens(part)
    if not whole or not wanted or whole[0] != wanted[0]:
        return False
    for token in sorted(wanted, key=lambda token: "*" in token):
        match = token if token in whole else next((other for other in whole if fits(token, other)), None)
        if match is None:
            return False
        whole.remove(match)
    return True


def same_code(first: str, second: str) -> bool:
    if len(tokens(first)) != len(tokens(second)):
        return False
    return includes(first, second) or includes(second, first)
