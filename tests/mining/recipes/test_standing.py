"""When a pattern is said to have fallen out of use."""

from datetime import timedelta

import pytest

from tests.support.repos import START
from wellworn.mining.claims import written_step
from wellworn.mining.ledger import Ledger
from wellworn.mining.recipes.standing import STALE, unless_stale
from wellworn.model.case import Case
from wellworn.model.pattern import Pattern
from wellworn.model.tree import FileTree

FILES = ("CHANGES.md", "app/version.py")
LATER = START + timedelta(days=900)


def change(name, time, *paths):
    files = [{"path": path, "action": "modify"} for path in paths]
    return Case(id=name, task=name, success=True, reward=1, origin="history", time=time, files=files)


def aside(*later, **fields):
    old = [change(f"Ship 1.{number}", START, *FILES) for number in range(5)]
    other = [change(f"Other work {number}", LATER, "app/main.py") for number in range(5)]
    steps = [written_step(kind="file", action="modify", path=path) for path in FILES]
    cases = [case.id for case in old]
    recipe = Pattern(id="", title="Ship", status="detected", markdown="", steps=steps, cases=cases, last_seen=START)
    ledger = Ledger([*old, *other, *later], FileTree([*FILES, "app/main.py"]))
    return unless_stale(recipe.but(**fields), ledger).aside


@pytest.mark.parametrize(
    ("days_ago", "files", "expected"), [(30, FILES, None), (30, FILES[:1], STALE), (400, FILES, STALE)]
)
def test_a_recent_change_that_took_the_steps_under_another_title_keeps_a_recipe_in_use(days_ago, files, expected):
    assert aside(change("Version two is here", LATER - timedelta(days_ago), *files)) == expected


def test_a_recent_session_keeps_a_recipe_in_use_though_its_commits_are_old():
    assert (aside(), aside(last_seen=LATER - timedelta(100))) == (STALE, None)


def test_a_candidate_is_never_said_to_be_out_of_use():
    assert aside(status="candidate", lacks="it needs more recent cases") is None
