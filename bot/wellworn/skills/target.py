"""Which skill file a pattern goes to."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import count
from pathlib import PurePosixPath
from posixpath import commonpath

from wellworn.errors import ProposeError
from wellworn.model.agents import SKILL_FOLDERS, Agent, agents_in
from wellworn.model.claim import Citation
from wellworn.model.globs import fits, globs_in
from wellworn.model.pattern import Pattern
from wellworn.model.settings import Settings
from wellworn.model.shapes import fixed_folder
from wellworn.safety.loaders import loader_syntax
from wellworn.skills.ignored import ignoring
from wellworn.skills.layout import (
    CODEX_POLICY,
    SKILL_FILE,
    main_file,
    refuse_forbidden,
    skill_name,
    skill_paths,
    why_forbidden,
)
from wellworn.skills.listings import LISTINGS, Listing, listing_of, redescribed
from wellworn.skills.managed import why_overwritten
from wellworn.skills.reach import Reach, folder_for_new_skill, is_in_a_chosen_folder, links_for_new_skill, reach_of
from wellworn.skills.skill import MAX_NAME, ONE_TASK, SkillFile, is_valid_name, name_for, new_skill
from wellworn.skills.snapshot import Snapshot
from wellworn.text.asking import action_in, speaks_of, things_in
from wellworn.text.tokens import count_tokens

NEAR_ENOUGH = 0.5
ONLY_WHEN_ASKED = re.compile(r"\ballow_implicit_invocation\W{1,4}false\b", re.IGNORECASE)
Similarity = Callable[[str, Sequence[str]], Sequence[float]]


@dataclass(frozen=True)
class Target:
    file: SkillFile
    why: str
    """For the reviewer: it completes "It goes in this skill because"."""
    is_new: bool = False
    links: Mapping[str, str] = field(default_factory=dict)
    """The symlinks that a new skill comes with, each with where it points."""
    reach: Reach = field(default_factory=Reach)
    missed: tuple[Agent, ...] = ()
    """The repository's agents that load skills, but not this one."""
    drawback: str | None = None
    """Why wellworn would not have chosen it."""
    ignored: Citation | None = None
    """The line of a `.gitignore` that ignores the new file."""
    unlinked: Mapping[str, Citation] = field(default_factory=dict)
    """The symlinks that are left out, each with the line that ignores it."""


def choose_target(pattern: Pattern, snapshot: Snapshot, settings: Settings, similarity: Similarity) -> Target:
    """The skill that its cases used, else the nearest in meaning, else a new one. Never one for another task."""
    open_to_it = [skill for skill in snapshot.skills if _takes_entries(skill, pattern, snapshot, settings)]
    usable = [skill for skill in open_to_it if _is_found(skill, pattern, snapshot, settings)]
    # Of one skill's copies, that which most agents load comes first.
    usable.sort(key=lambda skill: -len(reach_of(skill.path, snapshot).agents))
    if listing := LISTINGS.get(pattern.trigger.family):
        return _for_its_family(listing, pattern, usable, snapshot, settings)
    for used in pattern.skills:
        # An agent names a plugin's skill as `plugin:skill`, and has then found it wherever it is.
        among = open_to_it if ":" in used else usable
        found = [skill for skill in among if used.rpartition(":")[2] == skill.name or used == skill.path]
        if found and not _is_named_for_another_task(found[0], pattern):
            return _at(found[0].path, pattern, snapshot, settings, "the cases used it")
    # A skill that wellworn made is loaded only for its one task or its paths, so another entry would never be read.
    general = [skill for skill in usable if not is_single_purpose(skill) and _covers(skill, pattern)]
    topics = [(skill, topic) for skill in general for topic in _topics(skill)]
    scores = similarity(pattern.title, [topic for _, topic in topics])
    if topics and max(scores) >= NEAR_ENOUGH:
        nearest = topics[list(scores).index(max(scores))][0]
        return _at(nearest.path, pattern, snapshot, settings, "it is the nearest in meaning")
    stem = name_for(pattern.title)
    if namesake := next((skill for skill in usable if skill.name == stem), None):
        return _at(namesake.path, pattern, snapshot, settings, "it is named for this task")
    path = _new_path(_free_name(stem, snapshot), snapshot, settings)
    return _at(path, pattern, snapshot, settings, "no existing skill fits it")


def _covers(skill: SkillFile, pattern: Pattern) -> bool:
    """Nearness cannot tell "add a provider" from "add a provider's model", so the words must agree too."""
    if pattern.trigger.kind != "task":
        return True
    if _is_named_for_another_task(skill, pattern):
        return False
    named = set(things_in(skill.name))
    return (bool(named) and named <= set(things_in(pattern.title))) or speaks_of(pattern.title, skill.description)


