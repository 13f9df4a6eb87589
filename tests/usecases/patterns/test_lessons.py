"""Lessons against a real repository's tree, history and guides."""

import json
from datetime import timedelta

from tests.support.sessions_that_ran import fails, independent, ran
from wellworn.entries.parse import parse
from wellworn.store import cases
from wellworn.transfer.bundle import shared
from wellworn.usecases.patterns.detect import detect

TASKS = ("Speed up the parser", "Rename a setting", "Drop Windows 7", "Explain the cache")
EXCEPTION = "This is an exception to what `AGENTS.md` says about `wrap`."


def met(repo, workspace, *commands):
    """Four sessions run these, on the days after the repository's last commit."""
    days = (repo.time + timedelta(days=n) for n in range(1, 5))
    sessions = (ran(*commands, task=task, origin="session", time=day) for task, day in zip(TASKS, days, strict=True))
    cases.save(workspace.store, independent(sessions))
    repo.time += timedelta(days=5)


def lessons(workspace):
    return [one for one in detect(workspace).patterns if one.is_lesson]


def scripts(*names):
    return json.dumps({"scripts": dict.fromkeys(names, "node go.js")})


def test_a_fix_is_dropped_once_the_repository_has_lost_its_script(repo, workspace):
    fix = "./tools/seed.sh"
    repo.commit("Add a way to set up", {fix: "echo\n"})
    met(repo, workspace, fails("npm start", "error: no such table: users"), fix, "npm start")
    repo.commit("Reword the manual", {"README.md": "# The project\n"})
    assert [one.steps[0].text for one in lessons(workspace)] == [fix]
    repo.commit("Set up in another way", {fix: None})
    assert lessons(workspace) == []


def test_half_a_fix_is_no_lesson_even_if_a_late_session_still_had_it_all(repo, workspace):
    repo.commit("Add a way to set up", {"package.json": scripts("start", "seed")})
    met(repo, workspace, fails("npm start", "error: no such table: users"), "npm ci", "npm run seed", "npm start")
    assert [len(one.steps) for one in lessons(workspace)] == [2]
    repo.commit("Set up in another way", {"package.json": scripts("start")}, after=-timedelta(days=1.5))
    assert lessons(workspace) == []


def test_a_partial_clone_that_is_offline_still_learns(repo, workspace_at, tmp_path):
    repo.commit("Add a way to set up", {"package.json": scripts("start", "seed")})
    since = repo.time
    repo.commit("Set up in another way", {"package.json": scripts("start")}, after=timedelta(days=30))
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", repo.path.as_uri(), tmp_path / "part")
    detect(workspace := workspace_at(tmp_path / "part"))
    repo.path.rename(tmp_path / "away")
    repo.time = since
    met(repo, workspace, fails("npm start", "error: no such table: users"), "npm run seed", "npm start")
    assert [one.steps[0].text for one in lessons(workspace)] == ["npm run seed"]


def test_a_fix_that_the_repository_never_held_stays(repo, workspace):
    met(repo, workspace, fails("npm start", "error: no such table: users"), "make schema", "npm start")
    repo.commit("Add a build file", {"Makefile": "include local.mk\n"})
    assert [one.steps[0].text for one in lessons(workspace)] == ["make schema"]


def test_a_lesson_is_an_exception_for_as_long_as_the_guide_causes_its_error(repo, workspace):
    repo.commit("Tell agents", {"AGENTS.md": "Always prefix commands with `wrap`.\n"})
    met(repo, workspace, fails("wrap bun run build", "error: unrecognized subcommand 'bun'"), "bun run build")
    (first,) = lessons(workspace)
    assert EXCEPTION in first.markdown
    assert [step.digest for step in parse(first.markdown)] == [first.steps[0].digest]
    repo.commit("Mend the guide", {"AGENTS.md": "Be brief.\n"})
    (second,) = lessons(workspace)
    assert (second.id, second.facts, EXCEPTION in second.markdown) == (first.id, (), False)
    assert shared(first) == shared(second)


def test_a_guide_is_not_overruled_for_a_program_that_some_machines_lack(repo, workspace):
    repo.commit("Tell agents", {"AGENTS.md": "Run `python tools/build.py` to build.\n"})
    met(repo, workspace, fails("python tools/build.py", "zsh: command not found: python"), "python3 tools/build.py")
    assert [one.facts for one in lessons(workspace)] == [()]
