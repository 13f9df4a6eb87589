"""The checkout that sessions worked in: its folders, the instructions that it gave, and whether a session was here."""

from collections.abc import Sequence
from datetime import date, datetime
from functools import cached_property
from pathlib import Path

from wellworn.encoding import encoding_of
from wellworn.model.rule import Rule
from wellworn.sources.clone_identity import REMOTE_URL
from wellworn.sources.git import Git
from wellworn.sources.instructions import MAX_BYTES, instructions_at, instructions_in_work_tree
from wellworn.sources.transcripts.activity import Session
from wellworn.sources.transcripts.layout import AGENTS_WORKTREE, Layout, hash_of, portable, within


class Checkout:
    def __init__(self, git: Git, personal_instructions: Sequence[Path | None] = ()) -> None:
        self.git = git
        self.personal_instructions = personal_instructions
        self.instructions_by_day: dict[date, list[Rule]] = {}

    @cached_property
    def worktrees(self) -> list[str]:
        """Those too that were deleted and not yet pruned."""
        rows = self.git.text("worktree", "list", "--porcelain").split("\n")
        listed = [row.removeprefix("worktree ") for row in rows if row.startswith("worktree ")]
        return list(dict.fromkeys([str(self.git.path), *listed]))

    @cached_property
    def layout(self) -> Layout:
        head = self.git.find_commit("HEAD")
        return Layout(self.worktrees, self.git.tree(head).keys() if head else ())

    def located(self, session: Session) -> str | None:
        """The session's folder, if it is in this repository. The name of a transcript's own folder proves nothing."""
        if session.folder and (self._holds(session.folder) or self._is_its_remote(session.remote)):
            return session.folder
        return self._folders_by_hash.get(session.folder_hash) if session.folder_hash else None

    def instructions(self, time: datetime | None) -> list[Rule]:
        """As they are now, and as they were committed on that day: one that has been cleaned up since still misled."""
        if time is None:
            return self._instructions_now
        if time.date() not in self.instructions_by_day:
            ends = (f"--before={time:%Y-%m-%d}T{hour}Z" for hour in ("00:00:00", "23:59:59"))
            commits = {self.git.maybe("rev-list", "-1", "--first-parent", end, "HEAD", "--") for end in ends}
            found = instructions_at(self.git, sorted(filter(None, commits)))
            self.instructions_by_day[time.date()] = [rule for rules in found.values() for rule in rules]
        return list(dict.fromkeys([*self._instructions_now, *self.instructions_by_day[time.date()]]))

    @cached_property
    def _instructions_now(self) -> list[Rule]:
        personal = [_personal(file) for file in self.personal_instructions if file and file.is_file()]
        return [*(() if self.git.is_bare() else instructions_in_work_tree(self.git)), *personal]

    def _holds(self, folder: str) -> bool:
        if "\0" in folder:
            return False
        for spelling in {folder, str(Path(folder).resolve()) if Path(folder).is_absolute() else folder}:
            for root in sorted(self.worktrees, key=len, reverse=True):
                if (rest := within(portable(spelling), portable(root))) is not None:
                    return not _in_nested_repository(Path(root), rest)
        return False

    def _is_its_remote(self, url: str) -> bool:
        theirs, ours = REMOTE_URL.fullmatch(url[:500].lower()), REMOTE_URL.fullmatch(self._remote.lower())
        return bool(theirs and ours and theirs.groups() == ours.groups())

    @cached_property
    def _remote(self) -> str:
        return self.git.remote_url() or ""

    @cached_property
    def _folders_by_hash(self) -> dict[str, str]:
        folders = (str(Path(root, folder)) for root in self.worktrees for folder in {"", *self.layout.folders})
        return {hash_of(folder): folder for folder in folders}


def _in_nested_repository(root: Path, rest: str) -> bool:
    folders = [root / folder for folder in (Path(rest), *Path(rest).parents) if folder != Path()]
    return any((folder / ".git").exists() and not AGENTS_WORKTREE.fullmatch(folder.as_posix()) for folder in folders)


def _personal(file: Path) -> Rule:
    with file.open("rb") as opened:
        content = opened.read(MAX_BYTES)
    name = f"the user's own {file.name}"
    return Rule(id=name, path=name, text=content.decode(encoding_of(content), "replace"), instruction_file=True)
