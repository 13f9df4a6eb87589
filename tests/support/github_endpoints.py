"""The endpoints of the fake GitHub that proposals use."""

import base64
import re

import httpx

from tests.support.github_state import Refusal, account, invalid

REPO = r"/repos/(?P<name>[^/]+/[^/]+)"


def route(method, path, needs=None):
    """The handler gets the call and the path's named groups. `needs` is a permission; any method but GET writes."""

    def mark(handler):
        handler.route = (method, re.compile(path), needs)
        return handler

    return mark


class Endpoints:
    @route("GET", REPO)
    def get_repository(self, call):
        return call.repository.as_json()

    @route("GET", REPO + "/collaborators/(?P<login>[^/]+)/permission")
    def get_permission(self, call, login):
        if account(call.access.login)["type"] == "User" and call.access.login not in call.repository.writers:
            raise Refusal(403, "Must have push access to view collaborator permission.")
        if account(login)["type"] == "Bot":
            raise Refusal(404, f"{login} is not a user")
        return {"permission": "write" if login in call.repository.writers else "read", "user": account(login)}

    @route("GET", REPO + "/contents/(?P<path>.+)", "contents")
    def get_content(self, call, path):
        text = call.repository.read(path, call.query.get("ref", call.repository.default_branch))
        if text is None:
            raise Refusal(404, "Not Found")
        return {"type": "file", "encoding": "base64", "content": base64.encodebytes(text.encode()).decode()}

    @route("GET", REPO + r"/compare/(?P<base>\w+)\.\.\.(?P<head>\w+)", "contents")
    def compare(self, call, base, head):
        done = call.repository.run("merge-base", base, head)
        if done.returncode:
            raise Refusal(404, f"No common ancestor between {base} and {head}.")
        return {"merge_base_commit": {"sha": done.stdout.decode().strip()}}

    # Git data

    @route("GET", REPO + "/git/ref/heads/(?P<branch>.+)", "contents")
    def get_ref(self, call, branch):
        branches = call.repository.branches()
        if branch not in branches:
            raise Refusal(404, "Not Found") if branches else Refusal(409, "Git Repository is empty.")
        return {"ref": f"refs/heads/{branch}", "object": {"type": "commit", "sha": branches[branch]}}

    @route("POST", REPO + "/git/refs", "contents")
    def create_ref(self, call):
        branch = call.body["ref"].removeprefix("refs/heads/")
        if branch in call.repository.branches():
            raise Refusal(422, "Reference already exists")
        if call.repository.kind_of(call.body["sha"]) != "commit":
            raise Refusal(422, "Object does not exist")
        call.repository.refuse_unsigned(call.body["sha"])
        if call.repository.run("update-ref", call.body["ref"], call.body["sha"]).returncode:
            raise Refusal(422, "Reference update failed")
        return self.get_ref(call, branch)

    @route("PATCH", REPO + "/git/refs/heads/(?P<branch>.+)", "contents")
    def update_ref(self, call, branch):
        repository, sha = call.repository, call.body["sha"]
        if (tip := repository.branches().get(branch)) is None:
            raise Refusal(422, "Reference does not exist")
        if not call.body.get("force") and repository.run("merge-base", "--is-ancestor", tip, sha).returncode:
            raise Refusal(422, "Update is not a fast forward")
        repository.obey_rules(branch, sha)
        repository.refuse_unsigned(sha)
        repository.git("update-ref", f"refs/heads/{branch}", sha)
        repository.follow_branches()
        return self.get_ref(call, branch)

    @route("DELETE", REPO + "/git/refs/heads/(?P<branch>.+)", "contents")
    def delete_ref(self, call, branch):
        if branch not in call.repository.branches():
            raise Refusal(422, "Reference does not exist")
        call.repository.obey_rules(branch, "0" * 40)
        call.repository.delete_branch(branch, call.access.login)
        return httpx.Response(204)

    @route("GET", REPO + r"/git/commits/(?P<sha>\w+)", "contents")
    def get_commit(self, call, sha):
        done = call.repository.run("log", "-1", "--format=%H%n%T%n%P%n%an%n%ae%n%B", sha, "--")
        if done.returncode or not done.stdout:
            raise Refusal(404, "Not Found")
        sha, tree, parents, name, email, message = done.stdout.decode().split("\n", 5)
        parents = [{"sha": parent} for parent in parents.split()]
        author = {"name": name, "email": email}
        return {"sha": sha, "tree": {"sha": tree}, "parents": parents, "author": author, "message": message.strip()}

    @route("POST", REPO + "/git/commits", "contents")
    def create_commit(self, call):
        parents = [word for parent in call.body.get("parents", ()) for word in ("-p", parent)]
        message, by = call.body["message"].encode(), call.access.login
        done = call.repository.run("commit-tree", call.body["tree"], *parents, stdin=message, by=by)
        if done.returncode:
            raise Refusal(422, "Tree SHA or parent SHA does not exist")
        sha, is_plain = done.stdout.decode().strip(), {"author", "committer", "signature"}.isdisjoint(call.body)
        if call.repository.signed is not None and is_plain and account(by)["type"] == "Bot":
            call.repository.signed.add(sha)
        return self.get_commit(call, sha)

    @route("GET", REPO + r"/git/trees/(?P<sha>\w+)", "contents")
    def get_tree(self, call, sha):
        recursive = "recursive" in call.query
        done = call.repository.run("ls-tree", "-z", *(("-r", "-t") if recursive else ()), sha)
        if done.returncode:
            raise Refusal(404, "Not Found")
        rows = [re.split(r"[ \t]", row, maxsplit=3) for row in done.stdout.decode().split("\0")[:-1]]
        items = [dict(zip(("mode", "type", "sha", "path"), row, strict=True)) for row in rows]
        shown = items[: self.tree_size] if recursive else items
        return {"sha": sha, "tree": shown, "truncated": len(shown) < len(items)}

    @route("POST", REPO + "/git/trees", "contents")
    def create_tree(self, call):
        items = [(item["mode"], item["sha"], item["path"]) for item in call.body["tree"]]
        for mode, sha, path in items:
            if mode not in ("100644", "100755", "120000") or call.repository.kind_of(sha) != "blob":
                raise Refusal(422, "tree.sha is not a valid blob, or tree.mode is not valid")
            if {"", ".", "..", ".git"} & set(path.split("/")):
                raise Refusal(422, "tree.path contains a malformed path component")
        return {"sha": call.repository.write_tree(call.body.get("base_tree"), items)}

    @route("GET", REPO + r"/git/blobs/(?P<sha>\w+)", "contents")
    def get_blob(self, call, sha):
        done = call.repository.run("cat-file", "blob", sha)
        if done.returncode:
            raise Refusal(404, "Not Found")
        return {"sha": sha, "encoding": "base64", "content": base64.encodebytes(done.stdout).decode()}

    @route("POST", REPO + "/git/blobs", "contents")
    def create_blob(self, call):
        text = call.body["content"]
        content = base64.b64decode(text) if call.body.get("encoding") == "base64" else text.encode()
        return {"sha": call.repository.git("hash-object", "-w", "--stdin", stdin=content)}

    # Pull requests

    def pull_of(self, call, number):
        call.repository.follow_branches()
        if int(number) not in call.repository.pulls:
            raise Refusal(404, "Not Found")
        return call.repository.pulls[int(number)]

    @route("GET", REPO + "/pulls", "pull_requests")
    def list_pulls(self, call):
        call.repository.follow_branches()
        state, head, sort = call.query.get("state", "open"), call.query.get("head", ""), call.query.get("sort")
        pulls = [
            pull
            for pull in call.repository.pulls.values()
            if state in ("all", pull.state)
            and (":" not in head or head == f"{pull.head_repository.owner}:{pull.branch}")
        ]
        descending = call.query.get("direction", "asc" if sort == "updated" else "desc") == "desc"
        pulls.sort(key=lambda pull: pull.updated_at if sort == "updated" else pull.created_at, reverse=descending)
        return self.page(call, [call.repository.pull_as_json(pull) for pull in pulls])

    @route("POST", REPO + "/pulls", "pull_requests")
    def create_pull(self, call):
        repository, fields, login = call.repository, call.body, call.access.login
        if login == "github-actions[bot]" and not repository.actions_may_open_pulls:
            raise Refusal(403, "GitHub Actions is not permitted to create or approve pull requests.")
        branch, draft = fields["head"].rpartition(":")[2], fields.get("draft", False)
        pull = repository.open_pull(branch, fields.get("title"), fields.get("body"), login, fields["base"], draft)
        return {**repository.pull_as_json(pull), "mergeable": None}

    @route("GET", REPO + r"/pulls/(?P<number>\d+)", "pull_requests")
    def get_pull(self, call, number):
        repository, pull = call.repository, self.pull_of(call, number)
        weighed, pull.weighed = pull.weighed, (pull.sha, repository.branches().get(pull.base))
        known = pull.state == "open" and weighed == pull.weighed
        mergeable = repository.merged_tree(pull) is not None if known else None
        return {**repository.pull_as_json(pull), "mergeable": mergeable, "merged": pull.merged_at is not None}

    @route("PATCH", REPO + r"/pulls/(?P<number>\d+)", "pull_requests")
    def update_pull(self, call, number):
        repository, pull = call.repository, self.pull_of(call, number)
        if len(call.body.get("body", "")) > 65_536:
            raise invalid("body is too long (maximum is 65536 characters)")
        if state := call.body.get("state"):
            (repository.reopen if state == "open" else repository.close)(pull.number, call.access.login)
        if base := call.body.get("base"):
            repository.change_base(pull.number, base, call.access.login)
        pull.title, pull.body = call.body.get("title", pull.title), call.body.get("body", pull.body)
        pull.updated_at = self.tick()
        return repository.pull_as_json(pull)

    @route("POST", REPO + r"/pulls/(?P<number>\d+)/requested_reviewers", "pull_requests")
    def request_reviewers(self, call, number):
        pull, people = self.pull_of(call, number), call.body.get("reviewers", [])
        if pull.author in people:
            raise Refusal(422, "Review cannot be requested from pull request author.")
        if set(people) - call.repository.writers:
            raise Refusal(422, "Reviews may only be requested from collaborators.")
        teams, by = call.body.get("team_reviewers", []), call.access.login
        if teams and account(by)["type"] == "Bot" and "members" not in call.access.permissions:
            raise invalid("Could not resolve to a node with the global id of 'T_1'.")
        pull.reviewers += people + teams
        for login in people:
            call.repository.note(pull, "review_requested", by, requested_reviewer=account(login))
        for slug in teams:
            call.repository.note(pull, "review_requested", by, requested_team={"slug": slug})
        return call.repository.pull_as_json(pull)

    @route("POST", REPO + r"/issues/(?P<number>\d+)/labels", "pull_requests")
    def add_labels(self, call, number):
        pull = self.pull_of(call, number)
        if set(call.body["labels"]) - call.repository.labels and call.access.permissions.get("issues") != "write":
            raise Refusal(403, "You do not have permission to create labels on this repository.")
        call.repository.labels.update(call.body["labels"])
        pull.labels = list(dict.fromkeys([*pull.labels, *call.body["labels"]]))
        call.repository.note(pull, "labeled", call.access.login)
        return httpx.Response(200, json=[{"name": name} for name in pull.labels])

    @route("GET", REPO + r"/issues/(?P<number>\d+)/events", "pull_requests")
    def list_events(self, call, number):
        return self.page(call, self.pull_of(call, number).events)