def _is_named_for_another_task(skill: SkillFile, pattern: Pattern) -> bool:
    """`add-model` names one task, and `models` a topic."""
    if pattern.trigger.kind != "task" or not (action := action_in(skill.name)) or skill.name == name_for(pattern.title):
        return False
    return action != action_in(pattern.title) or not set(things_in(skill.name)) <= set(things_in(pattern.title))


def _home_of(pattern: Pattern) -> str:
    """The folder of the file that it creates, or that which holds all such folders of one name."""
    made = [step.path or "" for step in pattern.steps if step.kind == "file" and step.action == "add"]
    twins = [fixed_folder(path) for path in made if PurePosixPath(path).name == PurePosixPath(made[0]).name]
    return (commonpath(twins) or twins[0]) if twins and not any(one.startswith("/") for one in twins) else ""


def _for_its_family(
    listing: Listing, pattern: Pattern, usable: Sequence[SkillFile], snapshot: Snapshot, settings: Settings
) -> Target:
    holders = [skill for skill in usable if listing.description(skill.text) or listing.cues(skill.text)]
    if holders:
        best = max(holders, key=lambda skill: (bool(listing.description(skill.text)), len(listing.cues(skill.text))))
        return _at(best.path, pattern, snapshot, settings, f"earlier {listing.name} went there")
    path = _new_path(_free_name(listing.name, snapshot), snapshot, settings)
    return _at(path, pattern, snapshot, settings, f"no existing skill holds {listing.name}")


def is_single_purpose(skill: SkillFile) -> bool:
    """Whether wellworn made it, and worded its description from its entries."""
    return bool(ONE_TASK.search(skill.description) or listing_of(skill.text))


def why_not_beside(pattern: Pattern, target: Target, file: SkillFile, snapshot: Snapshot, settings: Settings) -> str:
    """Why one more entry cannot go to the target, whose text is now `file`'s. Empty if it can."""
    if not has_room(file, pattern.markdown, settings):
        return "it is full"
    if not _first_path(pattern).startswith(target.reach.within):
        return f"it is loaded only in {target.reach.within}"
    drawback = _drawback(file, pattern, snapshot)
    return drawback if drawback and drawback != target.drawback else ""


def named_target(name: str, pattern: Pattern, snapshot: Snapshot, settings: Settings) -> Target:
    """A skill by its name or folder, or a file by its path. One that does not exist is made."""
    refuse_forbidden(name)
    wanted, why = str(PurePosixPath(name.strip().replace("\\", "/"))), "it was asked for"
    if wanted == ".":
        raise ProposeError(f"'{name}' names no skill.")
    if wanted.lower().endswith(".md"):
        return _at(wanted, pattern, snapshot, settings, why)
    if "/" in wanted:
        return _at(f"{wanted}/{SKILL_FILE}", pattern, snapshot, settings, why)
    paths = [skill.path for skill in snapshot.skills if skill.is_main and skill.name.lower() == wanted.lower()]
    if len(paths) > 1:
        raise ProposeError(f"Several skills are called '{name}'. Name one by its path: {', '.join(paths)}.")
    path = paths[0] if paths else _new_path(wanted, snapshot, settings)
    return _at(path, pattern, snapshot, settings, why)


def refuse_unwritable(file: SkillFile, snapshot: Snapshot, settings: Settings) -> None:
    if reason := _why_unwritable(file, snapshot, settings):
        raise ProposeError(f"Will not propose a change to '{file.path}': {reason}.")


def has_room(file: SkillFile, markdown: str, settings: Settings) -> bool:
    tokens = count_tokens(file.text) + count_tokens(markdown)
    is_within_budget = len(file.entries) < settings.upkeep.max_entries and tokens <= settings.upkeep.max_tokens
    return is_within_budget and _can_be_described(file, markdown)


def _can_be_described(file: SkillFile, markdown: str) -> bool:
    if not (listing := listing_of(file.text)):
        return True
    named = listing.described(redescribed(file.text, f"{file.text}\n{markdown}"))
    return set(listing.cues(markdown)) <= {*named, *listing.cues(file.text)}


