import re
from typing import Annotated

from pydantic import AfterValidator, Field
from pydantic_core import PydanticCustomError

from wellworn.model.proposal import BRANCH_PREFIX
from wellworn.model.settings.section import Section

RepositoryName = Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w-]*/\.?[\w-][\w.-]*$", max_length=140)]
Reviewer = Annotated[str, Field(pattern=r"^@?[A-Za-z0-9][\w-]*(/[\w.-]+)?$", max_length=140)]
Prefix = Annotated[str, Field(pattern=r"^[^\x00-\x1f]*$", max_length=60)]


def _starts_a_branch(prefix: str) -> str:
    is_plain = all(re.fullmatch(r"\w[\w-]*(\.[\w-]+)*", part, re.ASCII) for part in f"{prefix}x".split("/"))
    if not prefix or not is_plain or ".lock/" in prefix or prefix.startswith("refs/"):
        raise PydanticCustomError("branch_prefix", "Expected the start of a branch's name, such as `docs/skills/`")
    return prefix


class ProposalSettings(Section):
    """Where and how often proposals are made."""

    enabled: bool = True
    """Whether the App and the Action propose unasked. `wellworn propose ID` always works."""
    interval_days: float = Field(7, ge=0, le=3650)
    """The least time between one proposal and the next unasked one."""
    max_open: int = Field(3, ge=0, le=100)
    """No unasked proposal is made while this many are open."""
    pause_after_rejections: int = Field(3, ge=0)
    """Unasked proposals pause after this many rejections in a row. 0 never pauses."""
    forks: bool = False
    """Whether to propose unasked in a repository that is a fork."""
    skill_repository: RepositoryName | None = None
    """`OWNER/NAME` of the repository that holds the skills, if it is not this one. That one must be no more
    public, and must name this one in its `shared_with`."""
    shared_with: tuple[RepositoryName, ...] = ()
    """`OWNER/NAME` of each repository that may use this one as its `skill_repository`, and so read its skills."""
    skills_folder: str | None = None
    """Where new skills go. By default where this repository's agents look. With this set, no symlink is added."""
    pinned: tuple[str, ...] = ()
    """Skills that get no proposals: names, or globs of paths such as `plugins/**`."""
    branch_prefix: Annotated[str, Field(max_length=60), AfterValidator(_starts_a_branch)] = BRANCH_PREFIX
    """Starts the name of each new proposal's branch. Proposals under an earlier prefix are still followed."""
    title_prefix: Prefix = ""
    """Goes before each pull request's title, such as `docs(skills):`."""
    commit_prefix: Prefix | None = None
    """Goes before each commit's subject. By default the title's prefix."""
    sign_off: bool = False
    """Whether commits carry a `Signed-off-by` line."""
    reviewers: tuple[Reviewer, ...] = Field((), max_length=15)
    """Who is asked to review: logins, or teams as `ORG/TEAM`."""

    def shares_with(self, name: str) -> bool:
        return name.lower() in (listed.lower() for listed in self.shared_with)
