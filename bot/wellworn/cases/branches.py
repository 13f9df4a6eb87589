"""Finds the work that reached the default branch inside a merge."""

from collections.abc import Iterator, Mapping, Sequence

from wellworn.cases.commits import Commit, pull_request_of

MAX_NESTING = 8
FEWEST_PULL_REQUESTS, FEWEST_COMMITS = 2, 3


def behind_long_merges(graph: Mapping[str, Commit], tip: str) -> dict[str, list[Commit]]:
    """By such a merge on the first-parent line, its branch's own changes, newest first."""
    seen: set[str] = set()
    merged_tips: set[str] = set()

    def line_from(start: str) -> Iterator[Commit]:
        while start in graph and start not in seen:
            yield graph[start]
            start = next(iter(graph[start].parents), "")

    def opened(line: Sequence[Commit], depth: int) -> dict[str, list[Commit]]:
        found = {}
        for commit in reversed(line):
            side = list(line_from(commit.parents[1])) if len(commit.parents) > 1 and depth < MAX_NESTING else []
            inner = opened(side, depth + 1)
            if side and not commit.parents[2:] and _is_long_lived(side, merged_tips):
                found[commit.id] = [change for one in side for change in inner.get(one.id, [one])]
            seen.add(commit.id)
            merged_tips.update(commit.parents[1:2])
        return found

    return opened(list(line_from(tip)), 0)


def behind_feature_merges(graph: Mapping[str, Commit], tip: str) -> dict[str, list[Commit]]:
    """By every other merge, all the commits that it brought. A long-lived branch's are many pieces of work."""
    long_lived, unclaimed = behind_long_merges(graph, tip), dict(graph)
    line = []
    while tip in unclaimed:
        line.append(unclaimed.pop(tip))
        tip = next(iter(line[-1].parents), "")
    found = {}
    for merge in reversed(line):
        brought, waiting = [], merge.parents[1:]
        while waiting:
            if commit := unclaimed.pop(waiting.pop(), None):
                brought.append(commit)
                waiting += commit.parents
        if brought and merge.id not in long_lived:
            found[merge.id] = brought
    return found


def _is_long_lived(side: Sequence[Commit], merged_tips: set[str]) -> bool:
    """It took pull requests of its own, or it went on after an earlier merge. A pull request's commits are one work."""
    goes_on = len(side) >= FEWEST_COMMITS and not merged_tips.isdisjoint(side[-1].parents[:1])
    return goes_on or len({pull_request_of(commit) for commit in side} - {None}) >= FEWEST_PULL_REQUESTS
