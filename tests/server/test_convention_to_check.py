"""From a repository's history to the check on a pull request, with a real server process and the fake GitHub."""

from tests.support.app import Server, app_environment
from tests.support.repos import Repo

UNLIKE_TASKS = [
    *("Fix the crash on an empty cart", "Speed up the search", "Rename the billing fields", "Support time zones"),
    *("Paginate the audit log", "Hide archived projects", "Validate phone numbers", "Retry failed uploads"),
    *("Drop the legacy token", "Allow longer names", "Report the quota", "Sort by date"),
]


def history(path):
    """Each task changes the schema with its client. Other work comes in between."""
    repo = Repo(path, {"schema/api.json": "{}\n", "client/api.ts": "", "README.md": "x\n"})
    for n, task in enumerate(UNLIKE_TASKS):
        files = {"schema/api.json": f'{{"v": {n}}}\n', "client/api.ts": f"// {task}\n", f"part{n}/x.py": task}
        repo.commit(task, files, author=f"dev-{n % 3}")
        repo.commit(f"Tidy {chr(ord('a') + n) * 3}", {f"notes{n}/y.txt": task}, author=f"dev-{(n + 1) % 3}")
    return repo.path


def test_a_mined_convention_once_merged_catches_a_forgotten_file_until_it_is_pushed(github, tmp_path):
    api = github.add_repository("acme/api", history(tmp_path / "api"))
    with Server(app_environment(github.url), tmp_path / "log") as server:
        server.settle(github.install(api))
        (proposal,) = github.proposals(api)
        api.merge(proposal.number)

        # The check does not wait for the visit that the merge starts.
        fork = github.add_repository("stranger/api", api.path, fork=True)
        fork.push("colours", {"schema/api.json": '{"colour": true}\n'}, by="stranger")
        pull = api.open_pull("colours", "Let a user pick a colour", by="stranger", head_repository=fork)
        opened = github.pull_event(api, pull, "opened")
        server.settle(github.pull_event(api, proposal, "closed"), opened, opened)
        (run,) = github.pull_checks(api, pull)
        (annotation,) = run["output"]["annotations"]
        assert (run["conclusion"], annotation["path"]) == ("neutral", "schema/api.json")
        assert "client/api.ts" in annotation["message"]

        fork.push("colours", {"client/api.ts": "// colour\n"}, by="stranger")
        server.settle(github.pull_event(api, pull, "synchronize"), opened)
        (run,) = github.pull_checks(api, pull)
        assert (run["conclusion"], run["output"]["annotations"]) == ("success", [])
        assert server.status("/readyz") == 200
        assert server.stop() == 0
    assert {entry["level"] for entry in server.logged()} == {"info"}
