"""The skills of a repository at one commit."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field

from wellworn.encoding import encoding_of
from wellworn.skills.entry import Entry
from wellworn.skills.layout import CODEX_POLICY, LOCK_FILE, PLAIN_FOLDER, is_the_projects, skill_paths
from wellworn.skills.skill import SYMLINK, SkillFile

MAX_SKILL_BYTES = 1024 * 1024
MAX_LINKS_IN_A_ROW = 8
IGNORE_FILE = ".gitignore"


@dataclass(frozen=True)
class Snapshot:
    branch: str
    commit: str
    skills: tuple[SkillFile, ...]
    modes: Mapping[str, str]
    """Of every path."""
    companions: Mapping[str, str] = field(default_factory=dict)
    """The text of the other files that tell who loads or writes a skill. A symlink's is where it points."""

    def file(self, path: str) -> SkillFile | None:
        return next((skill for skill in self.skills if skill.path == path), None)

    def entries(self) -> dict[str, tuple[SkillFile, Entry]]:
        """By pattern id. Of an entry that was copied, the first counts."""
        return {entry.id: (skill, entry) for skill in reversed(self.skills) for entry in reversed(skill.entries)}

    def in_order(self) -> list[Entry]:
        """In the order of the skills, and of the entries in each."""
        return [entry for _, entry in sorted(self.entries().values(), key=lambda one: (one[0].path, one[1].span))]

    def resolved(self, path: str) -> str:
        """Where the path leads, through symlinks. That may be outside the repository."""
        for _ in range(MAX_LINKS_IN_A_ROW):
            if not (link := next((link for link in self._links() if f"{path}/".startswith(f"{link}/")), None)):
                break
            target = posixpath.join(posixpath.dirname(link), self.companions[link])
            path = posixpath.normpath(target + path.removeprefix(link))
        return path

    def aliases(self, path: str) -> list[str]:
        """The other paths that lead to this one."""
        found = [path]
        for _ in range(2):  # An agent's folder may link to another's, in which each skill is a link.
            for link in self._links():
                target = self.resolved(link)
                found += [link + name.removeprefix(target) for name in found if f"{name}/".startswith(f"{target}/")]
        return list(dict.fromkeys(found))[1:]

    def _links(self) -> list[str]:
        return [path for path in self.companions if self.modes.get(path) == SYMLINK]

    def obstacle(self, path: str) -> str | None:
        """Why no new file can be made at this path."""
        # On most laptops a path that differs only in letter case is the same path.
        wanted = f"{path.lower()}/"
        for other, mode in self.modes.items():
            if wanted.startswith(f"{other.lower()}/") or other.lower().startswith(wanted):
                link = f"{other} is a symlink or submodule, which may lead out of the repository"
                return f"{other} is in its way" if is_regular(mode) else link
        return None


def is_regular(mode: str) -> bool:
    return mode.startswith("100")


def paths_to_read(modes: Mapping[str, str]) -> list[str]:
    """The skills, and their companions: lock files, Codex's policies, and symlinks and `.gitignore` on the way."""
    files = [path for path, mode in modes.items() if is_regular(mode)]
    named = (path for path in files if f"/{path}".endswith((f"/{LOCK_FILE}", f"/{CODEX_POLICY}")))
    links = (path for path, mode in modes.items() if mode == SYMLINK and _is_skills_place(path))
    folders = (path.rpartition("/")[0] for path in files if posixpath.basename(path) == IGNORE_FILE)
    ignoring = (posixpath.join(folder, IGNORE_FILE) for folder in folders if not folder or _is_skills_place(folder))
    return [*skill_paths(files), *filter(is_the_projects, named), *links, *ignoring]


def _is_skills_place(path: str) -> bool:
    """`.claude`, `.claude/skills`, `.claude/skills/NAME` and the like."""
    parts = path.split("/")
    return parts == [PLAIN_FOLDER] or (path.startswith(".") and len(parts) <= 3 and parts[1:2] in ([], ["skills"]))


def snapshot_of(branch: str, commit: str, modes: Mapping[str, str], contents: Mapping[str, bytes]) -> Snapshot:
    """`modes` has every path at the commit, and `contents` has the `paths_to_read`."""
    paths = skill_paths([path for path in contents if is_regular(modes[path])])
    skills = tuple(skill_file(path, contents[path], modes[path]) for path in paths)
    others = {path: contents[path][:MAX_SKILL_BYTES] for path in sorted(contents.keys() - paths)}
    companions = {path: content.decode(encoding_of(content), "replace") for path, content in others.items()}
    return Snapshot(branch, commit, skills, modes, companions)


def skill_file(path: str, content: bytes, mode: str) -> SkillFile:
    if len(content) > MAX_SKILL_BYTES:
        start = content[:MAX_SKILL_BYTES].decode(errors="replace")
        return SkillFile(path, start, mode, f"it is larger than {MAX_SKILL_BYTES // 1024**2} MB")
    encoding = encoding_of(content)
    try:
        if encoding.startswith("utf-8"):
            return SkillFile(path, content.decode(), mode)
    except UnicodeDecodeError:
        pass
    return SkillFile(path, content.decode(encoding, "replace"), mode, "it is not UTF-8 text; save it as UTF-8")
