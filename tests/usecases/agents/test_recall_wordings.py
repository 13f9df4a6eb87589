"""Tasks as people word them, which read like no commit's title."""

import pytest

from tests.support.recallable import EXPORTER, RELEASE, stored
from tests.support.repos import exporters_repo
from wellworn.model.case import Case, FileChange
from wellworn.usecases.agents.recall import recall_many
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.patterns.precedents import save_precedents

ASKING = [
    "could you write an exporter that produces OpenDocument spreadsheets?",
    "offer Markdown as an exporter",
    "there is no exporter for Excel yet",
    "How do I add an exporter?",
]
NEAR_MISSES = [
    "why does an exporter open its file twice?",
    "profile the CSV exporter",
    "the exporter crashes on an empty report",
    "I want a dark theme",
]


def first_titles(workspace, tasks):
    answers = recall_many(workspace, tasks, unreviewed=True)
    return {task: answer[0].title if answer else None for task, answer in zip(tasks, answers, strict=True)}


@pytest.fixture
def mined(tmp_path, workspace_at):
    repo = exporters_repo(tmp_path / "exporters")
    for name in ("csv", "xml", "yaml"):
        repo.commit(f"Make the {name} exporter keep its order", {f"app/exporters/{name}.py": "ORDERED = True\n"})
    workspace = workspace_at(repo.path)
    detect(workspace)
    return workspace


def test_a_mined_recipe_is_found_from_a_persons_words_and_not_from_its_noun_alone(mined):
    asking = [*ASKING, "accountants should get their reports in Excel, the way they do with CSV"]
    others = [*NEAR_MISSES, "add a header row to the CSV exporter", "make the YAML exporter sort its keys"]
    wanted = dict.fromkeys(asking, EXPORTER[0]) | dict.fromkeys(others)
    assert first_titles(mined, list(wanted)) == wanted


def test_a_history_of_only_one_kind_of_task_does_not_make_every_wish_near(tmp_path, workspace_at):
    workspace = workspace_at(exporters_repo(tmp_path / "exporters").path)
    detect(workspace)
    things = ("a dark theme", "a login page", "shorter logs", "to pay by card", "a mobile app", "my name in the footer")
    wishes = [f"I want {thing}" for thing in things]
    assert first_titles(workspace, wishes) == dict.fromkeys(wishes)


def test_an_entry_with_no_cases_is_found_from_its_text(workspace):
    deprecate, setting = ("Deprecate a feature", "edit: app/old.py"), ("Add a setting", "edit: app/settings.py")
    for procedure in (EXPORTER, RELEASE, deprecate, setting):
        stored(workspace, *procedure)
    wanted = dict.fromkeys(ASKING, EXPORTER[0]) | dict.fromkeys(NEAR_MISSES)
    wanted |= {
        "time to ship v2.4": RELEASE[0],
        "please deprecate the positional argument": deprecate[0],
        "add an option that hides totals": setting[0],
    }
    assert first_titles(workspace, list(wanted)) == wanted


def with_cases(workspace, procedure, tasks):
    cases = [
        Case(id=task, task=task, success=True, reward=1, files=(FileChange(action="modify", path=path),))
        for task, path in tasks.items()
    ]
    others = ("Update the readme", "Speed up the login page", "Bump pytest", "Tidy the imports")
    rest = [Case(id=task, task=task, success=True, reward=1) for task in others]
    save_precedents(workspace, [*cases, *rest], [stored(workspace, *procedure, cases=tuple(tasks))])


def test_a_complaint_about_a_thing_that_exists_gets_the_recipe_for_fixing_one(workspace):
    fix = ("Fix an exporter", "edit: app/exporters/<name>.py", "create: changelog/<name>.md")
    with_cases(workspace, fix, {f"Fix {name} quoting": f"app/exporters/{name}.py" for name in ("csv", "xml", "yaml")})
    wanted = {"my YAML export loses its quotes": fix[0], "how does YAML quote?": None, "the Login page is blank": None}
    assert first_titles(workspace, list(wanted)) == wanted


def test_a_question_gets_the_recipe_of_sessions_that_began_with_such_questions(workspace):
    clear = ("Clean the build cache", "run: make clean")
    with_cases(workspace, clear, {f"Why is the {name} build stale?": "Makefile" for name in ("web", "docs", "app")})
    assert first_titles(workspace, ["Why is the api build stale?"]) == {"Why is the api build stale?": clear[0]}
