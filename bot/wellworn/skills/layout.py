"""Which paths are skills, and which of them wellworn may write to."""

from collections.abc import Collection
from pathlib import PurePosixPath

from wellworn.errors import ProposeError
from wellworn.model.agents import NOT_THE_PROJECTS, SKILL_FOLDERS, is_named_as_instructions

SKILL_FILE = "SKILL.md"
LOCK_FILE = "skills-lock.json"
CODEX_POLICY = "agents/openai.yaml"
PLAIN_FOLDER = "skills"
"""Where a plugin or a repository of skills keeps them."""
TOOLS_FOLDERS = (".rulesync/skills", ".ruler/skills", ".ai-rulez/skills")
"""From these, a tool copies skills into each agent's folder."""
SAMPLES = NOT_THE_PROJECTS | {"test", "tests"}


def skill_paths(paths: Collection[str]) -> list[str]:
    """Each `SKILL.md` and its `references/*.md`, sorted."""
    main = {path for path in paths if path.rpartition("/")[2] == SKILL_FILE and is_the_projects(path)}
    references = (path for path in paths if "references/" in path and path.endswith(".md"))
    return sorted(main | {path for path in references if main_file(path) in main})


def main_file(path: str) -> str:
    """The `SKILL.md` that this file belongs to."""
    file = PurePosixPath(path)
    is_reference = file.name != SKILL_FILE and file.parent.name == "references"
    return str(file.parent.parent / SKILL_FILE) if is_reference else path


def is_part_of_a_skill(path: str) -> bool:
    """A `SKILL.md`, one of its references, or the symlink that shows it to an agent."""
    return main_file(path).endswith(SKILL_FILE) or f"{PurePosixPath(path).parent}/" in SKILL_FOLDERS


def skill_name(path: str) -> str:
    """The name of the skill's folder. It is empty for a skill at the top of its repository."""
    return PurePosixPath(main_file(path)).parent.name


def why_forbidden(path: str) -> str | None:
    """Why nothing may be proposed for this path, whatever is there."""
    parts = path.replace("\\", "/").lower().split("/")
    if path.startswith(("/", "\\", "~")) or ".." in parts or ".git" in parts or parts[0][1:2] == ":":
        return "it leaves the repository"
    if "agents" in parts[:-1] or parts == ["agents"]:
        return "files under agents/ define agents, and only people change those"
    if is_named_as_instructions("/".join(parts)):
        return "it is an instruction file, and only people change those"
    if not path.isprintable():
        return "it holds a control character"
    return None


def refuse_forbidden(path: str) -> None:
    if reason := why_forbidden(path):
        raise ProposeError(f"Will not propose a change to '{path}': {reason}.")


def is_the_projects(path: str) -> bool:
    """A dependency's skills and a test's samples are not. A skill may itself be called `test`."""
    return SAMPLES.isdisjoint(path.split("/")[:-2])
