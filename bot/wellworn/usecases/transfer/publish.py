"""Puts a merged pattern on the user's shelf, in two steps, so that a person sees the text between them."""

from dataclasses import replace
from pathlib import Path

from wellworn.errors import InputError
from wellworn.model.base import Model
from wellworn.model.status import Status
from wellworn.safety.loaders import unfit_for_a_skill
from wellworn.skills.changes import refuse_loader_syntax
from wellworn.skills.entry import append_entry, find_entries, unwrap, wrap
from wellworn.skills.skill import SkillFile, is_valid_name, name_for, new_skill
from wellworn.sources.shelf import change_skill, read_shelf, read_skill, skill_path
from wellworn.store import patterns, receipts
from wellworn.usecases.transfer.export import anonymiser_for
from wellworn.usecases.workspace import Workspace


class Publication(Model):
    pattern: str
    path: Path
    start: str = ""
    """The front matter and title, if the skill is new."""
    entry: str
    replaced: dict[str, str]
    """What was taken out, and what stands for it."""
    already_there: bool = False


def plan_publication(
    workspace: Workspace, pattern_id: str, skill: str | None = None, hide: tuple[str, ...] = ()
) -> Publication:
    """Writes nothing."""
    pattern = patterns.get(workspace.store, pattern_id)
    if pattern.status is not Status.MERGED:
        raise InputError(
            f"Pattern {pattern.id} is {pattern.status}. Only a merged one, which people reviewed, is published."
        )
    if skill is not None and not is_valid_name(skill):
        raise InputError(f"'{skill}' is no skill's name. Use up to 64 lower-case letters, digits and single hyphens.")
    for path, text in read_shelf().items():
        for entry in find_entries(text):
            if entry.id == pattern.id:
                return Publication(pattern=pattern.id, path=path, entry=entry.markdown, replaced={}, already_there=True)
    anonymiser = anonymiser_for(workspace, [pattern], hide)
    title, when = anonymiser.text(pattern.title), anonymiser.text(pattern.when)
    name = skill or name_for(title)
    path, markdown = skill_path(name), wrap(pattern.id, anonymiser.markdown(unwrap(pattern.markdown)), ())
    start = "" if path.exists() else new_skill(name, title, when)
    if reasons := unfit_for_a_skill(start + markdown):
        raise InputError(f"Pattern {pattern.id} is not fit to publish: {'; '.join(reasons)}.")
    publication = Publication(pattern=pattern.id, path=path, start=start, entry=markdown, replaced=anonymiser.replaced)
    _appended(publication, read_skill(path))
    return publication


def publish(workspace: Workspace, publication: Publication) -> None:
    """Appends the entry. Every other byte of the skill stays."""
    if not publication.already_there:
        change_skill(publication.path, lambda text: _appended(publication, text))
        why = f"put on the shelf, in the skill {publication.path.parent.name}"
        receipts.add(workspace.store, publication.pattern, "published", who=workspace.actor, why=why)


def _appended(publication: Publication, text: str | None) -> str:
    if text is None and not publication.start:
        raise InputError(f"{publication.path} has just been deleted. Run the command again.")
    skill = SkillFile(str(publication.path), publication.start if text is None else text)
    if skill.pinned:
        raise InputError(f"{publication.path} is pinned. Name another skill with --skill.")
    if any(entry.id == publication.pattern for entry in skill.entries):
        return skill.text
    skill = replace(skill, text=append_entry(skill.text, publication.entry))
    refuse_loader_syntax(skill, publication.pattern)
    return skill.text
