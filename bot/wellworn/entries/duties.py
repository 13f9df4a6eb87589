"""Reads what an entry asks of a change, as wellworn wrote it or as people have edited it. It loads no models."""

import re
from collections.abc import Iterator
from itertools import groupby

from wellworn.model.duty import Duty, Need
from wellworn.model.shapes import ANY_DEPTH, unnamed
from wellworn.skills.entry import unwrap
from wellworn.text.conditions import as_shape, read_conditions, types_in
from wellworn.text.markdown import unquoted
from wellworn.text.sentences import CHECKED, CONDITION, sentences, without_when
from wellworn.text.spans import rewritten, spans
from wellworn.text.words import verbs

MAX_READ = 20_000
SKIPPED = re.compile(r"^#.*|^ {0,3}(```|~~~)(?s:.*?)(?:^ {0,3}\1|\Z)|^ {4}- (?:write |remove )?`.*", re.MULTILINE)
"""Headings, code blocks, and the lines that a recipe says to write."""
STRUCK_OUT = re.compile(r"<!--(?s:(?!<!--).)*?-->|(?<!~)~~[^~]{1,2000}~~")
WRAPPED = re.compile(r"(?<=[^.\s])[ \t]*+\n(?=[a-z`])")
NO_NEED = re.compile(r"\W*(?:if|on|optional(?:ly)?|often also|model it|one such file)\b|.*\bif needed\b")
USUALLY = re.compile(r"\b(?:usually|normally|mostly|often|typically|probably|consider|if|unless)\b")
RUNS = re.compile(r"\b(?:run|running|with|using|via)[:,]? $")
ONLY_MENTIONS = re.compile(r"\b(?:write|remove|like|see|from|as(?: in)?|e\.g\.|example|except|inside)[:,]? $")
RULES_OUT = re.compile(r"\b(?:never|not|don't|avoid|no need)\b(?! edit by hand: $| forget)")
EVERY = re.compile(r"\b(?:every|each|all)\b[\w ]{0,30}$")


def duties_of(pattern_id: str, title: str, markdown: str) -> list[Duty]:
    """One for each path in its "When" line. A recipe has some only if it says when it is checked."""
    text = _as_read(unwrap(markdown))
    found = [(line[1], when) for line in CONDITION.finditer(text) for when in read_conditions(line[2])]
    needs = needs_in(unwrap(markdown)) if found else ()
    # A recipe's names are not spelt alike in all its files, so any file of the shape will do.
    loose = tuple(need._replace(path=unnamed(need.path)) for need in needs)
    return [
        Duty(pattern_id, title, when, tuple(n for n in own if unnamed(n.path) != unnamed(when.path) or n.every))
        for lead, when in found
        if (own := loose if lead.lower() == CHECKED.lower() else needs)
    ]


def needs_in(text: str) -> tuple[Need, ...]:
    """In the order of the text, each path once."""
    items = groupby(sentences(without_when(_as_read(text))), lambda one: one[0])
    needs: dict[str, Need] = {}
    for _, item in items:
        for need in _needs([sentence for _, sentence in item]):
            needs.setdefault(need.path, need)
    return tuple(needs.values())


def _as_read(text: str) -> str:
    """Without what is skipped, struck out or commented out, and with each wrapped sentence on one line."""
    return WRAPPED.sub(" ", STRUCK_OUT.sub("", SKIPPED.sub("", text[:MAX_READ])))


def _needs(item: list[str]) -> Iterator[Need]:
    """Of one paragraph, or one item of a list."""
    words = rewritten(" ".join(item), code=lambda _: "…").lower()
    if NO_NEED.match(words):
        return
    named = [one for sentence in item for one in _named(sentence)]
    generated = bool(re.search(r"\b(?:re)?(?:generat|compil|buil[dt])", words))
    command = next((unquoted(code) for code, before in named if generated and RUNS.search(before)), None)
    for code, before in named:
        is_mention = RUNS.search(before) or ONLY_MENTIONS.search(before) or RULES_OUT.search(before)
        if not is_mention and (shape := as_shape(code)):
            adds, every = verbs(before)[-1:] == ["add"], bool(EVERY.search(before))
            whole = shape.replace(f"/{ANY_DEPTH}", "/*") if every and code.endswith("/") else shape
            yield Need(
                whole, adds, every and not generated, generated, command, bool(USUALLY.search(words)), types_in(words)
            )


def _named(sentence: str) -> Iterator[tuple[str, str]]:
    """Each code span with the words before it. Those of a list all have the words before its first."""
    done, before = 0, ""
    for span in spans(sentence):
        gap = sentence[done : span.start].lower().replace("’", "'")
        before, done = before if done and re.fullmatch(r",? ?(?:and |or )?", gap) else gap, span.end
        yield span.code, before
