"""Checks a pull request as it is now. Of the change only names and messages are used, and nothing is fetched."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from wellworn.checking.check_run import Checked, all_waived, not_checked, nothing_to_check, reported, waived_among
from wellworn.checking.findings import findings
from wellworn.checking.waivers import ALL, waivers_in
from wellworn.errors import WellwornError
from wellworn.forge.answers import Pull
from wellworn.forge.app_checks import ensure_pull_run, pulls_checked_at
from wellworn.forge.app_pulls import UnreadableDiffError, changed_files, commit_messages
from wellworn.forge.errors import RateLimitError, UnavailableError
from wellworn.forge.repository import GitHubRepository
from wellworn.model.check_run import CheckRun
from wellworn.model.duty import Change
from wellworn.model.job import Job
from wellworn.safety.redact import redact
from wellworn.store.database import Store
from wellworn.store.installations import Installed
from wellworn.usecases.app.base_rules import BaseRules, base_rules
from wellworn.usecases.app.context import AppContext
from wellworn.usecases.app.membership import for_member
from wellworn.usecases.app.sharing import check_grant

NO_ANSWER = "GitHub gave no answer when it was asked for this change. It will be asked again."


def check_pull(context: AppContext, job: Job) -> Iterator[Job]:
    return for_member(context, job, partial(_check, context, job))


def check_again(context: AppContext, job: Job) -> Iterator[Job]:
    """A re-run's event names no pull request from a fork, so the runs on its commit tell which is meant."""

    def pulls(_: Installed, github: GitHubRepository) -> Iterator[Job]:
        for number in pulls_checked_at(github, context.app.identity.id, job.commit or ""):
            yield job.but(kind="pull", pull=number, commit=None)

    return for_member(context, job, pulls)


def _check(context: AppContext, job: Job, member: Installed, github: GitHubRepository) -> Iterator[Job]:
    pull = None if github.info.archived else github.pull(job.pull or 0)
    if not pull or pull.state != "open" or not (tip := github.tip(pull.base.ref)):
        return
    check_grant(context.database, member)
    rules = base_rules(Store(context.database, member.repository), github, pull.base.ref, tip)
    write = partial(ensure_pull_run, github, context.app.identity.id, pull)
    strict = rules.settings.fail_on_warnings
    if not rules.duties:
        # Where warnings fail the run may be a required one, without which nothing can be merged.
        write(nothing_to_check(pull.base.ref), only_to_replace=not (strict and rules.settings.enabled))
        return
    try:
        run = _judge(github, pull, rules)
    except UnreadableDiffError as error:
        run = not_checked(str(error), strict=strict)
    except UnavailableError as error:
        if not isinstance(error, RateLimitError):
            with suppress(WellwornError):
                write(not_checked(NO_ANSWER, strict=strict))
        raise
    # GitHub lists the files of the newest head, which may no longer be the commit that this run is for.
    if (latest := github.pull(pull.number)) and (latest.head.sha, latest.base.ref) != (pull.head.sha, pull.base.ref):
        yield job
    else:
        write(run)


def _judge(github: GitHubRepository, pull: Pull, rules: BaseRules) -> CheckRun:
    labels = [label.name for label in pull.labels]
    if ALL in waivers_in((), labels):
        return all_waived()
    if rules.fault:
        return not_checked(f"The settings on {pull.base.ref} have an error: {redact(rules.fault)}", strict=False)
    diff = changed_files(github, pull)
    change = Change(diff.actions, (pull.title,))
    checked = Checked()
    if unwaived := findings(rules.duties, change, rules.tree):
        messages = commit_messages(github, pull.number)
        waivers = waivers_in(messages, labels)
        found = findings(rules.duties, change, rules.tree, waivers)
        checked = Checked(found, waived_among(unwaived, waivers), diff.lines, max(0, pull.commits - len(messages)))
    return reported(checked, pull.base.ref, strict=rules.settings.fail_on_warnings)
