from dataclasses import replace

import pytest

from tests.support.conventions import convention
from tests.support.recallable import (
    EXPORTER,
    RELEASE,
    SCHEMA,
    SKILL,
    merge_and_look,
    pattern_of,
    skill_with,
    stored,
)
from tests.support.repos import Repo, exporters_repo
from tests.support.secrets import github_token
from wellworn.errors import InputError
from wellworn.model.base import now
from wellworn.model.settings import Settings
from wellworn.model.status import Status
from wellworn.recall.precedent import precedents_of
from wellworn.recall.query import Asker, Query
from wellworn.store import deliveries, patterns
from wellworn.usecases.agents.recall import recall, recall_many
from wellworn.usecases.default_branch.entries import refresh_entries
from wellworn.usecases.patterns.detect import detect


def titles(workspace, query, **options):
    return [pattern.title for pattern in recall(workspace, query, **options)]


@pytest.fixture
def stocked(workspace):
    for procedure in (EXPORTER, RELEASE, SCHEMA):
        stored(workspace, *procedure)
    return workspace


def test_each_kind_of_query_finds_its_pattern_and_no_other(stocked):
    wanted = {
        Query("Add a PDF exporter"): EXPORTER,
        Query("release 2.4.0"): RELEASE,
        Query("Alter the schema of the database"): SCHEMA,
        Query(files=("app/exporters/pdf.py",)): EXPORTER,
        Query(files=(f"{stocked.git.path}/CHANGES.md",)): RELEASE,
        Query(files=(".\\app\\registry.py",)): EXPORTER,
        Query(tools=("Twine",)): RELEASE,
        Query(error="ERROR [alembic.util] Multiple head revisions are present for given argument 'head'"): SCHEMA,
        Query("CI says: FAILED: Multiple head revisions are present"): SCHEMA,
    }
    assert {query: titles(stocked, query) for query in wanted} == {query: [p[0]] for query, p in wanted.items()}


def test_it_keeps_silent_when_nothing_fits(stocked):
    queries = [
        "Rotate the TLS keys",
        "Add dark mode to the settings page",
        "Fix a typo",
        "add",
        "???",
        "修复登录页面",
        Query("Fix a typo", files=("CHANGES.md",)),
        Query(files=("app/exporters/deep/pdf.py",)),
        Query(error="Segmentation fault"),
    ]
    assert recall_many(stocked, queries) == [[]] * len(queries)


def test_chinese_japanese_and_korean_are_matched_by_their_words(workspace):
    taught = {
        "添加导出器": "请添加一个 PDF 导出器",
        "发布新版本": "发布版本",
        "翻訳を更新する": "日本語の翻訳を更新する",
        "버전 배포": "새 버전 배포",
    }
    for title in taught:
        stored(workspace, title, "run: make")
    assert [titles(workspace, task) for task in taught.values()] == [[title] for title in taught]
    assert titles(workspace, "修复登录页面的错误") == []


def test_past_cases_overrule_words_for_a_pattern_that_they_know(tmp_path, workspace_at):
    repo = exporters_repo(tmp_path / "exporters")
    for number, name in enumerate(("csv", "xml", "yaml", "toml", "avro", "parquet", "csv")):
        repo.commit(f"Add docstring to {name} exporter", {f"notes/{number}/{name}{number}.txt": name})
    workspace = workspace_at(repo.path)
    detect(workspace)
    assert titles(workspace, "Add pdf exporter", unreviewed=True) == ["Add an exporter"]
    assert "Add an exporter" not in titles(workspace, "Add docstring to pdf exporter", unreviewed=True)
    assert titles(workspace, Query(files=("app/exporters/pdf.py",)), unreviewed=True) == ["Add an exporter"]


@pytest.mark.parametrize("status", list(Status))
def test_only_merged_patterns_are_given_and_unreviewed_ones_when_asked(workspace, status):
    stored(workspace, *EXPORTER, status=status)
    cautions = {Status.MERGED: [None], Status.DETECTED: ["unreviewed"], Status.PROPOSED: ["unreviewed"]}
    assert len(recall(workspace, "Add a PDF exporter")) == (status is Status.MERGED)
    found = recall(workspace, "Add a PDF exporter", unreviewed=True)
    assert [pattern.caution for pattern in found] == cautions.get(status, [])


