"""What every job for one repository starts with, and what it does if the repository has left meanwhile."""

from collections.abc import Callable, Iterable, Iterator

from wellworn.forge.errors import AccessError
from wellworn.forge.repository import GitHubRepository
from wellworn.model.job import Job, Skipped
from wellworn.store import installations
from wellworn.store.installations import Installed
from wellworn.usecases.app.context import AppContext

Work = Callable[[Installed, GitHubRepository], Iterable[Job] | None]


def for_member(context: AppContext, job: Job, work: Work) -> Iterator[Job]:
    """Does the work if the App is active in the job's repository, and raises `Skipped` if not."""
    database = context.database
    member = installations.find_repository(database, job.id)
    if job.installation and (member is None or member.installation != job.installation):
        yield Job(kind="installation", id=job.installation)  # The event that told of it is lost, or late.
    installation = member and installations.find(database, member.installation)
    if not member or not installation or installation.suspended:
        raise Skipped
    try:
        with context.within_rate_limit(member.installation):
            github = GitHubRepository(context.app.access(member.installation).api, member.name)
            if github.info.id != member.id:
                raise AccessError(f"{member.name} is now another repository's name.")
            yield from work(member, github) or ()
    except AccessError:
        # It may have been renamed, transferred, removed or suspended.
        yield Job(kind="installation", id=member.installation)
        raise
    except Exception:
        if installations.find_repository(database, job.id):
            raise
        context.sweep_clones()  # It was uninstalled meanwhile, and the store took no more of its data.
        raise Skipped from None
