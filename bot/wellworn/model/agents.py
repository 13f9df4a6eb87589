"""The coding agents, and the files in a repository that each one reads. Add an agent or a file here alone."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

NOT_THE_PROJECTS = frozenset({"node_modules", "vendor", "third_party", "testdata", "fixtures", ".git"})


@dataclass(frozen=True)
class Agent:
    """Each path may also stand in any folder, and then holds for that folder. One that ends in `/` is a folder."""

    name: str
    instructions: tuple[str, ...]
    """What it reads unasked. A file in one of the folders may limit itself to some paths, in its front matter."""
    skills: tuple[str, ...] = ()
    """The folders that it loads skills from."""
    prompts: tuple[str, ...] = ()
    """Commands and sub-agents, which it reads when asked to."""
    settings: tuple[str, ...] = ()


SHARED_SKILLS, CLAUDE_SKILLS = ".agents/skills/", ".claude/skills/"
CLAUDE_CODE = Agent(
    "Claude Code",
    ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/"),
    (CLAUDE_SKILLS,),
    (".claude/commands/", ".claude/agents/"),
    (".claude/",),
)
AGENTS = (
    CLAUDE_CODE,
    Agent("Codex", ("AGENTS.md", "AGENTS.override.md"), (SHARED_SKILLS, ".codex/skills/"), (), (".agents/", ".codex/")),
    Agent("Gemini CLI", ("GEMINI.md", ".gemini/GEMINI.md"), (SHARED_SKILLS, ".gemini/skills/"), (), (".gemini/",)),
    Agent(
        "Copilot",
        (".github/copilot-instructions.md", ".github/instructions/"),
        (SHARED_SKILLS, CLAUDE_SKILLS, ".github/skills/"),
        (".github/prompts/", ".github/agents/"),
        (".github/skills/",),
    ),
    Agent(
        "Cursor",
        (".cursorrules", ".cursor/rules/"),
        (SHARED_SKILLS, CLAUDE_SKILLS, ".codex/skills/", ".cursor/skills/"),
        (".cursor/commands/",),
        (".cursor/",),
    ),
    Agent("OpenCode", (), (SHARED_SKILLS, CLAUDE_SKILLS, ".opencode/skills/"), (), (".opencode/", "opencode.json")),
    Agent("Windsurf", (".windsurfrules", ".windsurf/rules/")),
    Agent("Cline", (".clinerules", ".clinerules/")),
    Agent("Roo Code", (".roorules", ".roo/rules/")),
    Agent("Junie", (".junie/guidelines.md",)),
    Agent("Kiro", (".kiro/steering/",)),
    Agent("Amazon Q", (".amazonq/rules/",)),
    Agent("Antigravity", (".agent/rules/",)),
    Agent("Augment", (".augment/rules/",)),
    Agent("Continue", (".continue/rules/",)),
    Agent("Kilo Code", (".kilocode/rules/",)),
    Agent("Trae", (".trae/rules/",)),
    Agent("Goose", (".goosehints",)),
    Agent("Qwen Code", ("QWEN.md",)),
    Agent("Warp", ("WARP.md",)),
    Agent("Zed", (".rules",)),
    Agent("Amp", ("AGENT.md",)),
    Agent("OpenClaw", ("SOUL.md",)),
)
SKILL_FOLDERS = tuple(dict.fromkeys(folder for agent in AGENTS for folder in agent.skills))
SCOPE_KEYS = ("paths", "globs", "applyTo", "fileMatchPattern")
"""The keys of front matter by which agents limit a file to some paths."""


def _finder(places: Iterable[str], in_folder: str) -> re.Pattern[str]:
    """Its first group is the folder that the place stands in."""
    choices = "|".join(re.escape(place) + (in_folder if place.endswith("/") else "") for place in places)
    return re.compile(rf"((?:[^/]+/)*?)(?:{choices})")


DOCUMENT = r".+\.(?:mdc?|txt)"
INSTRUCTIONS = _finder((place for agent in AGENTS for place in agent.instructions), DOCUMENT)
PROMPTS = _finder((place for agent in AGENTS for place in agent.prompts), DOCUMENT)
SKILLS = _finder((*SKILL_FOLDERS, "skills/"), r"[^/]+/(?:SKILL|references/.+)\.md")
SUFFIXES = (".md", ".mdc", ".txt", "rules", "hints")


def instructed_folder(path: str, *, on_request: bool = False) -> str | None:
    """The folder that an instruction file holds for: empty, or with its `/`. None if this is no such file.

    `on_request` also counts skills and prompts, which an agent may or may not have been given.
    """
    if path.endswith(SUFFIXES):
        for finder in (INSTRUCTIONS, PROMPTS, SKILLS) if on_request else (INSTRUCTIONS,):
            if (found := finder.fullmatch(path)) and NOT_THE_PROJECTS.isdisjoint(found[1].split("/")):
                return found[1]
    return None


def is_named_as_instructions(path: str) -> bool:
    """In any letter case, since on most laptops that is the same file."""
    return re.fullmatch(INSTRUCTIONS.pattern, path, re.IGNORECASE) is not None


def agents_in(paths: Iterable[str]) -> list[Agent]:
    """Those that a repository shows to be in use. Most others read Codex's `AGENTS.md` too."""
    telling = [path for path in paths if path.startswith(".") or "/" not in path or instructed_folder(path) is not None]

    def is_used(agent: Agent) -> bool:
        signs = _finder((*agent.instructions, *agent.prompts, *agent.settings), ".*")
        return any(map(signs.fullmatch, telling))

    return list(filter(is_used, AGENTS))