def test_a_warm_process_gives_the_entry_as_people_last_left_it(repo, workspace):
    assert recall(workspace, "Add a PDF exporter") == []
    entry = pattern_of(*EXPORTER).markdown
    merge_and_look(repo, workspace, entry, pattern_of(*SCHEMA).markdown)
    (found,) = recall(workspace, "Add a PDF exporter")
    assert (found.markdown, found.trust, found.confidence) == (entry, "follow", 0.72)
    assert titles(workspace, Query(error="Multiple head revisions are present")) == [SCHEMA[0]]

    merge_and_look(repo, workspace, entry.replace("app/registry.py", "app/plugins.py"))
    assert "app/plugins.py" in recall(workspace, Query(files=("app/plugins.py",)))[0].markdown
    assert recall(workspace, Query(files=("app/registry.py",))) == []

    repo.commit("Drop the skill", {SKILL: None})
    refresh_entries(workspace)
    assert recall(workspace, "Add a PDF exporter") == []


def test_the_better_fit_comes_first_however_often_the_other_was_given(workspace):
    near = stored(workspace, "Add an exporter", "edit: one.py")
    named = stored(workspace, "Add an exporter", "edit: two.py")
    for _ in range(3):
        recall(workspace, Query(files=("one.py",)))
    found = recall(workspace, Query("Add a PDF exporter", files=("two.py",)))
    assert [pattern.id for pattern in found] == [named.id, near.id]


def test_an_entry_in_a_persons_words_is_found_by_its_files_tools_and_errors(workspace):
    own = "If the build fails with `linker not found`, try `brew install llvm`, and see `docs/build.md`.\n"
    pattern = stored(workspace, *EXPORTER)
    patterns.change(workspace.store, pattern.id, edited=True, markdown=pattern.markdown.replace("1. ", f"{own}\n1. "))
    queries = [Query(files=("docs/build.md",)), Query(tools=("brew",)), Query(error="error: linker `cc` not found")]
    assert [titles(workspace, query) for query in queries] == [[EXPORTER[0]]] * 3
    assert titles(workspace, Query(tools=("linker",))) == []


def test_deliveries_hold_the_revision_and_misses_and_no_secret(database_url, workspace):
    pattern, asker = stored(workspace, *EXPORTER), Asker("s1", "codex")
    recall(workspace, "Add a PDF exporter", record=False)
    recall_many(workspace, ["Add a PDF exporter", "", f"Rotate\0 {github_token()}"], asker=asker)
    hit, miss = deliveries.load(workspace.store)
    assert (hit.pattern, hit.revision, hit.session, hit.agent) == (pattern.id, pattern.text_hash, "s1", "codex")
    assert (miss.pattern, miss.tokens) == (None, 0)
    assert miss.task.startswith("Rotate")
    assert github_token() not in miss.task
    assert deliveries.requests(workspace.store) == (1, 2)
    assert recall(workspace, "Add a PDF exporter")[0].id == pattern.id


def test_tags_and_agents_narrow_what_is_given(workspace):
    stored(workspace, *EXPORTER, tags=("Python",))
    stored(workspace, *RELEASE, scope="agent", agents=("codex",))
    assert titles(workspace, Query("Add a PDF exporter", tags=("python", "go"))) == [EXPORTER[0]]
    assert titles(workspace, Query("Add a PDF exporter", tags=("go",))) == []
    assert titles(workspace, Query("Add a PDF exporter", scopes=("agent",))) == []
    assert titles(workspace, "Release 1.2", asker=Asker(agent="codex-mcp-client")) == [RELEASE[0]]
    assert titles(workspace, "Release 1.2", asker=Asker(agent="claude-code")) == []
    assert titles(workspace, "Release 1.2") == []


def test_a_canary_goes_to_the_same_share_of_sessions(workspace):
    stored(workspace, *EXPORTER, merged_at=now())
    trial = replace(workspace, settings=Settings.model_validate({"upkeep": {"canary_share": 0.5}}))
    given = [[n for n in range(20) if recall(trial, "Add a PDF exporter", asker=Asker(f"s{n}"))] for _ in range(2)]
    assert given[0] == given[1]
    assert 4 <= len(given[0]) <= 16


