"""What the patterns are worth here: mine the older part of history, and predict the newer from its titles."""

from functools import partial

from wellworn.entries.identity import identify
from wellworn.errors import InputError
from wellworn.mining.claims import file
from wellworn.model.base import Model
from wellworn.model.case import Case
from wellworn.model.pattern import Fingerprint, Pattern, Trial
from wellworn.model.status import Status
from wellworn.recall.choice import Chooser
from wellworn.recall.cues import description
from wellworn.recall.precedent import past_of
from wellworn.stats.scoring import Score, replay, score
from wellworn.store import marks
from wellworn.store.damage import read_mark
from wellworn.text.tasks import case_text, task_text
from wellworn.usecases.embed import embed
from wellworn.usecases.patterns.backtest_checks import CheckScore, backtest_checks
from wellworn.usecases.patterns.history import history_cases
from wellworn.usecases.patterns.mine import find_patterns, successes
from wellworn.usecases.patterns.precedents import ready_to_vote
from wellworn.usecases.workspace import Workspace

LATER_SHARE = 0.2
FEWEST_CHANGES = 5
LAST_BACKTEST = "last backtest"


class PatternScore(Model):
    title: str
    fingerprint: Fingerprint
    """The pattern was mined from older cases, so it has no id. By this a program can match it to a stored one."""
    score: Score
    baseline: Score
    """Replaying the nearest commit, for the same changes."""


class Backtest(Model):
    commit: str
    split: str
    """The newest commit that was mined."""
    mined: int
    asked: int
    score: Score
    baseline: Score
    """Replaying the nearest commit, for the changes that a pattern answered."""
    baseline_on_all: Score
    patterns: tuple[PatternScore, ...]
    """The recipes."""
    check: Trial | None = None
    """What `check` would have said of the newer changes, with all the patterns merged."""
    conventions: tuple[CheckScore, ...] = ()
    """With the recipes that check too."""


def backtest(workspace: Workspace, rev: str = "HEAD") -> Backtest:
    git, settings = workspace.git, workspace.settings.mining
    commit = git.resolve(rev)
    history = history_cases(workspace, commit)
    if len(history) < FEWEST_CHANGES:
        raise InputError(f"A backtest needs {FEWEST_CHANGES} changes or more, and this history has {len(history)}.")
    later = history[: int(len(history) * LATER_SHARE)]
    split = history[len(later)].id
    # Read again, because what came later must not leak in as a rename or a revert.
    older = history_cases(workspace, split)[: len(history) - len(later)]
    found = [p for p in identify(find_patterns(workspace, older, split), []) if p.status is Status.DETECTED]
    check, conventions = backtest_checks(workspace, found, later, commit)
    found = [pattern for pattern in found if pattern.is_recipe]
    rows = _predict(workspace, successes(older, settings), later, found)

    def scores(chosen: list[tuple[Pattern | None, Case | None, Case]]) -> dict[str, Score]:
        by_pattern = ((pattern.steps, case) for pattern, _, case in chosen if pattern)
        by_replay = ((replay(nearest), case) for _, nearest, case in chosen if nearest)
        return {"score": score(by_pattern), "baseline": score(by_replay)}

    result = Backtest(
        commit=commit,
        split=split,
        mined=len(older),
        asked=len(later),
        **scores([row for row in rows if row[0] and file.KIND.of(row[0].steps)]),
        baseline_on_all=scores(rows)["baseline"],
        patterns=tuple(
            PatternScore(title=p.title, fingerprint=p.fingerprint, **scores([row for row in rows if row[0] is p]))
            for p in found
        ),
        check=check,
        conventions=tuple(conventions),
    )
    marks.put(workspace.store, LAST_BACKTEST, result.model_dump_json())
    return result


def last_backtest(workspace: Workspace) -> Backtest | None:
    return read_mark(workspace.store, LAST_BACKTEST, Backtest.model_validate_json)


def _predict(
    workspace: Workspace, older: list[Case], later: list[Case], found: list[Pattern]
) -> list[tuple[Pattern | None, Case | None, Case]]:
    """For each later case: the pattern that recall would give, the nearest older case, and the case."""
    precedents = ready_to_vote(workspace, past_of(older, found), found)
    described = embed(workspace, list(map(description, found)))
    chooser = Chooser(found, described, precedents, partial(embed, workspace, keep=False))
    older_vectors = embed(workspace, [case_text(case) for case in older])
    rows = []
    for case, vector in zip(later, embed(workspace, [task_text(case.task) for case in later]), strict=True):
        votes = [vote or 0.0 for vote in chooser.votes(case.task, vector)]
        best = found[votes.index(max(votes))] if any(votes) else None
        rows.append((best, older[int((older_vectors @ vector).argmax())] if older else None, case))
    return rows
