"""The App's check run on pull requests."""

import json
from functools import partial

import pytest

from tests.support.app_github import APP_ID
from tests.support.conventions import convention, needed
from tests.support.github_state import Refusal
from tests.support.patterns_to_propose import SKILL, SKILL_TEXT
from wellworn.forge import app_pulls
from wellworn.forge.app_checks import read_checks
from wellworn.forge.errors import UnavailableError
from wellworn.forge.repository import GitHubRepository
from wellworn.model.base import now
from wellworn.model.job import Job
from wellworn.model.settings import SETTINGS_PATH
from wellworn.model.status import Status
from wellworn.server.events import jobs_for
from wellworn.server.runner import MOST_WAITS, Runner
from wellworn.skills.entry import append_entry
from wellworn.store import installations, patterns
from wellworn.store.database import Store
from wellworn.usecases.app.jobs import do_job

CLIENT = convention("schema/api.json", "client/api.ts")
SCHEMA = "".join(f"line {number}\n" for number in range(1, 21))
FILES = {"schema/api.json": SCHEMA, "client/api.ts": "old\n"}
FORGETS = {"schema/api.json": SCHEMA.replace("line 15", "changed")}
STRICT = {SETTINGS_PATH: "check:\n  fail_on_warnings: true\n"}


def skill(*conventions):
    text = SKILL_TEXT
    for one in conventions:
        text = append_entry(text, one.markdown)
    return {SKILL: text}


class Place:
    """A repository with the App installed, which has not been visited."""

    def __init__(self, github, app, repository):
        self.github, self.app, self.repository = github, app, repository
        github.install(repository)
        list(do_job(app.context, Job(kind="installation", id=1)))

    def open(self, files, title="Change the API", message="Change files", fork=None, **details):
        branch = f"work-{len(self.repository.pulls)}"
        (fork or self.repository).push(branch, files, message)
        pull = self.repository.open_pull(branch, title, head_repository=fork, **details)
        self.tell(pull, "opened")
        return pull

    def tell(self, pull, action="synchronize", **details):
        self.app.deliver(self.github.pull_event(self.repository, pull, action, **details))

    def label(self, pull, name):
        self.app.deliver(self.github.label(self.repository, pull, name))

    def runs(self, pull):
        return self.github.pull_checks(self.repository, pull)

    def result(self, pull):
        run = self.runs(pull)[-1]
        return run["conclusion"], run["output"]["title"]

    def output(self, pull, field):
        return self.runs(pull)[-1]["output"][field]


@pytest.fixture
def place(github, app, new):
    new.push("trunk", FILES | skill(CLIENT))
    return Place(github, app, new)


def test_a_forgotten_file_is_an_annotation_on_its_cause_and_nothing_else_is_written(place, github):
    pull = place.open(FORGETS)
    assert place.result(pull) == ("neutral", "1 warning")
    (annotation,) = place.output(pull, "annotations")
    assert (annotation["path"], annotation["start_line"]) == ("schema/api.json", 12)
    assert "client/api.ts" in annotation["message"]
    assert f"Wellworn-Skip: {CLIENT.id}" in place.output(pull, "summary")
    assert [path for _, path in github.writes() if "tokens" not in path] == ["/repos/acme/new/check-runs"]


class Asked(list):
    """Stands in for the queue, so that the test chooses the order of the jobs."""

    def ask(self, job):
        self.append(job)

    def ask_at(self, job, *, asked, due):
        self.append(job)


def test_a_pull_request_that_comes_before_its_repository_is_stored_is_checked(github, app, new, database):
    new.push("trunk", FILES | skill(CLIENT))
    github.install(new)
    new.push("work", FORGETS)
    pull, asked = new.open_pull("work", "Change the API"), Asked()
    event, payload = github.pull_event(new, pull, "opened")
    (check,) = [job for job in jobs_for(event, json.dumps(payload).encode()) if job.is_check]
    runner = Runner(database, asked, partial(do_job, app.context), retry=1)
    runner.perform(check, now())
    assert asked == [Job(kind="installation", id=1), check]
    for job in asked[:2]:
        runner.perform(job, now())
    assert [run["output"]["title"] for run in github.pull_checks(new, pull)] == ["1 warning"]


