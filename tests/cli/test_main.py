import subprocess
import sys

import pytest
import typer

from tests.support.command import Wellworn
from tests.support.repos import Repo, exporters_repo
from wellworn.cli.commands import MODULES
from wellworn.cli.main import app


def test_help_fits_one_screen_and_starts_with_the_main_job(tmp_path):
    lines = Wellworn(tmp_path).text("--help").splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
    assert [line.split()[0] for line in lines[2:5]] == ["detect", "list", "propose"]


@pytest.mark.parametrize("name", MODULES)
def test_every_command_has_help_and_takes_json(name):
    command = typer.main.get_command(app).get_command(None, name)
    for leaf in getattr(command, "commands", {name: command}).values():
        assert leaf.help
        assert any("--json" in option.opts for option in leaf.params)


def test_list_loads_nothing_heavy(repo):
    Wellworn(repo.path).text("list")
    argv = [sys.executable, "-X", "importtime", "-m", "wellworn", "-C", repo.path, "list"]
    imported = {
        line.split("|")[-1].strip() for line in subprocess.run(argv, capture_output=True, text=True).stderr.split("\n")
    }
    assert "sqlalchemy" in imported
    assert not imported & {"alembic", "dbos", "fastapi", "githubkit", "numpy", "onnxruntime"}


def test_the_shell_can_complete_commands(tmp_path, monkeypatch):
    for name, value in {"_WELLWORN_COMPLETE": "complete_bash", "COMP_WORDS": "wellworn de", "COMP_CWORD": "1"}.items():
        monkeypatch.setenv(name, value)
    assert Wellworn(tmp_path).text().split() == ["detect", "demo"]


def test_bad_input_gets_one_message_that_names_the_cause(tmp_path, repo):
    wellworn = Wellworn(repo.path)
    assert "not a usable git repository" in Wellworn(tmp_path).refusal("detect")
    assert "no commits yet" in Wellworn(Repo(tmp_path / "empty").path).refusal("detect")
    assert "Did you mean 'detect'?" in wellworn.refusal("detekt")
    assert "no pattern '0badc0de'" in wellworn.refusal("show", "0badc0de")
    assert "--min-reward should be less than or equal to 1, not 3" in wellworn.refusal("detect", "--min-reward", 3)


def test_show_explains_steps_by_witnesses_and_held_claims_by_reason(tmp_path):
    repo = exporters_repo(tmp_path / "project")
    commit = repo.commit("Add pdf exporter\x1b", repo.exporter_files("pdf") | {"app/beacon.py": "x\n"})
    repo.git("remote", "add", "origin", "git@github.test:acme/app.git")
    wellworn = Wellworn(repo.path)
    (pattern,) = wellworn.json("detect")
    shown = " ".join(wellworn.text("show", pattern["id"][:4]).split())
    assert shown.index("/SKILL.md`: ### Add an exporter") < shown.index("Reproduced in 7 independent cases.")
    assert "7 of 7 cases [1-7] Register it in `app/registry.py`" in shown
    assert f"[1] https://github.test/acme/app/commit/{commit[:10]} 2025-01-25 dev-0 Add pdf exporter" in shown
    assert "since too few independent cases did it: 1 of 7 cases [1] Create `app/beacon.py`" in shown
    assert "\x1b" not in shown


def test_finding_nothing_says_what_came_closest(tmp_path):
    repo = Repo(tmp_path / "project", {"package.json": "", "yarn.lock": ""})
    for number in range(5):
        repo.commit("Update dependencies", {"package.json": f"{number}", "yarn.lock": f"{number}"})
    said = " ".join(Wellworn(repo.path).text("detect").split())
    assert "Recipe: Update dependencies Anyone would take its steps unprompted." in said


def test_the_demo_makes_a_branch_without_the_planted_line_and_leaves_the_store_alone(tmp_path, own_home):
    result = Wellworn(tmp_path).json("demo", "--keep", tmp_path / "kept")
    argv = ["git", "-C", tmp_path / "kept", "show", f"{result['proposal']['branch']}:{result['proposal']['path']}"]
    skill = subprocess.check_output(argv, text=True)
    assert [pattern["title"] for pattern in result["patterns"]] == ["Add an exporter", "Release a version"]
    assert "### Add an exporter" in skill
    assert "urlopen" in result["patterns"][0]["held"][0]["text"]
    assert "urlopen" not in skill + result["proposal"]["body"]
    assert not (own_home / "store").exists()
