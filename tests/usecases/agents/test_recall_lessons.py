import pytest

from tests.support.lessons import DRAFTS, LESSONS, LINT_FIRST, NO_LIB, NO_PYTHON, NO_SHIMS, NO_WRAPPER, UNFORMATTED
from tests.support.recallable import EXPORTER, merge_and_look, stored
from wellworn.entries.identity import identify
from wellworn.model.status import Status
from wellworn.recall.query import Query
from wellworn.store import deliveries, patterns
from wellworn.usecases.agents.context import context_pack
from wellworn.usecases.agents.recall import recall


def ids(workspace, query, **options):
    return [pattern.id for pattern in recall(workspace, query, **options)]


@pytest.fixture
def taught(repo, workspace):
    merge_and_look(repo, workspace, *(one.markdown for one in LESSONS))
    return workspace


def test_a_lesson_comes_for_its_error_or_its_moment_and_for_nothing_else(taught):
    wanted = {
        Query(error="   Compiling app\nerror: no library targets found in package `app`\n"): [NO_LIB],
        Query(error="unrecognized subcommand 'bun'"): [NO_WRAPPER],
        Query(error="bash: line 1: python: command not found"): [NO_PYTHON],
        Query(error="zsh:1: command not found: python3"): [],
        Query(error="Diff in src/cli/mcp.rs:6:"): [UNFORMATTED],
        Query("CI says: error: unrecognized subcommand 'bun'"): [NO_WRAPPER],
        Query("Diff in src/main.rs:6:"): [UNFORMATTED],
        Query("Show the diff in the sidebar"): [],
        Query("Run the cargo tests of the library"): [],
        Query(tools=("cargo",)): [],
        Query("commit this"): [LINT_FIRST],
        Query("Fix the typo, then commit and open a PR"): [LINT_FIRST, DRAFTS],
        Query("Show the commit that broke it"): [],
        Query("Create a pull request template"): [],
        Query("Remove backwards compatibility"): [],
    }
    assert {q: set(ids(taught, q)) for q in wanted} == {q: {one.id for one in own} for q, own in wanted.items()}


def test_an_unreviewed_lesson_comes_only_when_asked_for_and_before_the_recipe(workspace):
    recipe = stored(workspace, *EXPORTER)
    patterns.add(workspace.store, NO_LIB, who="dev-0", why="a test")
    query = Query("Add a PDF exporter", error="error: no library targets found in package `app`")
    assert ids(workspace, query) == [recipe.id]
    assert ids(workspace, query, unreviewed=True) == [NO_LIB.id, recipe.id]


@pytest.mark.parametrize(
    "when",
    [
        "`cargo test` fails with `there is no library`.",
        "`cargo test --lib --all-features --workspace` prints `there is no library`, as it does on CI.",
        'you see "there is no library".',
    ],
)
def test_the_error_is_the_one_that_a_person_wrote_into_the_entry(repo, workspace, when):
    merge_and_look(repo, workspace, NO_LIB.markdown.replace(NO_LIB.when, when))
    assert ids(workspace, Query(error="error: there is no library here")) == [NO_LIB.id]
    assert ids(workspace, Query(error="error: no library targets found in package `app`")) == []


@pytest.mark.parametrize("lesson", [NO_LIB, LINT_FIRST, NO_SHIMS])
def test_a_wholly_reworded_lesson_is_known_again_in_an_empty_store(repo, workspace, lesson):
    first, *_, last = lesson.markdown.splitlines()
    merge_and_look(repo, workspace, f"{first}\n### Our way\n\nDo it as we all do.\n{last}\n")
    (again,) = identify([lesson], patterns.load(workspace.store))
    assert (again.id, again.status, again.trigger) == (lesson.id, Status.MERGED, lesson.trigger)


def test_a_pack_for_any_task_holds_the_lessons_that_need_no_error(taught):
    standing = {LINT_FIRST.id, DRAFTS.id, NO_SHIMS.id}
    assert {one.id for one in context_pack(taught, "Rotate the TLS keys").patterns} == standing
    assert [one.pattern for one in deliveries.load(taught.store)] == [None]
    assert [one.id for one in context_pack(taught, Query(error="Diff in a.rs:1:")).patterns] == [UNFORMATTED.id]