def test_a_check_for_a_repository_that_never_comes_is_given_up(app, database):
    check, asked = Job(kind="pull", id=404, installation=1, pull=1), Asked()
    runner = Runner(database, asked, partial(do_job, app.context), retry=1)
    for _ in range(MOST_WAITS + 2):
        runner.perform(check, now())
        if asked[-1] != check:
            break
    assert (asked.count(check), asked[-1].kind) == (MOST_WAITS, "installation")


def test_a_fork_cannot_change_the_rules_that_it_is_checked_by_and_is_never_fetched(place, github, new):
    new.push("trunk", STRICT)
    fork = github.add_repository("stranger/new", new.path, fork=True)
    pull = place.open(FORGETS | {SKILL: None, SETTINGS_PATH: "check:\n  enabled: false\n"}, fork=fork)
    assert place.result(pull) == ("failure", "1 warning")
    assert not any("stranger" in path or "upload-pack" in path for _, path in github.requests)

    new.push("trunk", {SETTINGS_PATH: None})
    place.app.deliver(github.rerun(new, place.runs(pull)[-1]))
    assert place.result(pull) == ("neutral", "1 warning")


def test_repeated_and_late_events_leave_one_run_and_do_not_read_the_skills_again(place, github, new):
    pull = place.open(FORGETS)
    github.requests.clear()
    place.tell(pull, "opened")
    assert (len(place.runs(pull)), len(place.output(pull, "annotations"))) == (1, 1)
    assert sum("/git/blobs/" in path for _, path in github.requests) == 1  # The settings.

    new.push(pull.branch, {"client/api.ts": "new\n"})
    place.tell(pull, "opened")
    place.tell(pull)
    assert (len(place.runs(pull)), place.result(pull)) == (1, ("success", "Nothing is missing"))

    new.close(pull.number)
    github.requests.clear()
    place.tell(pull)
    assert github.writes() == []


def test_a_push_during_the_check_puts_no_result_on_the_older_commit(place, github, new):
    github.fail("GET", "/files", lambda: new.push("work-0", {"client/api.ts": "new\n"}))
    pull = place.open(FORGETS)
    assert github.check_runs[new.id] == place.runs(pull)
    assert place.result(pull) == ("success", "Nothing is missing")


def test_a_label_waives_until_it_is_taken_off(place):
    pull = place.open(FORGETS)
    place.label(pull, f"wellworn-skip:{CLIENT.id}")
    assert (place.result(pull), place.output(pull, "annotations")) == (("success", "Waived"), [])
    place.label(pull, f"wellworn-skip:{CLIENT.id}")
    assert len(place.output(pull, "annotations")) == 1


def test_a_trailer_waives_unless_github_does_not_list_its_commit(place, github, new):
    pull = place.open(FORGETS)
    new.push(pull.branch, {"notes.txt": "x"}, f"Explain\n\nWellworn-Skip: {CLIENT.id} only a comment")
    place.tell(pull)
    assert place.result(pull) == ("success", "Waived")
    github.most_commits = 1
    place.tell(pull)
    assert "GitHub does not list 1 commit" in place.output(pull, "summary")


def test_a_new_title_or_base_is_checked_again(place, new):
    new.push("bare", {SKILL: None})
    new.push("trunk", skill(convention("src/*.py", needed("changes/*.md", "add"), titled=("fix",))))
    pull = place.open({"src/a.py": "x"}, "Tidy up")
    assert place.result(pull)[0] == "success"
    pull.title = "fix: a crash"
    place.tell(pull, "edited", changes={"title": {"from": "Tidy up"}})
    assert place.result(pull) == ("neutral", "1 warning")
    new.change_base(pull.number, "bare")
    place.tell(pull, "edited", changes={"base": {}})
    assert (place.result(pull), place.output(pull, "annotations")) == (("skipped", "Nothing to check"), [])


def test_a_file_that_moved_is_not_new_and_a_note_never_fails(place, new):
    rule = convention("schema/**", needed("client/api.ts", usually=True), adds=True)
    new.push("trunk", skill(rule) | STRICT)
    assert place.result(place.open({"schema/api.json": None, "schema/v1/api.json": SCHEMA}))[0] == "success"
    pull = place.open({"schema/more.json": "{}"})
    assert place.result(pull) == ("neutral", "1 note")
    assert place.output(pull, "annotations")[0]["annotation_level"] == "notice"


@pytest.mark.parametrize("files", [{SKILL: SKILL_TEXT}, {SETTINGS_PATH: STRICT[SETTINGS_PATH] + "  enabled: false\n"}])
def test_with_no_rules_or_switched_off_there_is_no_run(place, new, files):
    new.push("trunk", files)
    assert place.runs(place.open(FORGETS)) == []


