"""Takes gatherings through the proof to their drafts, and notes what each took from the tree."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from wellworn.cases.evidence import Sessions
from wellworn.mining.proof.hearing import Hearing, hear, to_hear
from wellworn.mining.proof.judge import prove
from wellworn.mining.proof.lost_lines import TodaysLines, homes
from wellworn.mining.selection.draft import draft, examples
from wellworn.mining.triggers import Gathering
from wellworn.mining.watched_tree import WatchedTree
from wellworn.model.case import Case
from wellworn.sources.blob_starts import read_starts
from wellworn.sources.contents import in_full
from wellworn.sources.git import Git, TreeEntry
from wellworn.usecases.patterns.drafts import Draft, Grounds, Revision
from wellworn.usecases.workspace import Workspace

MAX_BYTES = 2_000_000
AT_ONCE = 16
"""A proof holds thousands of claims, of which its draft keeps a few. Each batch costs a few calls of git."""


def drafts_of(
    workspace: Workspace,
    gatherings: Sequence[Gathering],
    cases: Sequence[Case],
    revision: Revision,
    merged: Collection[str],
) -> list[Draft]:
    """`cases` are all that are known, and `merged` the ids of the commits that led to the revision."""
    if not gatherings:
        return []
    wanted = {case.id: case for one in gatherings for group in to_hear(one.groups) for case in group}
    with workspace.progress.stage("Reading changes"):
        read = in_full(workspace.git, list(wanted.values()))
        in_detail = {case.id: case for case in map(Sessions(cases).behind, read)}
    drafts: list[Draft] = []
    with workspace.progress.stage("Proving", len(gatherings)) as advance:
        for start in range(0, len(gatherings), AT_ONCE):
            some = gatherings[start : start + AT_ONCE]
            drafts += _drafts(workspace.git, [hear(one, in_detail) for one in some], in_detail, revision, merged)
            advance(len(some))
    return drafts


def _drafts(
    git: Git, heard: Sequence[Hearing], in_detail: Mapping[str, Case], revision: Revision, merged: Collection[str]
) -> list[Draft]:
    files, today, generators = revision
    trees = [WatchedTree(today.tree) for _ in heard]
    todays = [replace(today, tree=tree) for tree in trees]

    # 1. The witnesses' claims are proved, one by one.
    proofs = [prove(one.witnesses, own) for one, own in zip(heard, todays, strict=True)]

    # 2. Their lines are held against today's files.
    read = [homes(proof, one.witnesses, tree, merged) for one, proof, tree in zip(heard, proofs, trees, strict=True)]
    texts = _texts(git, {path: files[path] for paths in read for path in paths})
    proofs = [
        TodaysLines(own, {path: texts[path] for path in paths}, merged).true_today(proof, one.witnesses)
        for one, proof, own, paths in zip(heard, proofs, todays, read, strict=True)
    ]

    # 3. The proved claims are arranged and named.
    named = [{path for path, _ in examples(proof, one.witnesses)} for one, proof in zip(heard, proofs, strict=True)]
    generated = generators.generated(set().union(*named))
    patterns = [draft(one, proof, generated, own) for one, proof, own in zip(heard, proofs, todays, strict=True)]
    return [
        Draft(pattern, _grounds(tree, paths, examined) if _is_whole(one, in_detail) else None)
        for pattern, one, tree, paths, examined in zip(patterns, heard, trees, read, named, strict=True)
    ]


def _grounds(tree: WatchedTree, read: set[str], named: set[str]) -> Grounds:
    return Grounds(asked=tuple(sorted(tree.asked)), read=tuple(sorted(read)), named=tuple(sorted(named)))


def _is_whole(hearing: Hearing, in_detail: Mapping[str, Case]) -> bool:
    """A diff that the repository has lost may come back."""
    read = (in_detail[case.id] for cases in hearing.gathering.groups for case in cases if case.id in in_detail)
    return all(case.diff is not None for case in read if case.origin == "history")


def _texts(git: Git, files: Mapping[str, TreeEntry]) -> dict[str, str]:
    starts = read_starts(git, [file.blob for file in files.values()], MAX_BYTES)
    return {path: starts.get(file.blob, b"").decode("utf-8-sig", errors="replace") for path, file in files.items()}
