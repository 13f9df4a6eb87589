"""A visit: everything that the App does for one repository, from GitHub's present state."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from wellworn.errors import InputError, WellwornError
from wellworn.forge.app_checks import ensure_check_run
from wellworn.forge.errors import GitHubError, UnavailableError
from wellworn.forge.forge import Forge, api_forge
from wellworn.forge.git_data import DEFAULT_SIGNER
from wellworn.forge.repository import GitHubRepository
from wellworn.model.base import now
from wellworn.model.job import Job
from wellworn.model.settings import SETTINGS_PATH
from wellworn.model.settings.proposals import ProposalSettings
from wellworn.sources.clones import Remote
from wellworn.sources.git import Git
from wellworn.sources.settings_file import SettingsError, parse_settings
from wellworn.store import installations, marks
from wellworn.store.database import Store
from wellworn.store.installations import NOT_INSTALLED, Installed
from wellworn.usecases.app.checkpoints import fetch_new_checkpoints
from wellworn.usecases.app.context import AppContext
from wellworn.usecases.app.installations import job_for
from wellworn.usecases.app.membership import for_member
from wellworn.usecases.app.merges import store_merges
from wellworn.usecases.app.proposals import count_open, propose_within_cap
from wellworn.usecases.app.sharing import drop_unlisted
from wellworn.usecases.app.summary import VisitResult, summarise
from wellworn.usecases.app.tokens import remember_settings
from wellworn.usecases.default_branch.copies import drop_copies
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.proposals.sync import sync
from wellworn.usecases.rules import core_rules
from wellworn.usecases.upkeep.consolidate import consolidate
from wellworn.usecases.workspace import Progress, Workspace

CONSOLIDATED = "consolidated"
FAILED = "The last run failed, and will be tried again. The App's operator can find the cause in its logs."


@dataclass
class Notes(Progress):
    warnings: list[str] = field(default_factory=list)

    def warn(self, message: str) -> None:
        self.warnings.append(message)


def visit(context: AppContext, job: Job) -> Iterator[Job]:
    database = context.database
    yield from for_member(context, job, partial(_visit, context))
    # A proposal that is closed in a skill repository is news for the repository that it came from.
    if (visited := installations.find_repository(database, job.id)) and visited.skill_repository is None:
        yield from map(job_for, installations.proposing_to(database, job.id))


def _visit(context: AppContext, member: Installed, github: GitHubRepository) -> None:
    if github.info.archived:
        # It gets no more visits, so it would never learn that its skill repository had stopped sharing.
        drop_copies(Store(context.database, member.repository))
        installations.change_repository(context.database, member.id, open_proposals=0, capped=False)
        return
    url, access = context.app.clone_url(github.info.full_name), context.app.access(member.installation)
    with context.clones.fresh(Remote(member.id, url, github.info.default_branch, access.git_header)) as git:
        if not (tip := git.find_commit("HEAD")):
            return
        try:
            result = _work(context, member, github, git)
        except InputError as refusal:
            result = VisitResult(problem=str(refusal), in_settings=isinstance(refusal, SettingsError))
        except UnavailableError:
            raise
        except Exception as error:
            # GitHub's refusal, such as of a branch by a ruleset, is for the repository's people to put right.
            problem = f"{error}\nIt will be tried again." if isinstance(error, GitHubError) else FAILED
            with suppress(WellwornError):
                _report(context, github, tip, VisitResult(problem=problem))
            raise
        _report(context, github, tip, result)


def _work(context: AppContext, member: Installed, github: GitHubRepository, git: Git) -> VisitResult:
    store, notes = Store(context.database, member.repository), Notes()
    try:
        settings = parse_settings(git.read("HEAD", SETTINGS_PATH))
    except SettingsError:
        # Broken settings name no skill repository, and share with nobody.
        drop_copies(store)
        drop_unlisted(context.database, member, ProposalSettings())
        raise
    drop_unlisted(context.database, member, settings.proposals)
    workspace = Workspace(store, github.info.full_name, git, settings, progress=notes)
    forge = _forge(context, member, workspace, github)
    # Agents that ask over HTTP are answered from the store, with no clone.
    remember_settings(workspace)
    core_rules(workspace)
    sync(workspace, forge)
    if forge.github.info.has_pull_requests:
        count_open(context, member, workspace)
    else:  # Those that were open are out of sight, and must not fill the installation's cap.
        installations.change_repository(context.database, member.id, open_proposals=0, capped=False)
    if github.info.fork and not settings.proposals.forks:
        return VisitResult(waiting="the repository is a fork, and `proposals.forks` is off")
    store_merges(workspace, github)
    fetch_new_checkpoints(workspace, context.app.clone_url(github.info.full_name))
    detection = detect(workspace)
    if marks.get(store, CONSOLIDATED) != (today := now().date().isoformat()):
        consolidate(workspace)
        marks.put(store, CONSOLIDATED, today)
    paced = propose_within_cap(context, member, workspace, forge)
    return VisitResult.of(workspace, forge, detection, paced, notes.warnings)


def _forge(context: AppContext, member: Installed, workspace: Workspace, github: GitHubRepository) -> Forge:
    name, skills = workspace.settings.proposals.skill_repository, None
    if name and name.lower() != workspace.name.lower():
        skills = installations.named(context.database, name)
        if skills is None or skills.installation != member.installation:
            drop_copies(workspace.store)
            installations.change_repository(context.database, member.id, skill_repository=NOT_INSTALLED)
            raise SettingsError(
                f"{SETTINGS_PATH}: `proposals.skill_repository` is {name}, which is not in this installation of the "
                "App. Check the name, or add that repository to the installation."
            )
    installations.change_repository(context.database, member.id, skill_repository=skills and skills.id)
    settings = workspace.settings.proposals
    signer = context.app.signer(github.api) if settings.sign_off else DEFAULT_SIGNER
    forge = api_forge(github.api, workspace.name, settings, signer)
    forge.source.info = github.info  # It was read a moment ago.
    return forge


def _report(context: AppContext, github: GitHubRepository, commit: str, result: VisitResult) -> None:
    at = now()
    ensure_check_run(github, context.app.identity.id, commit, *summarise(result, at), at)
