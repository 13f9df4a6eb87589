"""A line that agents were told to write is no evidence, wherever the repository tells them."""

import pytest

from tests.support.repos import FORMATS, Repo, exporters_repo
from tests.support.transcripts import ClaudeCode
from wellworn.model.agents import AGENTS
from wellworn.model.status import Status
from wellworn.skills.entry import wrap
from wellworn.skills.layout import why_forbidden
from wellworn.sources.git import Git
from wellworn.sources.instructions import instructions_at, instructions_in_work_tree
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.sessions.ingest import ingest, ingested_cases

ORDER = 'Register each one with `EXPORTERS["x"] = "app.exporters.x"`.\n'
EVERY_FILE = [f"{place}one.md" if place.endswith("/") else place for agent in AGENTS for place in agent.instructions]


def scoped(front_matter):
    return f"---\n{front_matter}\n---\n{ORDER}"


def registers(workspace):
    return "EXPORTERS[" in detect(workspace).patterns[0].markdown


@pytest.mark.parametrize("path", EVERY_FILE)
def test_each_file_in_the_table_is_read_everywhere_and_never_written(repo, path):
    commit = repo.commit("Instruct", {path: ORDER, f"web/{path}": ORDER, f"vendor/lib/{path}": "Not ours."})
    git = Git.open(repo.path)
    rules = instructions_in_work_tree(git)
    assert {(rule.path, rule.folder) for rule in rules} == {(path, ""), (f"web/{path}", "web/")}
    assert instructions_at(git, [commit]) == {commit: rules}
    assert "instruction file" in why_forbidden(path.upper())


@pytest.mark.parametrize(
    ("files", "is_proved"),
    [
        ({".claude/CLAUDE.md": ORDER}, False),
        ({"app/exporters/AGENTS.md": ORDER.encode("utf-16")}, False),
        ({"web/AGENTS.md": ORDER}, True),
        ({".claude/rules/deep/python.md": scoped("paths:\n  - 'app/**/*.{py,pyi}'")}, False),
        ({".claude/rules/web.md": scoped("paths: [web/**]")}, True),
        ({".github/instructions/py.instructions.md": scoped('applyTo: "web/**,**/*.py"')}, False),
        ({".cursor/rules/web.mdc": scoped("globs: *.ts")}, True),
        ({".cursor/rules/web.mdc": scoped("globs: *.ts\nalwaysApply: true")}, False),
        ({".cursor/rules/broken.mdc": scoped("globs: [web")}, False),
        ({"CLAUDE.md": "See @docs/all.md.", "docs/all.md": "@../CLAUDE.md @more.txt", "docs/more.txt": ORDER}, False),
        ({".agents/skills/formats/SKILL.md": ORDER}, False),
        ({".agents/skills/formats/references/new.md": ORDER}, False),
        ({".agents/skills/formats/SKILL.md": wrap("0badc0de", ORDER, ())}, True),
        ({"docs/notes.md": ORDER}, True),
    ],
)
def test_a_line_is_held_where_an_agent_on_those_files_was_told_to_write_it(tmp_path, workspace_at, files, is_proved):
    assert registers(workspace_at(exporters_repo(tmp_path / "app", files=files).path)) == is_proved


def test_a_linked_file_counts_though_it_has_since_been_deleted(tmp_path, workspace_at):
    repo = Repo(tmp_path / "app", {"app/registry.py": "", "docs/agents.txt": ORDER})
    (repo.path / "app/CLAUDE.md").symlink_to("../docs/agents.txt")
    repo.commit("Link the instructions", {})
    for number, name in enumerate(FORMATS[:6]):
        repo.commit(f"Add {name} exporter", repo.exporter_files(name), author=f"dev-{number % 3}")
    repo.commit("Tidy up", {"app/CLAUDE.md": None, "docs/agents.txt": None})
    assert not registers(workspace_at(repo.path))


@pytest.mark.parametrize(
    ("link", "target", "file"),
    [(".claude/rules", "../ai", "ai/python.md"), (".claude", "ai/", "ai/rules/python.md")],
)
def test_the_files_in_a_linked_folder_count(repo, link, target, file):
    (repo.path / link).parent.mkdir(exist_ok=True)
    (repo.path / link).symlink_to(target)
    commit, git = repo.commit("Link the rules", {file: ORDER}), Git.open(repo.path)
    rules = instructions_in_work_tree(git)
    assert [(rule.path, rule.folder) for rule in rules] == [(".claude/rules/python.md", "")]
    (repo.path / link).unlink()
    later = repo.commit("Unlink them", {})
    assert instructions_at(git, [commit, later]) == {commit: rules, later: []}


def test_each_commit_has_the_files_of_its_own_day_in_any_order(repo):
    edits = [{"AGENTS.md": "One."}, {"x": ""}, {"AGENTS.md": "Two.", "a/GEMINI.md": "Three."}, {"AGENTS.md": None}]
    first, same, second, last = [repo.commit("Edit", files) for files in edits]
    found = instructions_at(Git.open(repo.path), [second, first, last, same, first])
    texts = [[rule.text for rule in found[commit]] for commit in (first, same, second, last)]
    assert texts == [["One."], ["One."], ["Two.", "Three."], ["Three."]]


def test_a_session_has_read_the_instructions_of_each_folder_that_it_worked_in(repo, workspace):
    order = 'Write `EXPORTERS["csv"] = "csv"`, then run `make docs`.'
    repo.commit("Instruct", {"app/registry.py": "EXPORTERS = {}\n", "app/AGENTS.md": order, "web/AGENTS.md": order})
    repo.write({"CLAUDE.local.md": "Always run `make docs`.", ".gitignore": "CLAUDE.local.md"})
    ingest(workspace, [ClaudeCode(repo.path).add_exporter("csv").file])
    (case,) = ingested_cases(workspace)
    assert {source.name for source in case.sources if source.text} == {"app/AGENTS.md", "CLAUDE.local.md"}


@pytest.mark.parametrize(
    ("path", "status"), [("app/AGENTS.md", Status.QUARANTINED), ("web/AGENTS.md", Status.DETECTED)]
)
def test_a_nested_rule_conflicts_only_with_work_in_its_folder(tmp_path, workspace_at, path, status):
    repo = exporters_repo(tmp_path / "app")
    repo.commit("Instruct", {path: "Never edit `docs/formats.md`."})
    found = detect(workspace_at(repo.path))
    assert [pattern.status for pattern in (*found.patterns, *found.set_aside)] == [status]
