"""Gathers what is known of a repository, and writes it as one HTML page."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wellworn.errors import InputError
from wellworn.mining.triggers.task_clusters import find_clusters
from wellworn.model.base import Model
from wellworn.model.case import Case
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status
from wellworn.report.cluster_map import Cluster
from wellworn.report.page import Findings, render_page
from wellworn.sources.clone_identity import REMOTE_URL
from wellworn.sources.whole_file import check_writable, write_whole
from wellworn.store import cases, marks, proposals
from wellworn.text.tasks import case_text
from wellworn.usecases.embed import embed
from wellworn.usecases.graph import graph
from wellworn.usecases.patterns.backtest import Backtest, backtest, last_backtest
from wellworn.usecases.patterns.detect import LAST_RUN, detect
from wellworn.usecases.patterns.explain import list_patterns
from wellworn.usecases.patterns.mine import smallest_cluster, successes
from wellworn.usecases.workspace import Workspace

MOST_PATTERNS = 60
MOST_CANDIDATES = 20
MOST_CASES_CLUSTERED = 5000
PUBLIC_FORGES = re.compile(r"github\.com|gitlab\.com|codeberg\.org", re.IGNORECASE)


class Report(Model):
    path: Path
    patterns: int
    cases: int


def report(workspace: Workspace, output: Path) -> Report:
    """Shows the last `detect`, with whatever options it had, and runs the first one itself."""
    check_writable(output)
    if not marks.get(workspace.store, LAST_RUN):
        detect(workspace)
    found = findings(workspace)
    write_whole(output, render_page(found))
    proved = sum(pattern.status is not Status.CANDIDATE for pattern in found.patterns)
    return Report(path=output.absolute(), patterns=proved, cases=len(found.cases))


def findings(workspace: Workspace) -> Findings:
    known, stored = list_patterns(workspace), cases.load(workspace.store)
    proved = [pattern for pattern in known if pattern.status is not Status.CANDIDATE][:MOST_PATTERNS]
    candidates = [pattern for pattern in known if pattern.status is Status.CANDIDATE][:MOST_CANDIDATES]
    return Findings(
        name=workspace.name,
        made=workspace.clock(),
        cases={case.id: case for case in stored},
        patterns=[*proved, *candidates],
        patterns_left_out=len(known) - len(proved) - len(candidates),
        clusters=_clusters(workspace, stored, [pattern for pattern in proved if pattern.is_recipe]),
        backtest=_backtest(workspace),
        proposals=proposals.load(workspace.store),
        graph=graph(workspace),
        web_address=_web_address(workspace),
    )


def _clusters(workspace: Workspace, stored: Sequence[Case], proved: Sequence[Pattern]) -> list[Cluster]:
    """Mining's clusters overlap. Here a case is in one: its smallest pattern's, else the largest that it joins."""
    settings = workspace.settings.mining
    selected = successes(stored, settings)
    if not selected:
        return []
    vectors = embed(workspace, [case_text(case) for case in selected])
    free = {case.id: row for row, case in enumerate(selected)}
    groups: list[tuple[list[int], str | None]] = [
        ([free.pop(case) for case in pattern.cases if case in free], pattern.id)
        for pattern in sorted(proved, key=lambda pattern: len(pattern.cases))
    ]
    rest, least = list(free.values())[-MOST_CASES_CLUSTERED:], smallest_cluster(settings, len(selected))
    found = find_clusters([selected[row] for row in rest], vectors[rest], least, settings.distance) if rest else []
    for cluster in sorted(found, key=len, reverse=True):
        rows = [rest[index] for index in reversed(cluster) if selected[rest[index]].id in free]
        if len(rows) >= least:
            groups.append(([free.pop(selected[row].id) for row in rows], None))
    return [_cluster([selected[row] for row in rows], vectors[rows], name) for rows, name in groups if rows]


def _cluster(members: Sequence[Case], vectors: NDArray[np.float32], pattern: str | None) -> Cluster:
    centre = vectors.mean(axis=0)
    return Cluster([members[row] for row in np.argsort(-vectors @ centre, kind="stable")], centre, pattern)


def _backtest(workspace: Workspace) -> Backtest | str:
    last = last_backtest(workspace)
    try:
        return last if last and last.commit == workspace.git.find_commit("HEAD") else backtest(workspace)
    except InputError as error:
        return str(error)


def _web_address(workspace: Workspace) -> str | None:
    remote = REMOTE_URL.fullmatch(workspace.git.remote_url() or "")
    return f"https://{remote['host']}/{remote['name']}" if remote and PUBLIC_FORGES.fullmatch(remote["host"]) else None