def _at(path: str, pattern: Pattern, snapshot: Snapshot, settings: Settings, why: str) -> Target:
    refuse_forbidden(path)
    existing = snapshot.file(path)
    file = existing or _new_file(path, pattern, snapshot)
    refuse_unwritable(file, snapshot, settings)
    is_placed_by_us = not existing and path == _new_path(file.name, snapshot, settings)
    links = links_for_new_skill(path, snapshot, settings.proposals) if is_placed_by_us else {}
    unlinked = {link: line for link in links if (line := ignoring(link, snapshot))}
    links = {link: leads_to for link, leads_to in links.items() if link not in unlinked}
    reach, ignored = reach_of(path, snapshot, links), None if existing else ignoring(path, snapshot)
    missed = tuple(agent for agent in agents_in(snapshot.modes) if agent.skills and agent not in reach.agents)
    return Target(
        file, why, existing is None, links, reach, missed, _drawback(file, pattern, snapshot), ignored, unlinked
    )


def _new_path(name: str, snapshot: Snapshot, settings: Settings) -> str:
    return str(PurePosixPath(folder_for_new_skill(name, snapshot, settings.proposals), name, SKILL_FILE))


def _free_name(stem: str, snapshot: Snapshot) -> str:
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if _is_free(name, snapshot))


def _is_free(name: str, snapshot: Snapshot) -> bool:
    """An agent knows a skill by its name alone, whichever of its folders it is in."""
    is_listed = any(f"{folder}{name}" in snapshot.modes for folder in SKILL_FOLDERS)
    return name != "agents" and not is_listed and all(skill.name != name for skill in snapshot.skills)


def _new_file(path: str, pattern: Pattern, snapshot: Snapshot) -> SkillFile:
    name = skill_name(path)
    if obstacle := snapshot.obstacle(path):
        reason = obstacle
    elif path not in skill_paths([path, *(skill.path for skill in snapshot.skills)]):
        reason = f"only a skill's {SKILL_FILE} and its references/*.md take entries"
    elif main_file(path) != path:
        return SkillFile(path, "")
    elif not is_valid_name(name):
        reason = (
            f"there is no such skill, and a new one's name is up to {MAX_NAME} lower-case letters, digits and hyphens"
        )
    elif listing := LISTINGS.get(pattern.trigger.family):
        return SkillFile(path, listing.new_skill(name))
    else:
        return SkillFile(path, new_skill(name, pattern.title, pattern.when, _home_of(pattern)))
    raise ProposeError(f"Will not propose a change to '{path}': {reason}.")


def _why_unwritable(file: SkillFile, snapshot: Snapshot, settings: Settings) -> str | None:
    main = snapshot.file(main_file(file.path)) or file
    names = (main.name, file.path, main.path, str(PurePosixPath(main.path).parent))
    if main.pinned or file.pinned or any(fnmatchcase(n, glob) for glob in settings.proposals.pinned for n in names):
        return "the skill is pinned"
    return why_forbidden(file.path) or file.unwritable


def _takes_entries(skill: SkillFile, pattern: Pattern, snapshot: Snapshot, settings: Settings) -> bool:
    if not skill.is_main or _why_unwritable(skill, snapshot, settings) or _drawback(skill, pattern, snapshot):
        return False
    is_inert = loader_syntax(pattern.markdown, skill.arguments) == loader_syntax(pattern.markdown)
    return is_inert and has_room(skill, pattern.markdown, settings)


def _drawback(file: SkillFile, pattern: Pattern, snapshot: Snapshot) -> str | None:
    """Why an entry here would be lost, or not read when it is needed."""
    skill = snapshot.file(main_file(file.path)) or file
    policy = snapshot.companions.get(str(PurePosixPath(skill.path).parent / CODEX_POLICY), "")
    if reason := why_overwritten(skill, snapshot):
        return f"another tool overwrites it: {reason}"
    if str(skill.fields.get("disable-model-invocation")).lower() == "true" or ONLY_WHEN_ASKED.search(policy):
        return "it is set to load only when a person asks for it"
    start = _first_path(pattern).removeprefix(reach_of(skill.path, snapshot).within)
    if (globs := globs_in(skill.fields.get("paths"))) and not (start and fits(start, globs)):
        return "its `paths` leave out the file that this work starts with"
    return None


def _is_found(skill: SkillFile, pattern: Pattern, snapshot: Snapshot, settings: Settings) -> bool:
    """Whether it lies where an agent that starts on this work would find it."""
    reach = reach_of(skill.path, snapshot)
    if reach.agents and _first_path(pattern).startswith(reach.within):
        return True
    return is_in_a_chosen_folder(skill.path, snapshot, settings.proposals)


def _first_path(pattern: Pattern) -> str:
    return pattern.trigger.path or next((step.path for step in pattern.steps if step.path), "")


def _topics(skill: SkillFile) -> list[str]:
    """Each sentence apart, since a long description is near to nothing."""
    sentences = re.split(r"(?<=[.!?。])\s+", skill.description)[:10]
    return [topic for topic in (skill.name.replace("-", " "), *sentences) if topic]
