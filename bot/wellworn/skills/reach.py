"""Which agents load a skill, and where a new one must go for them to."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass

from wellworn.model.agents import AGENTS, CLAUDE_CODE, CLAUDE_SKILLS, SHARED_SKILLS, Agent, agents_in
from wellworn.model.settings.proposals import ProposalSettings
from wellworn.skills.ignored import ignoring
from wellworn.skills.layout import PLAIN_FOLDER, SKILL_FILE, TOOLS_FOLDERS, main_file, why_forbidden
from wellworn.skills.managed import why_overwritten
from wellworn.skills.snapshot import Snapshot


@dataclass(frozen=True)
class Reach:
    agents: tuple[Agent, ...] = ()
    within: str = ""
    """The folder that they must be working in, with its `/`. Empty for the whole repository."""


def reach_of(path: str, snapshot: Snapshot, new_links: Mapping[str, str] | None = None) -> Reach:
    """Of the skill that this file belongs to, under its own path and under each that a symlink gives it."""
    skill = posixpath.dirname(main_file(path))
    names = [skill, *(new_links or ()), *snapshot.aliases(skill)]
    folders = [f"/{posixpath.dirname(name)}/" for name in names]
    found = [
        (folder.removesuffix(own).removeprefix("/"), agent)
        for agent in AGENTS
        for own in agent.skills
        for folder in folders
        if folder.endswith(f"/{own}")
    ]
    within = min((within for within, _ in found), key=len, default="")
    return Reach(tuple(dict.fromkeys(agent for place, agent in found if place == within)), within)


def is_in_a_chosen_folder(path: str, snapshot: Snapshot, settings: ProposalSettings) -> bool:
    """Whether people keep skills there on purpose, though no agent may look there by itself."""
    folders = (PLAIN_FOLDER, *TOOLS_FOLDERS, *filter(None, [_set_folder(settings)]))
    is_whole_repository = "/" not in main_file(path)
    return is_whole_repository or path.startswith(tuple(f"{snapshot.resolved(folder)}/" for folder in folders))


def folder_for_new_skill(name: str, snapshot: Snapshot, settings: ProposalSettings) -> str:
    if chosen := _set_folder(settings):
        return chosen if why_forbidden(chosen) else snapshot.resolved(chosen)
    own = {
        posixpath.dirname(posixpath.dirname(skill.path))
        for skill in snapshot.skills
        if skill.is_main and not why_overwritten(skill, snapshot)
    }
    # Such a tool empties the agents' folders when it fills them.
    of_tools = [folder for folder in TOOLS_FOLDERS if folder in own]
    has_only_plain = PLAIN_FOLDER in own and not any(f"{folder}/" in a.skills for folder in own for a in AGENTS)
    choices = (*of_tools, *([PLAIN_FOLDER] if has_only_plain else []), *_agents_folders(snapshot))
    usable = [folder for folder in map(snapshot.resolved, choices) if _takes_new_skills(folder, snapshot)]
    # An ignored folder that agents read is still better than one that none does.
    usable.sort(key=lambda folder: ignoring(f"{folder}/{name}/{SKILL_FILE}", snapshot) is not None)
    plain = snapshot.resolved(PLAIN_FOLDER)
    return next(iter(usable), plain if _takes_new_skills(plain, snapshot) else choices[0])


def links_for_new_skill(path: str, snapshot: Snapshot, settings: ProposalSettings) -> dict[str, str]:
    """The symlinks that let both Claude Code and the other agents find it, each with where it points."""
    home, name = posixpath.split(posixpath.dirname(path))
    folders = [folder for folder in map(snapshot.resolved, _agents_folders(snapshot)) if folder != home]
    is_for_other_repositories = settings.skill_repository and home == PLAIN_FOLDER
    if settings.skills_folder or home in TOOLS_FOLDERS or is_for_other_repositories:
        return {}
    return {
        f"{folder}/{name}": posixpath.relpath(f"/{home}/{name}", f"/{folder}")
        for folder in folders
        if _takes_new_skills(folder, snapshot) and not snapshot.obstacle(f"{folder}/{name}")
    }


def _agents_folders(snapshot: Snapshot) -> list[str]:
    """Between them, these reach every agent."""
    folders = [CLAUDE_SKILLS] if agents_in(snapshot.modes) == [CLAUDE_CODE] else [SHARED_SKILLS, CLAUDE_SKILLS]
    return [folder.removesuffix("/") for folder in folders]


def _takes_new_skills(folder: str, snapshot: Snapshot) -> bool:
    parts = folder.split("/")
    is_blocked = any("/".join(parts[:end]) in snapshot.modes for end in range(1, len(parts) + 1))
    return not is_blocked and folder != "." and not why_forbidden(f"{folder}/x")


def _set_folder(settings: ProposalSettings) -> str | None:
    return posixpath.normpath(settings.skills_folder) if settings.skills_folder else None
