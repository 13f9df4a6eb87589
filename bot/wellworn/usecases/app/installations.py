"""Makes the store's installations and repositories agree with GitHub, and finds those that are due a visit."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import islice

from wellworn.forge.api import Api
from wellworn.forge.app import InstallationAccess, Listed
from wellworn.forge.errors import GitHubError, RateLimitError
from wellworn.forge.marker import is_marked
from wellworn.forge.repository import GitHubRepository
from wellworn.model.base import now
from wellworn.model.hashes import digest
from wellworn.model.job import Job
from wellworn.store import installations, repositories, runs, tokens
from wellworn.store.database import Store
from wellworn.store.installations import Installation, Installed
from wellworn.usecases.app.context import AppContext
from wellworn.usecases.app.sharing import check_grants, whose_terms_may_differ

VISIT_AT_LEAST_EVERY = timedelta(days=1)
MOST_OPEN_PULLS_COUNTED = 1000


def reconcile(context: AppContext) -> Iterator[Job]:
    """Catches what lost webhooks would have said. A stored installation that is not listed may be gone."""
    with context.within_rate_limit(0):
        listed = {installation.id for installation in context.app.installations()}
    stored = {known.id for known in installations.every(context.database) if known.app == context.app.id}
    for installation in sorted(listed | stored):
        yield Job(kind="installation", id=installation)


def refresh_installation(context: AppContext, installation: int) -> Iterator[Job]:
    database, app = context.database, context.app
    with context.within_rate_limit(installation):
        info, known = app.installation(installation), installations.find(database, installation)
        app.drop_access(installation)
        if info is None:
            if known and known.app == app.id:
                installations.remove(database, installation)
                context.sweep_clones()
            return
        installations.put(database, Installation(id=installation, app=app.id, suspended=bool(info.suspended_at)))
        if info.suspended_at:
            installations.mark_changed(database, installation)
            return
        access = app.access(installation)
        before = installations.repositories_of(database, installation)
        missing = _refresh_repositories(context, installation, access)
    check_grants(database, installations.repositories_of(database, installation), missing)
    members = [member for member in installations.repositories_of(database, installation) if member.id not in missing]
    last_runs = runs.find(database, [job_for(member).subject for member in members])
    has_room = sum(member.open_proposals for member in members) < context.max_open_proposals
    unsettled = whose_terms_may_differ(before, members)
    for member in members:
        if member.id in unsettled or _is_due(member, last_runs[job_for(member).subject], has_room, now()):
            yield job_for(member)
    if missing:
        with context.within_rate_limit(installation):
            yield from _part_with_all(context, missing.values(), access.api)


def job_for(member: Installed) -> Job:
    return Job(kind="repository", id=member.id, installation=member.installation)


def _is_due(member: Installed, last: runs.Run, has_room: bool, at: datetime) -> bool:
    if member.changed >= last.covered:
        return True
    if last.retrying:
        return False
    # Closing a pull request changes nothing in GitHub's list of repositories.
    may_have_moved = member.open_proposals > 0 or (member.capped and has_room)
    return may_have_moved or at - last.covered > VISIT_AT_LEAST_EVERY


def _refresh_repositories(context: AppContext, installation: int, access: InstallationAccess) -> dict[int, Installed]:
    """Returns the stored ones that GitHub no longer lists."""
    database = context.database
    stored = {member.id: member for member in installations.repositories_of(database, installation)}
    for listed in {listed.id: listed for listed in access.repositories()}.values():
        known, state = stored.pop(listed.id, None), digest(listed.model_dump_json())
        if known and known.state == state:
            continue
        # The cap must hold from the first proposal on, also when the database is new and GitHub is not.
        counted = {} if known else {"open_proposals": _count_open_proposals(access.api, listed)}
        with database.write():
            if not known and (elsewhere := installations.find_repository(database, listed.id)):
                tokens.remove_all(Store(database, elsewhere.repository))  # They were for its last owner's people.
            values = {"installation": installation, "state": state, "changed": now(), **counted}
            installations.put_repository(database, listed.id, listed.full_name, **values)
    return stored


def _part_with_all(context: AppContext, missing: Iterable[Installed], api: Api) -> Iterator[Job]:
    """One that GitHub will not speak of fails the job, but only after the rest are done."""
    failures = []
    for member in missing:
        try:
            yield from _part_with(context, member, api)
        except RateLimitError:
            raise
        except GitHubError as error:
            failures.append(error)
    if failures:
        raise failures[0]


def _part_with(context: AppContext, missing: Installed, api: Api) -> Iterator[Job]:
    """It was removed or transferred, or it slipped between two pages of a list that changed while it was read."""
    home = context.app.installation_on(missing.name)
    if home and not home.suspended_at:
        api = context.app.access(home.id).api
    # Another repository may have taken the name since.
    if home and (api.find(f"/repos/{missing.name}") or {}).get("id") == missing.id:
        if home.id != missing.installation:
            yield Job(kind="installation", id=home.id)
        return
    with context.database.write():
        current = installations.find_repository(context.database, missing.id)
        if current and current.installation == missing.installation:
            repositories.remove(context.database, missing.repository)
    context.sweep_clones()


def _count_open_proposals(api: Api, listed: Listed) -> int:
    github = GitHubRepository(api, listed.full_name)
    github.info = listed
    try:
        pulls = islice(github.pulls("open"), MOST_OPEN_PULLS_COUNTED)
        return sum(is_marked(pull) and github.is_trusted(pull) for pull in pulls)
    except RateLimitError:
        raise
    except GitHubError:
        return 0  # One repository must not hold up the rest. Its own job counts again.
