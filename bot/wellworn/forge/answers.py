"""The few fields of GitHub's answers that wellworn reads."""

from wellworn.model.base import Model, Time


class Account(Model):
    login: str
    type: str = "User"


class RepositoryInfo(Model):
    id: int
    full_name: str
    html_url: str = ""
    default_branch: str
    private: bool
    visibility: str | None = None
    fork: bool = False
    archived: bool = False
    has_pull_requests: bool = True
    """Where they are switched off, GitHub answers 404 to every request about them."""

    @property
    def owner(self) -> str:
        return self.full_name.partition("/")[0]

    @property
    def audience(self) -> str:
        if not self.private:
            return "public"
        return "internal" if self.visibility == "internal" else "private"


class Numbered(Model):
    id: int


class Side(Model):
    ref: str
    sha: str
    repo: Numbered | None = None
    """None when the fork is gone."""


class Label(Model):
    name: str


class Pull(Model):
    number: int
    state: str
    title: str
    body: str | None = None
    html_url: str
    draft: bool = False
    user: Account | None = None
    author_association: str = "NONE"
    head: Side
    base: Side
    labels: tuple[Label, ...] = ()
    created_at: Time
    updated_at: Time
    closed_at: Time | None = None
    merged_at: Time | None = None
    merge_commit_sha: str | None = None
    mergeable: bool | None = None
    """None in lists, and until GitHub has worked it out."""
    changed_files: int = 0
    commits: int = 0
    """Lists give neither count."""


class Team(Model):
    slug: str


class Event(Model):
    event: str
    actor: Account | None = None
    created_at: Time
    requested_reviewer: Account | None = None
    requested_team: Team | None = None


class Named(Model):
    sha: str


class Ref(Model):
    object: Named


class Author(Model):
    name: str
    email: str


class Commit(Named):
    author: Author | None = None
    message: str
    tree: Named
    parents: tuple[Named, ...] = ()


class Blob(Model):
    content: str


class TreeItem(Named):
    path: str
    mode: str
    type: str


class TreeListing(Model):
    tree: tuple[TreeItem, ...]
    truncated: bool = False
