"""What proposals need of GitHub, whether the App or the command line asks."""

from dataclasses import dataclass

from wellworn.errors import ProposeError
from wellworn.forge.answers import RepositoryInfo
from wellworn.forge.api import Api
from wellworn.forge.branches import Branches
from wellworn.forge.git_data import DEFAULT_SIGNER, GitDataBranches
from wellworn.forge.repository import GitHubRepository
from wellworn.model.settings.proposals import ProposalSettings

AUDIENCES = ("private", "internal", "public")


@dataclass(frozen=True)
class Forge:
    source: GitHubRepository
    """Where the cases come from."""
    github: GitHubRepository
    """Where the skills live and proposals are opened: the source itself, or its skill repository."""
    branches: Branches

    @property
    def is_elsewhere(self) -> bool:
        return self.github.info.id != self.source.info.id

    def refuse_leak(self) -> None:
        """Evidence never goes to a more public repository than its own."""
        source, target = self.source.info, self.github.info
        if reason := why_leak(source, target):
            raise ProposeError(
                f"Will not propose to {target.full_name}: {reason}, and {source.full_name}, where the evidence is "
                f"from, is {source.audience}. Change `proposals.skill_repository`."
            )


def why_leak(source: RepositoryInfo, target: RepositoryInfo) -> str | None:
    """Why the target must not get what is the source's."""
    if AUDIENCES.index(target.audience) > AUDIENCES.index(source.audience):
        return f"it is {target.audience}"
    return "it has another owner" if source.private and source.owner.lower() != target.owner.lower() else None


def api_forge(api: Api, name: str, settings: ProposalSettings, signer: str | None = DEFAULT_SIGNER) -> Forge:
    """Works through the API alone. `api` must reach the skill repository too, which an installation's token does
    only if both are in that installation."""
    source = GitHubRepository(api, name)
    elsewhere = settings.skill_repository
    github = GitHubRepository(api, elsewhere) if elsewhere and elsewhere.lower() != name.lower() else source
    return Forge(source, github, GitDataBranches(github, signer))
