"""Generated files and their commands at one commit. This reads from git, and `mining/cited/` decides."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from wellworn.mining.cited import Maker
from wellworn.mining.cited.catalogue import Catalogue
from wellworn.mining.cited.files import MAX_BYTES, Files, as_text
from wellworn.mining.cited.quoting import is_citable
from wellworn.mining.cited.task import Task
from wellworn.mining.cited.verdict import outside_its_part
from wellworn.mining.cited.writes.runs import Run
from wellworn.sources.blob_starts import read_starts
from wellworn.sources.git import Git, TreeEntry

REGENERATIONS = 3
MAX_SEARCHED = 10_000
REGULAR_FILE, SUBMODULE = "100", "160000"


class Generators:
    def __init__(self, git: Git, commit: str, tree: Mapping[str, TreeEntry]) -> None:
        self._git, self._commit, self._tree = git, commit, tree

    def generated(self, paths: Collection[str]) -> set[str]:
        """Those that a tool writes whole."""
        return self._catalogue.generated(paths) if paths else set()

    def makers(self, paths: Collection[str], regenerations: Mapping[str, Sequence[str]]) -> dict[str, Maker]:
        """For each that is generated, and for each with a generated part whose command is known.

        `regenerations` are independent commits that changed the file or its generated siblings, newest first.
        """
        verdicts = self._catalogue.verdicts(paths) if paths else {}
        candidates = self._catalogue.candidates(verdicts) if verdicts else {}
        stood = self._that_stood(candidates, regenerations)
        makers = {}
        for path, verdict in verdicts.items():
            task = next((one for one in candidates.get(path, ()) if not one.is_quoted or one.command in stood), None)
            cited = (task.at if task else None, verdict.at if verdict.at and is_citable(verdict.at.path) else None)
            if task or not verdict.partly:
                makers[path] = Maker(
                    task.command if task else None, tuple(dict.fromkeys(filter(None, cited))), verdict.partly
                )
        return makers

    def wrapper_of(self, commands: Collection[str]) -> Maker | None:
        """The task that runs all of these."""
        task = self._catalogue.wrapper_of(commands)
        return Maker(task.command, (task.at,)) if task else None

    def started_by(self, run: Run) -> list[Task]:
        return self._catalogue.started_by(run)

    def changed_only_its_part(self, path: str, commits: Sequence[str]) -> bool:
        """Whether the newest of these commits left all of the file alone but its generated part."""
        pairs = [(f"{commit}^:{path}", f"{commit}:{path}") for commit in commits[:REGENERATIONS]]
        texts = read_starts(self._git, [name for pair in pairs for name in pair], MAX_BYTES + 1)
        rests = [[outside_its_part(as_text(texts.get(name, b""))) for name in pair] for pair in pairs]
        return len(pairs) == REGENERATIONS and all(before is not None and before == after for before, after in rests)

    def are_submodules(self, paths: Collection[str]) -> bool:
        """Whether most of them are."""
        return 2 * sum(self._tree[path].mode == SUBMODULE for path in paths) > len(paths)

    def _that_stood(
        self, candidates: Mapping[str, list[Task]], regenerations: Mapping[str, Sequence[str]]
    ) -> set[str | None]:
        """The quoted commands that were there before and after each of a file's last three regenerations."""
        versions = []
        for path, tasks in candidates.items():
            commits = list(dict.fromkeys(regenerations.get(path, ())))[:REGENERATIONS]
            versions += [
                (task, [f"{commit}{side}:{task.at.path}" for commit in commits for side in ("", "^")])
                for task in tasks
                if task.is_quoted and len(commits) == REGENERATIONS
            ]
        earlier = read_starts(self._git, [name for _, names in versions for name in names], MAX_BYTES + 1)
        stood: set[str | None] = set()
        for task, names in versions:
            contents = {earlier.get(name, b"") for name in names}
            if task.command not in stood and all(self._catalogue.stood_in(task, one) for one in contents):
                stood.add(task.command)
        return stood

    @cached_property
    def _catalogue(self) -> Catalogue:
        files = {path: None for path, entry in self._tree.items() if entry.mode.startswith(REGULAR_FILE)}
        return Catalogue(Files(files, self.starts), self._search)

    def _search(self, text: str, suffix: str) -> list[str]:
        blobs = [
            entry.blob
            for path, entry in self._tree.items()
            if path.endswith(suffix) and entry.mode.startswith(REGULAR_FILE)
        ]
        if len(blobs) > MAX_SEARCHED:
            return []
        self._git.fetch_files(blobs)
        # git fails when it finds none.
        grep = ("--no-literal-pathspecs", "grep", "-lzaF", "--no-color", "--no-recurse-submodules", "-e", text)
        found = self._git.offline.maybe(*grep, self._commit, "--", f"*{suffix}") or ""
        return [name.partition(":")[2] for name in found.split("\0")[:-1]]

    def starts(self, paths: Collection[str]) -> dict[str, bytes]:
        """Each file, as far as anything here reads one."""
        starts = read_starts(self._git, [self._tree[path].blob for path in paths], MAX_BYTES + 1)
        return {path: starts.get(self._tree[path].blob, b"") for path in paths}
