from dataclasses import replace
from datetime import timedelta

import pytest

from tests.support.patterns_to_propose import proved, store_pattern
from tests.support.repos import START
from tests.support.sessions_that_ran import independent, ran
from wellworn.errors import InputError
from wellworn.model.case import FileChange
from wellworn.model.status import Status
from wellworn.usecases.graph import graph
from wellworn.usecases.related import related
from wellworn.usecases.sessions.ingest import store_cases


@pytest.fixture
def worked(workspace):
    work = ["schema.sql", "client.py", *(f"other{n}.py" for n in range(8))] * 6
    cases = [
        ran(
            id=f"c{n}", session=f"s{n}", time=START + timedelta(hours=n), files=[FileChange(action="modify", path=path)]
        )
        for n, path in enumerate(work)
    ]
    store_cases(workspace, cases)
    store_pattern(
        workspace, proved("Change the schema", ["schema.sql"], cases=[c.id for c in cases[::10]]).but(id="aaaa")
    )
    store_pattern(
        workspace, proved("Make the client", ["client.py"], cases=[c.id for c in cases[1::10]]).but(id="bbbb")
    )
    store_pattern(workspace, proved("Rejected", ["schema.sql", "x"], status=Status.IGNORED))
    return workspace


def test_related_needs_no_clone_and_names_the_pattern_that_comes_next(database_url, worked):
    found = related(replace(worked, clone=None), "schema.sql")
    assert (found.cases, [(one.id, one.followed_by) for one in found.patterns]) == (6, [("aaaa", ("bbbb",))])


def test_a_path_is_gone_by_the_clones_tree_or_else_by_the_cases(repo, workspace):
    repo.commit("Start", {"api.py": "", "api.md": ""})
    files = [FileChange(action="modify", path=path) for path in ("api.py", "api.md", "old.md")]
    store_cases(workspace, independent([ran(files=files, time=START)] * 3))

    def linked(workspace):
        return [link.name for link in related(workspace, "api.py").links]

    assert linked(workspace) == ["api.md"]
    assert linked(replace(workspace, clone=None)) == ["api.md", "old.md"]
    store_cases(workspace, [ran(files=[FileChange(action="delete", path="old.md")], time=START + timedelta(1))])
    assert linked(replace(workspace, clone=None)) == ["api.md"]


def test_related_takes_an_absolute_path(worked):
    assert related(worked, str(worked.git.path / "schema.sql")).name == "schema.sql"


def test_the_graph_links_patterns_as_a_longer_procedure(worked):
    for found in (graph(worked), graph(worked, "schema.sql")):
        names = {node.id: node.name for node in found.nodes}
        assert found.procedures == (("aaaa", "bbbb"),)
        edges = [(names[edge.source], edge.relation, names[edge.target], edge.witnesses) for edge in found.edges]
        assert ("Change the schema", "followed by", "Make the client", 6) in edges


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((" ",), "Name a file"),
        (("x" * 30_000,), "longer than"),
        (("absent",), "No case has"),
        ((None, 999), "2 to 200"),
    ],
    ids=["blank", "long", "unknown", "limit"],
)
def test_a_bad_question_is_refused(workspace, arguments, message):
    with pytest.raises(InputError, match=message):
        graph(workspace, *arguments)
