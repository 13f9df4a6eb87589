"""A skill repository's terms. Its own settings say who may read it, and what may be proposed to it."""

from dataclasses import replace

from wellworn.errors import InputError
from wellworn.forge.errors import AccessError
from wellworn.forge.forge import Forge
from wellworn.model.settings import SETTINGS_PATH
from wellworn.model.settings.proposals import ProposalSettings
from wellworn.sources.settings_file import SettingsError, parse_settings
from wellworn.usecases.default_branch.copies import (
    Grant,
    drop_copies,
    drop_copies_unless,
    grant_of,
    keep_grant,
    keep_only,
)
from wellworn.usecases.workspace import Workspace

# Neither quotes the skill repository's settings, which the reader may have no right to see.
NOT_SHARED = """\
{skills} does not share its skills with {source}. To allow that, add this to {path} on the default branch of \
{skills}, or add the name to the list if there is one:

proposals:
  shared_with: [{source}]"""
BROKEN = "{path} in {skills} has an error, so it shares its skills with nobody. `wellworn doctor` there shows it."


def admit(workspace: Workspace, forge: Forge) -> None:
    """Call it before anything is read from the skill repository. Without consent it drops all copies, and raises."""
    store, name = workspace.store, workspace.settings.proposals.skill_repository
    keep_only(store, name)
    if not name:
        return
    try:
        terms = _terms(forge) if forge.is_elsewhere else ProposalSettings()
    except (InputError, AccessError) as error:
        if not (isinstance(error, AccessError) and error.status == 401):  # An expired token says nothing of consent.
            drop_copies(store)
        raise
    skills, source = forge.github.info, forge.source.info
    with store.write():
        drop_copies_unless(store, lambda grant: grant.id == skills.id)
        grant = grant_of(store) or Grant(name=name.lower(), id=skills.id, source="")
        keep_grant(store, grant.but(source=source.full_name.lower(), enabled=terms.enabled, pinned=terms.pinned))


def with_pins(workspace: Workspace) -> Workspace:
    """The workspace to plan in: the skill repository's pins hold beside its own."""
    grant, own = grant_of(workspace.store), workspace.settings.proposals
    if grant is None:
        return workspace
    return replace(workspace, settings=workspace.settings.but(proposals=own.but(pinned=(*own.pinned, *grant.pinned))))


def _terms(forge: Forge) -> ProposalSettings:
    skills, source = forge.github.info, forge.source.info.full_name
    names = {"skills": skills.full_name, "source": source, "path": SETTINGS_PATH}
    try:
        terms = parse_settings(forge.github.read(SETTINGS_PATH)).proposals
    except SettingsError:
        raise InputError(BROKEN.format(**names)) from None
    if not terms.shares_with(source):
        raise InputError(NOT_SHARED.format(**names))
    return terms
