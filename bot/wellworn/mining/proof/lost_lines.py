"""Holds the lines that history wrote against today's files. What the tree once had and has lost is out of date."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import islice

from wellworn.mining.claims import line
from wellworn.mining.claims.line_edits import files_of, files_with
from wellworn.mining.claims.line_forms import OPEN_VALUE, without_comments
from wellworn.mining.claims.line_match import Passage
from wellworn.mining.proof.judge import Proof, Today, prove
from wellworn.mining.thresholds import MIN_WITNESSES
from wellworn.model.case import Case
from wellworn.model.claim import Cause, Held, Step, hold
from wellworn.model.shapes import is_open
from wellworn.model.tree import SAMPLE, FileTree, spread

NAME = re.compile(r"(?<![\w>])[^\W\d]\w+(?![\w<])")
"""A whole word, and not the part of one that stands beside a placeholder."""
COMMENT_START = r"^[ \t]{0,20}(?:#|//|/\*|<!--|\.\.)[^\w\n]{0,20}(?:[\w-]{1,40}[ :])?"
MARKED_PART = re.compile(rf"{COMMENT_START}(?:START|BEGIN)\b.*?(?:{COMMENT_START}END\b|\Z)", re.MULTILINE | re.DOTALL)


def homes(proof: Proof, witnesses: Sequence[Case], tree: FileTree, merged: Collection[str]) -> set[str]:
    """The files to read for `true_today`."""
    return {path for step in _once_in_the_tree(proof, witnesses, merged) for path in _homes(step, witnesses, tree)}


class TodaysLines:
    def __init__(self, today: Today, texts: Mapping[str, str], merged: Collection[str]) -> None:
        """`texts` has the `homes`, by path. `merged` are the ids of the commits that led to them."""
        self._today, self._texts, self._merged = today, texts, merged

    def true_today(self, proof: Proof, witnesses: Sequence[Case]) -> Proof:
        """Without the lines that are out of date, and with those that the newer cases wrote in their place."""
        if not (lost := self._lost(proof, witnesses)):
            return proof
        steps = [step for step in proof.steps if step.key not in lost]
        known = {step.key for step in proof.steps}
        newer = {step.key: step for step in self._successors(lost.values(), witnesses) if step.key not in known}
        return Proof([*steps, *newer.values()], [*lost.values(), *(one for one in proof.held if one.key not in newer)])

    def _lost(self, proof: Proof, witnesses: Sequence[Case]) -> dict[str, Held]:
        lost = {}
        for step in _once_in_the_tree(proof, witnesses, self._merged):
            if reason := self._missing(step, witnesses) or _given_up(step, witnesses):
                lost[step.key] = hold(step, Cause.OUT_OF_DATE, reason)
            elif self._is_a_tools(step):
                lost[step.key] = hold(step, Cause.UNFIT, "a tool writes that part of the file")
        return lost

    def _successors(self, lost: Collection[Held], witnesses: Sequence[Case]) -> list[Step]:
        """The cases since a line was last written are heard alone, for its file. They pass the same proof."""
        paths_since: dict[int, set[str | None]] = {}
        for step in lost:
            since = next(index for index, case in enumerate(witnesses) if case.id in step.cases)
            if since >= MIN_WITNESSES:
                paths_since.setdefault(since, set()).add(step.path)
        return [
            step
            for since, paths in sorted(paths_since.items())
            for step in _once_in_the_tree(prove(witnesses[:since], self._today), witnesses, self._merged)
            if step.path in paths and not self._missing(step, witnesses) and not self._is_a_tools(step)
        ]

    def _missing(self, step: Step, witnesses: Sequence[Case]) -> str | None:
        """Of a shape's files most must have it, since one that was left behind shows nothing."""
        paths = [path for path in _homes(step, witnesses, self._today.tree) if path in self._texts]
        having = sum(_passage(path, self._texts[path]).has(step.text or "") for path in paths)
        if not paths or 2 * having > len(paths):
            return None
        for name in NAME.findall(OPEN_VALUE.sub("<>", step.text or "")):
            if not any(name in self._texts[path] for path in paths):
                return f"`{name}` is no longer in {paths[0]}"
        return f"{step.path} no longer has such a line"

    def _is_a_tools(self, step: Step) -> bool:
        """Whether it stands only between the marks that a tool fills in. Nobody should write it there by hand."""
        path = step.path or ""
        text = self._texts.get(path, "")
        by_hand, parts = MARKED_PART.subn("", text) if "START" in text or "BEGIN" in text else (text, 0)
        return bool(parts) and not _passage(path, by_hand).has(step.text or "")


@lru_cache(maxsize=64)
def _passage(path: str, text: str) -> Passage:
    return Passage(without_comments(path, text.split("\n")))


def _once_in_the_tree(proof: Proof, witnesses: Sequence[Case], merged: Collection[str]) -> list[Step]:
    """A line that only unmerged work wrote is new to the tree, and not lost."""
    landed = {case.id for case in witnesses if any(commit in merged for commit in (case.id, *case.commits))}
    return [step for step in line.KIND.of(proof.steps) if step.action == "add" and not landed.isdisjoint(step.cases)]


def _homes(step: Step, witnesses: Sequence[Case], tree: FileTree) -> list[str]:
    """The step's file. For a shape, the files of the newest cases that wrote the line, or else any of that shape."""
    if not is_open(step.path or ""):
        return tree.matching(step.path or "")
    own = (path for case in witnesses if case.id in step.cases for path in files_with(step, case))
    left = islice((path for path in own if path in tree.files), SAMPLE)
    return list(dict.fromkeys(left)) or spread(tree.matching(step.path or ""))


def _given_up(step: Step, witnesses: Sequence[Case]) -> str | None:
    """A case that copied the line is no witness for it, but has not given it up."""
    newest = [case for case in witnesses if files_of(step, case)][:MIN_WITNESSES]
    wrote = any(case.id in step.cases or files_with(step, case) for case in newest)
    return None if wrote or len(newest) < MIN_WITNESSES else f"the newest {MIN_WITNESSES} cases no longer write it"
