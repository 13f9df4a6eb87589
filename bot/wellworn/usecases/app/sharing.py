"""Ends a repository's use of a skill repository from what the App has stored, so that no job need succeed first."""

from collections.abc import Collection, Iterable

from wellworn.model.settings.proposals import ProposalSettings
from wellworn.store import installations
from wellworn.store.database import Database, Store
from wellworn.store.installations import NOT_INSTALLED, Installed
from wellworn.usecases.default_branch.copies import Grant, drop_copies, drop_copies_unless


def check_grant(database: Database, member: Installed) -> None:
    """A grant holds while both repositories have the names that it was given under, in one installation."""

    def holds(grant: Grant) -> bool:
        skills = installations.find_repository(database, grant.id)
        stands = skills and (skills.installation, skills.name.lower(), member.name.lower())
        return stands == (member.installation, grant.name, grant.source)

    drop_copies_unless(Store(database, member.repository), holds)


def check_grants(database: Database, members: Iterable[Installed], gone: Collection[int]) -> None:
    """`gone` are the repositories that GitHub no longer lists in their installation, though they are still stored."""
    for member in members:
        if member.skill_repository is not None and not {member.id, member.skill_repository}.isdisjoint(gone):
            drop_copies(Store(database, member.repository))
        check_grant(database, member)


def whose_terms_may_differ(before: Collection[Installed], after: Collection[Installed]) -> set[int]:
    """What a repository may read depends on its skill repository, and on how public the other sources there are."""
    old, new = ({(one.id, one.state) for one in members} for members in (before, after))
    changed = {repository for repository, _ in old ^ new}
    places = changed | {one.skill_repository for one in (*before, *after) if one.id in changed}
    if {one.name for one in after} - {one.name for one in before}:
        places.add(NOT_INSTALLED)
    return {one.id for one in after if one.skill_repository is not None and one.skill_repository in places}


def drop_unlisted(database: Database, skills: Installed, terms: ProposalSettings) -> None:
    for member in installations.proposing_to(database, skills.id):
        if not terms.shares_with(member.name):
            drop_copies(Store(database, member.repository))
