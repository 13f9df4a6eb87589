"""One repository on GitHub."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any
from urllib.parse import quote

from wellworn.errors import ProposeError
from wellworn.forge.answers import Blob, Commit, Event, Pull, Ref, RepositoryInfo, TreeListing
from wellworn.forge.api import Answer, Api, parse
from wellworn.forge.errors import AccessError, GitHubError
from wellworn.forge.marker import is_marked
from wellworn.sources.git import TreeEntry

MERGEABLE_WAITS = (1, 2, 4)
ACTIONS_FORBIDDEN = (
    "{name} does not let GitHub Actions open pull requests. Under Settings > Actions > General, turn on "
    '"Allow GitHub Actions to create and approve pull requests" (the organisation may have to first), '
    "or give the Action another token."
)


class GitHubRepository:
    """It remembers the repository's details, so make one for each run."""

    def __init__(self, api: Api, name: str) -> None:
        self.api, self.name = api, name
        self._writers: dict[str, bool] = {}

    @cached_property
    def info(self) -> RepositoryInfo:
        if (answer := self.api.find(f"/repos/{quote(self.name)}")) is None:
            raise AccessError(f"There is no repository {self.name} at {self.api.url} that the token can see.", 404)
        return parse(RepositoryInfo, answer)

    def path(self, rest: str) -> str:
        """Under its present name, which a renamed repository's remote may not have."""
        return quote(f"/repos/{self.info.full_name}/{rest}")

    def call(self, method: str, rest: str, body: Any = None) -> Any:
        return self.api.request(method, self.path(rest), body)

    def each(self, model: type[Answer], rest: str, key: str | None = None, **query: Any) -> Iterator[Answer]:
        """Every item of one of its lists, fetched as it is needed."""
        for answer in self.api.pages(self.path(rest), key, **query):
            yield parse(model, answer)

    def tip(self, branch: str) -> str | None:
        answer = self.api.find(self.path(f"git/ref/heads/{branch}"), 409)  # That is for a repository with no commits.
        return parse(Ref, answer).object.sha if answer else None

    def commit(self, sha: str) -> Commit:
        return parse(Commit, self.call("GET", f"git/commits/{sha}"))

    def share_history(self, first: str, second: str) -> bool:
        return self.api.find(self.path(f"compare/{first}...{second}"), per_page=1) is not None

    def tree(self, commit: str) -> dict[str, TreeEntry]:
        return dict(self._walk(self.commit(commit).tree.sha, ""))

    def read_blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        blobs = {name: parse(Blob, self.call("GET", f"git/blobs/{name}")) for name in dict.fromkeys(names)}
        return {name: base64.b64decode(blob.content) for name, blob in blobs.items()}

    def read(self, path: str) -> bytes | None:
        """A small file on the default branch."""
        answer = self.api.find(self.path(f"contents/{path}"))
        is_file = isinstance(answer, dict) and answer.get("type") == "file"
        return base64.b64decode(parse(Blob, answer).content) if is_file else None

    def pulls(self, state: str) -> Iterator[Pull]:
        """Last changed first, fetched as they are needed."""
        return self.each(Pull, "pulls", state=state, sort="updated", direction="desc")

    def pulls_since(self, since: datetime | None) -> tuple[list[Pull], datetime | None]:
        """Pull requests from proposals' branches, open or not, changed since then; and the time of the last change."""
        if not self.info.has_pull_requests:
            return [], None
        found, newest = {}, None
        for pull in self.pulls("all"):
            newest = newest or pull.updated_at
            if since and pull.updated_at < since:
                break
            if is_marked(pull):
                found[pull.number] = pull
        return list(found.values()), newest

    def pulls_from(self, branch: str) -> list[Pull]:
        pulls = self.each(Pull, "pulls", state="all", head=f"{self.info.owner}:{branch}")
        return [pull for pull in pulls if pull.head.ref == branch]

    def pull(self, number: int) -> Pull | None:
        answer = self.api.find(self.path(f"pulls/{number}")) if self.info.has_pull_requests else None
        return parse(Pull, answer) if answer else None

    def conflicts(self, pull: Pull) -> bool:
        """GitHub works this out only once it is asked. If it takes long, the next run will know."""
        mergeable = pull.mergeable
        for wait in (0, *MERGEABLE_WAITS):
            if mergeable is not None:
                break
            self.api.sleep(wait)
            mergeable = (self.pull(pull.number) or pull).mergeable
        return mergeable is False

    def events(self, number: int) -> list[Event]:
        return list(self.each(Event, f"issues/{number}/events"))

    def is_trusted(self, pull: Pull) -> bool:
        """Anyone can copy a marker. It counts only on a branch of this repository, from someone who may write here."""
        if pull.user is None or pull.head.repo is None or pull.head.repo.id != self.info.id:
            return False
        # An app can open a pull request only where it was installed with the right to.
        return pull.user.type == "Bot" or self.may_write(pull.user.login, pull.author_association)

    def may_write(self, login: str, association: str) -> bool:
        """The association is a last resort: it hides members whose membership is private, and tells of no rights."""
        if login not in self._writers:
            self._writers[login] = self._ask_permission(login, association)
        return self._writers[login]

    def open_draft(self, title: str, body: str, branch: str, base: str) -> Pull | None:
        """None if the branch has an open pull request already."""
        fields = {"title": title, "body": body, "head": branch, "base": base, "draft": True}
        try:
            pull = parse(Pull, self.call("POST", "pulls", fields))
        except GitHubError as error:
            said = error.said.lower()
            if error.status == 422 and "already exists" in said:
                return None
            if error.status == 422 and "draft" in said:
                raise self._no_drafts() from None
            if "github actions is not permitted" in said:
                raise ProposeError(ACTIONS_FORBIDDEN.format(name=self.info.full_name)) from None
            raise
        if not pull.draft:
            self.edit(pull.number, state="closed", body="Closed by wellworn, which opens only drafts.")
            raise self._no_drafts()
        return pull

    def edit(self, number: int, **fields: str) -> Pull:
        return parse(Pull, self.call("PATCH", f"pulls/{number}", fields))

    def add_labels(self, number: int, labels: Sequence[str]) -> None:
        """GitHub makes those that the repository lacks, if the token may."""
        self.call("POST", f"issues/{number}/labels", {"labels": list(labels)})

    def ask_for_review(self, number: int, reviewer: str) -> None:
        team = reviewer.partition("/")[2]
        asked = {"team_reviewers": [team]} if team else {"reviewers": [reviewer]}
        self.call("POST", f"pulls/{number}/requested_reviewers", asked)

    def _ask_permission(self, login: str, association: str) -> bool:
        try:
            answer = self.api.find(self.path(f"collaborators/{login}/permission"))
        except AccessError as error:
            if error.status != 403:
                raise
            # GitHub tells only those who may write who else may.
            return association in ("OWNER", "MEMBER", "COLLABORATOR")
        return isinstance(answer, dict) and answer.get("permission") in ("admin", "maintain", "write")

    def _no_drafts(self) -> ProposeError:
        return ProposeError(f"Draft pull requests are not available in {self.name}, and wellworn opens no other kind.")

    def _walk(self, sha: str, folder: str) -> Iterator[tuple[str, TreeEntry]]:
        tree = parse(TreeListing, self.api.request("GET", self.path(f"git/trees/{sha}"), recursive=1))
        too_large = tree.truncated
        if too_large:
            tree = parse(TreeListing, self.call("GET", f"git/trees/{sha}"))
        for item in tree.tree:
            if item.type != "tree":
                yield folder + item.path, TreeEntry(item.mode, item.sha)
            elif too_large:
                yield from self._walk(item.sha, f"{folder}{item.path}/")


def find_by_id(api: Api, repository: int) -> RepositoryInfo | None:
    """None if the token cannot see it."""
    answer = api.find(f"/repositories/{repository}", 403, 451)
    return parse(RepositoryInfo, answer) if answer else None
