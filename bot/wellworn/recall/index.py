"""Patterns laid out so that one query can be measured against all of them at once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wellworn.model.claim import PLACEHOLDER
from wellworn.model.pattern import Pattern
from wellworn.recall.keywords import Keywords, head, terms
from wellworn.recall.paths import Paths
from wellworn.recall.query import MAX_TEXT, Query
from wellworn.skills.entry import unwrap
from wellworn.text.spans import spans
from wellworn.text.tasks import task_text

Scores = NDArray[np.float32]
ABOUT_AN_ERROR = re.compile(r"(?:^- On|\bfails? with|\bif you see|\berror):? (?=`)", re.IGNORECASE)


@dataclass(frozen=True)
class Likeness:
    """For each pattern, from 0 to 1."""

    meaning: Scores
    keywords: Scores
    files: Scores
    tools: Scores
    error: Scores


def description(pattern: Pattern) -> str:
    """The text that stands for a pattern's meaning."""
    return task_text(PLACEHOLDER.sub("", f"{pattern.title}. {pattern.when}"))


class Index:
    def __init__(self, patterns: Sequence[Pattern], vectors: NDArray[np.float32]) -> None:
        """`vectors` has a unit row for each pattern's description."""
        self.vectors = vectors
        texts = [unwrap(pattern.markdown) for pattern in patterns]
        code = [[span.code for line in text.split("\n") for span in spans(line)] for text in texts]
        titles = [PLACEHOLDER.sub("", pattern.title) for pattern in patterns]
        self._titles, self._heads = Keywords(map(terms, titles)), Keywords(terms(head(title)) for title in titles)
        self._bodies = Keywords(map(_body_terms, patterns, texts))
        self._paths = Paths(map(_paths, patterns, code))
        self._tools = Keywords(map(_tools, patterns, code))
        errors = [(row, error) for row, pattern in enumerate(patterns) for error in _errors(pattern, texts[row])]
        self._errors = Keywords(terms(PLACEHOLDER.sub("", error)) for _, error in errors)
        self._error_rows = np.array([row for row, _ in errors], np.intp)

    def likeness(self, query: Query, vector: NDArray[np.float32] | None) -> Likeness:
        words = terms(query.text)
        errors = np.zeros(len(self.vectors), np.float32)
        # Agents often paste an error as their task.
        pasted = terms(query.error[-MAX_TEXT:]) if query.error else words
        np.maximum.at(errors, self._error_rows, self._errors.share_of_each_text(pasted))
        in_title = self._titles.share_of_each_text(words) * self._heads.share_of_each_text(terms(head(query.text)))
        return Likeness(
            meaning=np.zeros_like(errors) if vector is None else np.einsum("ij,j->i", self.vectors, vector),
            keywords=np.maximum(in_title, self._bodies.share_of_query(words)),
            files=self._paths.share_named(query.files),
            tools=self._tools.share_of_query({tool.strip().casefold() for tool in query.tools}),
            error=errors,
        )


def _body_terms(pattern: Pattern, text: str) -> frozenset[str]:
    return terms(PLACEHOLDER.sub(" ", " ".join((pattern.title, pattern.when, *pattern.tags, text))))


def _paths(pattern: Pattern, code: list[str]) -> set[str]:
    in_text = {span for span in code if " " not in span}
    return in_text if pattern.edited else in_text | {step.path for step in pattern.steps if step.path}


def _tools(pattern: Pattern, code: list[str]) -> set[str]:
    commands = [step.text or "" for step in pattern.steps if step.kind == "command"] if pattern.steps else code
    return {name.casefold() for name in (*pattern.tools, *(command.partition(" ")[0] for command in commands))}


def _errors(pattern: Pattern, text: str) -> list[str]:
    """The errors that it recovers from. An entry known only by its text quotes them right after such words."""
    if pattern.steps and not pattern.edited:
        return [step.trigger for step in pattern.steps if step.kind == "recovery" and step.trigger]
    rests = (line[found.end() :] for line in text.split("\n") if (found := ABOUT_AN_ERROR.search(line)))
    return [span.code for rest in rests for span in spans(rest) if span.start == 0]
