"""Conventions, whose paths have stars, in all that people read."""

import pytest

from tests.support.command import Wellworn
from tests.support.conventions import convention, needed
from tests.support.repos import Repo
from wellworn.cli.patterns import table
from wellworn.model.claim import Citation
from wellworn.model.pattern import Trial
from wellworn.report.page import render_page
from wellworn.store import patterns
from wellworn.usecases.graph import graph
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.related import related
from wellworn.usecases.report import page_of

CITED = (Citation(path="Makefile", line=7), Citation(path="gen/a.go", line=1))
PROTO = convention(
    "proto/**/*.proto",
    needed("po/*.po", every=True, usually=True),
    needed("gen/**", generated=True, made_with="make proto", cited=CITED),
    title="Regenerate the API",
).but(trial=Trial(later=40, applied=9, warned=1, noted=2))


@pytest.fixture
def stocked(tmp_path, workspace_at):
    repo = Repo(tmp_path / "api", {"README.md": "x"})
    change = repo.commit("Add a field", {"proto/v1/a.proto": "x", "gen/a.go": "x", "po/de.po": "x"})
    workspace = workspace_at(repo.path)
    detect(workspace)
    patterns.add(workspace.store, PROTO.but(cases=(change,), origin="imported"), who="dev-0", why="a test")
    return workspace


def test_show_gives_the_file_and_line_of_each_cited_fact(stocked):
    shown = Wellworn(stocked.git.path).text("show", PROTO.id)
    assert "`Makefile:7` gives the command `make proto`" in shown
    assert "`gen/a.go:1` says that `gen/**` is generated" in shown
    assert "Edit every one of `po/*.po`" in shown
    assert "would have warned on 1" in shown
    assert "Convention: Regenerate the API" in table([PROTO])


def test_the_graph_and_the_report_tie_a_convention_to_the_files_of_its_shapes(stocked):
    drawn = graph(stocked)
    assert {node.name: node.cases for node in drawn.nodes if node.kind == "file"} == dict.fromkeys(
        ("proto/**/*.proto", "po/*.po", "gen/**"), 1
    )
    assert [edge.relation for edge in drawn.edges] == ["sets off", "has step", "has step"]
    for path in ("gen/a.go", "proto/v1/a.proto", "proto/new.proto"):
        assert [link.id for link in related(stocked, path).patterns] == [PROTO.id]

    page = render_page(page_of(stocked))
    assert "<code>Makefile:7</code> gives the command <code>make proto</code>" in page
    assert "A convention: " in page
