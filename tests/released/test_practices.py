"""Conventions and lessons that a release proposed are known again, and checks and hooks still act on them."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.released.product import parsed_steps, read_entry
from tests.released.release import WITH_PRACTICES, identity, within
from tests.support.app import Server, app_environment

pytestmark = pytest.mark.parametrize("release", WITH_PRACTICES, ids=str)
SCHEMA = "api/schema.json"


def test_each_form_of_entry_keeps_its_trigger_its_keys_and_its_hash(release):
    for entry in release.json("entries.json"):
        assert within(read_entry(entry["text"]), entry["read"]) == entry["read"]


def test_an_entry_that_it_wrote_parses_to_the_claims_that_it_was_written_from(release):
    for pattern in release.json("answers.json")["list"]:
        read, written = parsed_steps(pattern["markdown"]), pattern["steps"]
        assert {(step["kind"], step["key"]) for step in read} == {(step["kind"], step["key"]) for step in written}


def test_the_store_answers_as_it_did(database_url, upgraded):
    then = upgraded.json("answers.json")["list"]
    assert within(upgraded.wellworn.json("list"), then) == then


def test_mining_again_stores_no_saved_session_twice_and_changes_no_status(upgraded):
    wellworn = upgraded.wellworn
    cases, statuses = wellworn.json("cases"), upgraded.statuses()
    upgraded.ingest()
    upgraded.git("commit", "-q", "--allow-empty", "-m", "Go on")
    wellworn.text("detect")
    assert [case["id"] for case in wellworn.json("cases")] == [case["id"] for case in cases]
    assert within(upgraded.statuses(), statuses) == statuses


def test_the_same_work_gives_the_same_ids_claims_and_witnesses(project):
    project.git("reset", "-q", "--hard", start := project.story["rev"])
    project.git("update-ref", "refs/remotes/origin/trunk", start)
    project.ingest()
    now = {pattern["id"]: identity(pattern) for pattern in project.wellworn.json("detect")}
    assert {name: now.get(pattern) for name, pattern in project.ids.items()} == project.story["patterns"]


def test_a_new_store_learns_each_bundles_outcome_from_github_and_nothing_comes_back(project):
    then = [{name: one[name] for name in ("number", "state", "subjects")} for one in project.story["proposals"]]
    assert within(project.wellworn.json("sync")["proposals"], then) == then

    project.ingest()
    project.wellworn.text("detect")
    status = {"merged": "merged", "rejected": "ignored"}
    expected = {subject["id"]: status[one["state"]] for one in then for subject in one["subjects"]}
    now = project.statuses()
    assert within(now, expected) == expected
    assert "detected" not in now.values()


def test_a_merged_convention_still_warns_and_its_waivers_still_hold(project):
    client = project.ids["client"]

    def warned(branch, *options):
        change = ("--base", "origin/trunk", "--head", f"origin/{branch}")
        return client in project.wellworn.text("check", *change, *options, exits=(0, 1))

    (label,) = project.hosted.pulls[project.story["changes"]["label"]].labels
    assert [warned("label"), warned("label", "--label", label), warned("trailer")] == [True, False, False]


def test_the_app_does_the_jobs_that_were_waiting(upgraded, tmp_path):
    github, hosted = upgraded.github, upgraded.hosted
    github.install(hosted)
    # After a re-run, GitHub shows a run as queued until it is written again.
    github.check_runs[hosted.id] = [{**run, "conclusion": None} for run in upgraded.story["check runs"].values()]
    upgraded.put_database("queue.sql", os.environ["WELLWORN_DATABASE_URL"].removeprefix("sqlite:///") + "-queue")
    with Server(app_environment(github.url), tmp_path / "log") as server:
        server.settle()
    for name in ("forgetful", "late"):
        run = github.pull_checks(hosted, hosted.pulls[upgraded.story["changes"][name]])[-1]
        assert (run["conclusion"], [one["path"] for one in run["output"]["annotations"]]) == ("failure", [SCHEMA])
    assert {entry["level"] for entry in server.logged()} == {"info"}


@pytest.fixture
def settings(project):
    """Each agent's file, with the hooks that the release installed."""
    hooks = project.json("hooks.json")
    files = {Path.home() / name: texts["installed"] for name, texts in hooks["settings"].items()}
    files |= {project.folder / "app" / name: json.dumps(note) for name, note in hooks["notes"].items()}
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return {Path.home() / name: texts for name, texts in hooks["settings"].items()}


def test_the_hooks_that_it_installed_still_tell_its_entries(project, settings):
    clone = project.folder / "app"

    def told(agent, event, **fields):
        (file,) = (file for file in settings if file.parent.name == agent)
        command = json.loads(file.read_text())["hooks"][event][-1]["hooks"][0]["command"]
        sent = json.dumps({"hook_event_name": event, "session_id": agent, "cwd": str(clone), **fields})
        return subprocess.check_output(command, shell=True, input=sent, cwd=clone, text=True)

    assert all("just lint" in told(file.parent.name, "SessionStart") for file in settings)
    failure = {"tool_input": {"command": "make test"}, "error": "Exit code 1\nError: no such table: users"}
    assert "make migrate" in told(".claude", "PostToolUseFailure", **failure)
    (clone / SCHEMA).write_text("changed\n")
    assert "make client" in told(".codex", "Stop")


def test_the_hooks_that_it_installed_are_not_doubled_and_are_removed_whole(project, settings):
    project.wellworn.text("hook", "install")
    for file in settings:
        events = json.loads(file.read_text())["hooks"]
        assert {str(groups).count("hook_script.py") for groups in events.values()} == {1}
    project.wellworn.text("hook", "uninstall")
    assert [file.read_text() for file in settings] == [texts["own"] for texts in settings.values()]
