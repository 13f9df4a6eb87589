import pytest

from wellworn.mining.triggers.task import KIND
from wellworn.model.case import Case
from wellworn.model.claim import Step
from wellworn.model.trigger import TASK

COUNTS = {"key": "k", "witnesses": 4, "of": 4}
EDIT = Step(kind="file", action="modify", path="app/core.py", **COUNTS)
CREATE = Step(kind="file", action="add", path="app/exporters/<name>.py", **COUNTS)


def run(text, **fields):
    return Step(kind="command", text=text, **COUNTS, **fields)


@pytest.mark.parametrize(
    ("prompts", "steps", "is_recipe"),
    [
        (["Add a csv exporter", "Add a xml exporter", "Add a pdf exporter"], [CREATE, EDIT], True),
        (["Deploy the site"] * 3, [run("make ship")], True),
        (["Fix the parser"] * 3, [EDIT, run("make test", verifies=True)], False),
        (["Fix the lint errors"] * 3, [run("make fmt"), run("make lint", verifies=True), run("git push -f")], False),
        (["Deploy the site"] * 3, [run("python3 ~/bin/ship.py")], False),
        (["we lost the e2e test", "we broke the e2e test", "we skip the e2e test"], [CREATE], False),
        (["fix it"] * 3, [run("make ship")], False),
        (["rename x", "slow start", "why null"], [CREATE, EDIT], False),
    ],
)
def test_sessions_give_a_recipe_only_if_they_name_a_task_and_show_how_it_is_done(prompts, steps, is_recipe):
    cases = [Case(id=str(n), task=task, success=True, reward=1, origin="session") for n, task in enumerate(prompts)]
    assert (KIND.word(TASK, cases, steps).fault is None) is is_recipe


def test_sessions_are_held_to_that_where_commits_speak_for_half_of_them():
    origins = ("session", "history") * 2
    cases = [Case(id=str(n), task="Fix the parser", success=True, reward=1, origin=at) for n, at in enumerate(origins)]
    assert KIND.word(TASK, cases, [EDIT]).fault
