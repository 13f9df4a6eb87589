"""Does one of the App's jobs. Every job can run twice, and at any time, with no harm."""

from collections.abc import Iterator

from wellworn.model.job import Job
from wellworn.usecases.app.context import AppContext
from wellworn.usecases.app.installations import reconcile, refresh_installation
from wellworn.usecases.app.pull_check import check_again, check_pull
from wellworn.usecases.app.visit import visit


def do_job(context: AppContext, job: Job) -> Iterator[Job]:
    """Yields the jobs that should follow, which stand even if this one goes on to fail."""
    if job.kind == "app":
        return reconcile(context)
    if job.kind == "installation":
        return refresh_installation(context, job.id)
    if job.kind == "pull":
        return check_pull(context, job)
    if job.kind == "rerun":
        return check_again(context, job)
    return visit(context, job)