@pytest.fixture
def shelf(own_home):
    file = own_home / ".agents" / SKILL
    file.parent.mkdir(parents=True)
    file.write_text(skill_with(pattern_of(*RELEASE).markdown))


def test_the_shelf_is_given_to_consider_unless_this_repository_has_a_say(shelf, workspace):
    def sources(*scopes):
        return [(one.source, one.trust) for one in recall(workspace, Query("Release 1.2", scopes=scopes))]

    assert sources() == [("shelf", "consider")]
    assert sources("repository") == []
    own = stored(workspace, *RELEASE)
    assert (sources(), sources("global")) == ([(None, "follow")], [("shelf", "consider")])
    patterns.move(workspace.store, own.id, Status.IGNORED, who="dev-0", why="wrong here")
    assert sources() == sources("global") == []


def test_the_team_is_the_same_owners_repositories_and_no_token_reads_them(shelf, tmp_path, workspace_at):
    def clone_of(name):
        repo = Repo(tmp_path / name, {"README.md": name})
        repo.git("remote", "add", "origin", f"https://git.example.com/{name}.git")
        return workspace_at(repo.path)

    ours, sibling, stranger = map(clone_of, ("acme/shop", "acme/billing", "other/shop"))
    stored(sibling, *EXPORTER)
    stored(stranger, *SCHEMA)
    tasks = ("Add a PDF exporter", "Change the database schema", "Release 1.2")
    queries = [Query(task, scopes=("team", "global")) for task in tasks]
    assert [[one.source for one in found] for found in recall_many(ours, queries)] == [["acme/billing"], [], ["shelf"]]
    assert recall(ours, tasks[0]) == []
    assert recall_many(replace(ours, clone=None), queries) == [[], [], []]


def test_a_query_that_asks_nothing_or_names_no_scope_is_refused(workspace):
    with pytest.raises(InputError, match="Say what to recall for"):
        recall(workspace, "  ")
    with pytest.raises(InputError, match="Choose from global, team"):
        Query("x", scopes=("world",))


PROTO = convention("proto/**/*.proto", "proto/gen/**", title="Regenerate the API", status=Status.MERGED)


def test_a_convention_comes_only_for_a_path_that_fits_its_trigger(workspace):
    patterns.add(workspace.store, PROTO, who="dev-0", why="a test")
    fitting = [
        "Add a field to proto/api/v1/memo.proto.",
        "Why does (`./proto/memo.proto:12`) fail?",
        f"Look at @{workspace.git.path}/proto/memo.proto",
        Query(files=("proto\\memo.proto",)),
    ]
    others = [PROTO.title, PROTO.when.replace("`", "")[:16], "Edit docs/memo.proto", Query(files=("proto/gen/a.go",))]
    answers = recall_many(workspace, [*fitting, *others, Query(error="proto/memo.proto:1: bad")])
    assert [len(answer) for answer in answers] == [1] * len(fitting) + [0] * (len(others) + 1)


def test_recipes_come_before_conventions_which_get_no_vote(stocked):
    patterns.add(stocked.store, PROTO.but(rank=99.0), who="dev-0", why="a test")
    assert titles(stocked, Query("Add an exporter", files=("proto/a.proto",))) == [EXPORTER[0], PROTO.title]
    assert titles(stocked, PROTO.title) == []
    assert precedents_of([], [PROTO]) == []


def test_a_convention_is_recalled_for_the_paths_that_people_have_given_it(tmp_path, workspace_at):
    repo = Repo(tmp_path / "edited", {"README.md": "x"})
    workspace = workspace_at(repo.path)
    edited = PROTO.markdown.replace("`proto/**/*.proto`.", "`proto/**/*.proto` or `buf.yaml`, except `proto/old/`.")
    merge_and_look(repo, workspace, edited)
    answers = recall_many(workspace, ["Edit buf.yaml", "Edit proto/a.proto", "Edit proto/old/a.proto"])
    assert list(map(len, answers)) == [1, 1, 0]