def test_a_paused_pattern_is_not_enforced_and_a_run_that_may_be_required_still_comes(place, new, database):
    store = Store(database, installations.find_repository(database, new.id).repository)
    patterns.add(store, CLIENT.but(status=Status.PAUSED), who="dev-1", why="noisy")
    new.push("trunk", STRICT)
    assert place.result(place.open(FORGETS)) == ("skipped", "Nothing to check")


def test_a_diff_that_cannot_be_read_whole_is_not_checked(place, github, new, monkeypatch):
    pull = place.open(FORGETS | {"client/api.ts": "new\n"})
    github.fail("GET", "/files", Refusal(422, "Server Error: Sorry, this diff is taking too long to generate."))
    place.tell(pull)
    assert place.result(pull) == ("neutral", "Not checked")
    assert "taking too long" in place.output(pull, "summary")

    github.most_files = 1
    new.push("trunk", STRICT)
    place.tell(pull)
    assert place.result(pull) == ("failure", "Not checked")
    assert "only some of its files" in place.output(pull, "summary")

    monkeypatch.setattr(app_pulls, "MAX_FILES", 1)
    place.tell(pull)
    assert "It changes 2 files" in place.output(pull, "summary")
    place.label(pull, "wellworn-skip")
    assert place.result(pull) == ("success", "Waived")


def test_while_github_fails_the_run_says_so_and_the_retry_puts_it_right(place, github, new):
    github.fail("GET", "/files", 502)
    with pytest.raises(UnavailableError):
        place.open(FORGETS)
    pull = new.pulls[1]
    assert place.result(pull) == ("neutral", "Not checked")
    github.fail("POST", "/check-runs", 502, after=True)
    with pytest.raises(UnavailableError):
        place.tell(pull)
    place.tell(pull)
    assert [len(run["output"]["annotations"]) for run in place.runs(pull)] == [0, 1]


def test_broken_settings_on_the_base_are_no_pass(place, new):
    new.push("trunk", {SETTINGS_PATH: "check:\n  fail_on_warning: true\n"})
    pull = place.open({"notes.txt": "x"})
    assert place.result(pull) == ("neutral", "Not checked")
    assert "fail_on_warnings" in place.output(pull, "summary")


def test_many_findings_on_odd_names_stay_within_githubs_limits_and_stay_text(place, new):
    rules = [convention(f"in{n}/<name>.sql", needed(f"out{n}/<name>.yml", "add"), adds=True) for n in range(11)]
    new.push("trunk", skill(*rules))
    folders = (f"in{n}/" for n in range(11))
    pull = place.open({f"{folder}```@dev-{n} <b>{'é' * 100}.sql": "x" for folder in folders for n in range(5)})
    assert (place.result(pull), len(place.output(pull, "annotations"))) == (("neutral", "55 warnings"), 50)
    summary = place.output(pull, "summary")
    assert "And 5 more" in summary
    assert "@dev" not in "".join(summary.split("````")[::2])


def test_a_finding_does_not_make_the_merged_case_a_failure(place, new):
    new.push("trunk", STRICT)
    pull = place.open(FORGETS)
    assert (place.runs(pull)[0]["app"]["id"], place.result(pull)[0]) == (APP_ID, "failure")
    assert read_checks(GitHubRepository(place.app.context.app.access(1).api, new.name), pull.sha) == []


def test_a_skill_repositorys_entries_are_checked_while_it_shares_them_and_is_no_more_private(github, app, new, sources):
    skills = github.add_repository("acme/skills", sources[0])
    skills.push("trunk", skill(CLIENT) | {SETTINGS_PATH: "proposals:\n  shared_with: [acme/new]\n"})
    new.push("trunk", FILES | {SETTINGS_PATH: "proposals:\n  skill_repository: acme/skills\n"})
    app.deliver(github.install(skills, new))
    place = Place(github, app, new)
    assert place.result(place.open(FORGETS)) == ("neutral", "1 warning")

    new.visibility = "public"
    assert place.runs(place.open(FORGETS, message="In public")) == []

    new.visibility = "private"
    skills.push("trunk", {SETTINGS_PATH: None})
    app.deliver(github.event(skills, "push"))
    assert place.runs(place.open(FORGETS, message="No longer shared")) == []
