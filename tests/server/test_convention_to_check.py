"""From a repository's history to the check on a pull request, with a real server process and the fake GitHub."""

from tests.support.app import Server, app_environment
from tests.support.conventions import convention
from tests.support.patterns_to_propose import SKILL, SKILL_TEXT
from wellworn.skills.entry import append_entry


def test_a_merged_convention_catches_a_forgotten_file_until_it_is_pushed(github, new, tmp_path):
    entry = convention("schema/api.json", "client/api.ts").markdown
    new.push("trunk", {"schema/api.json": "{}\n", "client/api.ts": "", SKILL: append_entry(SKILL_TEXT, entry)})
    with Server(app_environment(github.url), tmp_path / "log") as server:
        server.settle(github.install(new))

        fork = github.add_repository("stranger/new", new.path, fork=True)
        fork.push("colours", {"schema/api.json": '{"colour": true}\n'}, by="stranger")
        pull = new.open_pull("colours", "Let a user pick a colour", by="stranger", head_repository=fork)
        opened = github.pull_event(new, pull, "opened")
        server.settle(opened, opened)
        (run,) = github.pull_checks(new, pull)
        (annotation,) = run["output"]["annotations"]
        assert (run["conclusion"], annotation["path"]) == ("neutral", "schema/api.json")
        assert "client/api.ts" in annotation["message"]

        fork.push("colours", {"client/api.ts": "// colour\n"}, by="stranger")
        server.settle(github.pull_event(new, pull, "synchronize"), opened)
        (run,) = github.pull_checks(new, pull)
        assert (run["conclusion"], run["output"]["annotations"]) == ("success", [])
        assert server.status("/readyz") == 200
        assert server.stop() == 0
    assert {entry["level"] for entry in server.logged()} == {"info"}
