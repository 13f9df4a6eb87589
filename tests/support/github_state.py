"""What the fake GitHub holds: real bare repositories, their pull requests, and what people do to them."""

import os
import subprocess
import tempfile
from dataclasses import dataclass, field
from datetime import datetime

RULESET = """#!/bin/sh
case $2 in 0000000000*) exit 0 ;; esac
git merge-base --is-ancestor "$2" "$3" 2>/dev/null && exit 0
echo "error: GH013: Repository rule violations found for $1." >&2
exit 1
"""


class Refusal(Exception):
    def __init__(self, status, message, *errors, headers=None):
        super().__init__(message)
        self.status, self.headers = status, headers or {}
        self.body = {"message": message, **({"errors": [{"message": error} for error in errors]} if errors else {})}


def invalid(reason):
    return Refusal(422, "Validation Failed", reason)


def stamp(time):
    return time and time.strftime("%Y-%m-%dT%H:%M:%SZ")


def account(login):
    """None stands for a deleted account."""
    return login and {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


@dataclass
class FakePull:
    number: int
    title: str
    body: str | None
    author: str
    head_repository: "FakeRepository"
    branch: str
    sha: str
    base: str
    draft: bool
    created_at: datetime
    updated_at: datetime
    state: str = "open"
    closed_at: datetime | None = None
    merged_at: datetime | None = None
    merge_commit: str | None = None
    labels: list = field(default_factory=list)
    reviewers: list = field(default_factory=list)
    events: list = field(default_factory=list)
    weighed: tuple | None = None
    """The head and base for which GitHub has been asked whether it can merge."""


@dataclass(eq=False)
class FakeRepository:
    github: object
    id: int
    name: str
    path: object
    visibility: str = "private"
    fork: bool = False
    archived: bool = False
    drafts: bool = True
    actions_may_open_pulls: bool = True
    has_pull_requests: bool = True
    signed: set | None = None
    """The commits that GitHub signed, once a ruleset asks for signatures."""
    labels: set = field(default_factory=set)
    writers: set = field(default_factory=lambda: {"dev-0", "dev-1", "dev-2"})
    pulls: dict = field(default_factory=dict)

    def __post_init__(self):
        self.default_branch = self.git("symbolic-ref", "--short", "HEAD")

    @property
    def owner(self):
        return self.name.partition("/")[0]

    @property
    def url(self):
        return f"{self.github.site}/{self.name}"

    def run(self, *args, stdin=b"", by="dev-0", **env):
        who = {
            f"GIT_{role}_{part}": value
            for role in ("AUTHOR", "COMMITTER")
            for part, value in (("NAME", by), ("EMAIL", f"{by}@example.com"))
        }
        argv = ["git", "--git-dir", str(self.path), *map(str, args)]
        return subprocess.run(argv, input=stdin, capture_output=True, env={**os.environ, **who, **env})

    def git(self, *args, **options):
        done = self.run(*args, **options)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode().strip()

    def branches(self):
        rows = self.git("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads").splitlines()
        return dict(row.split() for row in rows)

    def read(self, path, rev="HEAD"):
        done = self.run("cat-file", "blob", f"{rev}:{path}")
        return done.stdout.decode() if done.returncode == 0 else None

    def kind_of(self, sha):
        return self.run("cat-file", "-t", sha).stdout.decode().strip() if str(sha).isalnum() else ""

    def write_tree(self, base, items):
        """`items` are (mode, blob, path). Mode 0 deletes."""
        with tempfile.TemporaryDirectory() as folder:
            index = {"GIT_INDEX_FILE": f"{folder}/index"}
            self.git("read-tree", base or "--empty", **index)
            rows = "".join(f"{mode} {blob}\t{path}\0" for mode, blob, path in items)
            self.git("update-index", "-z", "--index-info", stdin=rows.encode(), **index)
            return self.git("write-tree", **index)

    def merged_tree(self, pull):
        """None if they conflict."""
        done = self.run("merge-tree", "--write-tree", f"refs/heads/{pull.base}", pull.sha)
        return done.stdout.decode().strip() if done.returncode == 0 else None

    def follow_branches(self, by="dev-0"):
        """Open pull requests move with their branch, and close when it goes."""
        open_pulls = [pull for pull in self.pulls.values() if pull.state == "open"]
        branches = {repository: repository.branches() for repository in {pull.head_repository for pull in open_pulls}}
        for pull in open_pulls:
            tip = branches[pull.head_repository].get(pull.branch)
            if tip is None:
                # GitHub lists the closing first, and gives both the same second.
                self.close(pull.number, by)
                pull.events.append({**pull.events[-1], "event": "head_ref_deleted"})
            elif tip != pull.sha:
                pull.sha, pull.updated_at = tip, self.github.tick()
                self._keep_head(pull)

    def note(self, pull, event, by, **details):
        pull.updated_at = self.github.tick()
        pull.events.append({"event": event, "actor": account(by), "created_at": stamp(pull.updated_at), **details})

    # What people do. The API's handlers call these too.

    def push(self, branch, files, message="Change files", by="dev-1", start=None):
        """Commits text by path to a branch. None deletes the file."""
        parent = self.branches().get(branch) or start or self.git("rev-parse", "HEAD")
        items = [
            (0, "0" * 40, path)
            if text is None
            else (100644, self.git("hash-object", "-w", "--stdin", stdin=text.encode()), path)
            for path, text in files.items()
        ]
        sha = self.git("commit-tree", self.write_tree(parent, items), "-p", parent, "-m", message, by=by)
        self.git("update-ref", f"refs/heads/{branch}", sha)
        self.follow_branches(by)
        return sha

    def open_pull(self, branch, title, body="", by="dev-1", base=None, draft=False, head_repository=None):
        self.follow_branches()
        base, head = base or self.default_branch, head_repository or self
        sha = head.branches().get(branch)
        if not title or sha is None or base not in self.branches():
            raise invalid("title, head or base is missing or invalid")
        if len(body or "") > 65_536:
            raise invalid("body is too long (maximum is 65536 characters)")
        if len(title) > 256:
            raise invalid("title is too long (maximum is 256 characters)")
        if draft and not self.drafts:
            raise invalid("Draft pull requests are not supported in this repository.")
        self._refuse_second(head, branch, base)
        if head is self and self.run("merge-base", "--is-ancestor", sha, f"refs/heads/{base}").returncode == 0:
            raise invalid(f"No commits between {base} and {branch}")
        time, number = self.github.tick(), max(self.pulls, default=0) + 1
        pull = self.pulls[number] = FakePull(number, title, body, by, head, branch, sha, base, draft, time, time)
        self._keep_head(pull)
        return pull

    def close(self, number, by="dev-1"):
        pull = self.pulls[number]
        if pull.state == "open":
            self.note(pull, "closed", by)
            pull.state, pull.closed_at = "closed", pull.updated_at

    def reopen(self, number, by="dev-1"):
        pull = self.pulls[number]
        if pull.state == "open":
            return
        tip = pull.head_repository.branches().get(pull.branch)
        if pull.merged_at:
            raise invalid("state cannot be changed. The pull request has been merged.")
        if tip is None:
            raise invalid(f"state cannot be changed. The {pull.branch} branch has been deleted.")
        if self.run("merge-base", "--is-ancestor", pull.sha, tip).returncode:
            raise invalid(f"state cannot be changed. The {pull.branch} branch was force-pushed or recreated.")
        self._refuse_second(pull.head_repository, pull.branch, pull.base)
        self.note(pull, "reopened", by)
        pull.state, pull.closed_at = "open", None

    def merge(self, number, by="dev-1"):
        """Marks it ready, and squashes it."""
        self.follow_branches()
        pull = self.pulls[number]
        tree = self.merged_tree(pull)
        if pull.state != "open" or tree is None:
            raise Refusal(405, "Pull Request is not mergeable")
        base, message = f"refs/heads/{pull.base}", f"{pull.title} (#{number})"
        pull.merge_commit = self.git("commit-tree", tree, "-p", base, "-m", message, by=pull.author)
        self.git("update-ref", base, pull.merge_commit)
        self.note(pull, "merged", by)
        self.close(number, by)
        pull.draft, pull.merged_at = False, pull.closed_at
        return pull.merge_commit

    def delete_branch(self, branch, by="dev-1"):
        self.git("update-ref", "-d", f"refs/heads/{branch}")
        for pull in self.pulls.values():
            if pull.head_repository is self and pull.branch == branch and pull.state == "closed":
                self.note(pull, "head_ref_deleted", by)
        self.follow_branches(by)

    def restore_branch(self, number, by="dev-1"):
        pull = self.pulls[number]
        self.git("update-ref", f"refs/heads/{pull.branch}", pull.sha)
        self.note(pull, "head_ref_restored", by)

    def change_base(self, number, base, by="dev-1"):
        pull = self.pulls[number]
        if pull.state != "open":
            raise invalid("Cannot change the base branch of a closed pull request.")
        if base not in self.branches():
            raise invalid(f"Proposed base branch '{base}' was not found")
        if self.run("merge-base", base, pull.sha).returncode:
            raise invalid(f"The {pull.branch} branch has no history in common with {base}")
        pull.base = base
        self.note(pull, "base_ref_changed", by)

    def change_default_branch(self, branch):
        self.default_branch = branch
        self.git("symbolic-ref", "HEAD", f"refs/heads/{branch}")

    def require_signatures(self):
        """A ruleset for every branch. No test has a key, so it refuses all that git pushes."""
        self.signed, hook = set(), self.path / "hooks/pre-receive"
        hook.parent.mkdir(exist_ok=True)
        hook.write_text('#!/bin/sh\necho "error: GH013: Commits must have verified signatures." >&2\nexit 1\n')
        hook.chmod(0o755)

    def refuse_unsigned(self, sha):
        if self.signed is not None and sha not in self.signed:
            raise Refusal(422, "Repository rule violations found: Commits must have verified signatures.")

    def forbid_rewriting(self):
        """A ruleset that blocks force pushes and deletions on every branch."""
        hook = self.path / "hooks/update"
        hook.parent.mkdir(exist_ok=True)
        hook.write_text(RULESET)
        hook.chmod(0o755)

    def obey_rules(self, branch, new):
        hook, old = self.path / "hooks/update", self.branches()[branch]
        if hook.exists() and subprocess.run([hook, branch, old, new], cwd=self.path, capture_output=True).returncode:
            raise Refusal(422, "Repository rule violations found")

    def _refuse_second(self, head, branch, base):
        for other in self.pulls.values():
            if (other.state, other.head_repository, other.branch, other.base) == ("open", head, branch, base):
                raise invalid(f"A pull request already exists for {head.owner}:{branch}.")

    def _keep_head(self, pull):
        self.git("fetch", "-q", pull.head_repository.path, f"+{pull.sha}:refs/pull/{pull.number}/head")

    # As the API shows them.

    def as_json(self):
        return {
            "id": self.id,
            "name": self.name.partition("/")[2],
            "full_name": self.name,
            "owner": {"login": self.owner, "type": "Organization"},
            "html_url": self.url,
            "default_branch": self.default_branch,
            "private": self.visibility != "public",
            "visibility": self.visibility,
            "fork": self.fork,
            "archived": self.archived,
            "has_pull_requests": self.has_pull_requests,
        }

    def pull_as_json(self, pull):
        return {
            "number": pull.number,
            "state": pull.state,
            "title": pull.title,
            "body": pull.body or None,
            "html_url": f"{self.url}/pull/{pull.number}",
            "draft": pull.draft,
            "user": account(pull.author),
            "author_association": "COLLABORATOR" if pull.author in self.writers else "NONE",
            "head": {"ref": pull.branch, "sha": pull.sha, "repo": pull.head_repository.as_json()},
            "base": {"ref": pull.base, "sha": "0" * 40, "repo": self.as_json()},
            "labels": [{"name": name} for name in pull.labels],
            "merge_commit_sha": pull.merge_commit,
            **{name: stamp(getattr(pull, name)) for name in ("created_at", "updated_at", "closed_at", "merged_at")},
        }
