import json
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.benchmarks.__main__ import ROWS, _verdict
from scripts.benchmarks.clones import clone_of
from scripts.benchmarks.measure import Result
from tests.support.entire import Entire
from tests.support.repos import Repo


def test_a_chosen_row_is_measured_beside_its_baseline():
    argv = [sys.executable, "-m", "scripts.benchmarks", "--quick", "--json", "history"]
    [result] = json.loads(subprocess.check_output(argv, cwd=Path(__file__).parents[2]))["results"]
    assert (result["row"], result["right"], result["figures"]["cases"]) == ("history", True, 999)  # Not the root.
    assert result["figures"]["baseline"]["seconds"] > 0


def test_the_checkpoints_row_measures_each_clone_that_has_some(tmp_path):
    Repo(tmp_path / "clones/plain", {"a": "1"})
    entire = Entire(Repo(tmp_path / "clones/acme/app", {"a": "1"}).path, tmp_path)
    entire.save(entire.session("s1").add_exporter("csv"))
    argv = [sys.executable, "-m", "scripts.benchmarks", "--quick", "--json", "--clones", tmp_path / "clones"]
    first, _ = json.loads(subprocess.check_output([*argv, "checkpoints"], cwd=Path(__file__).parents[2]))["results"]
    assert ("acme/app" in first["work"], first["right"], first["figures"]["sessions"]) == (True, True, 1)


def test_each_of_a_hooks_answers_is_measured_and_right():
    argv = [sys.executable, "-m", "scripts.benchmarks", "--quick", "--json", "hook-answers"]
    results = json.loads(subprocess.check_output(argv, cwd=Path(__file__).parents[2]))["results"]
    assert [one["right"] for one in results] == [True] * 5


def test_every_row_can_be_loaded():
    assert all(callable(pkgutil.resolve_name(f"scripts.benchmarks.{place}")) for place in ROWS.values())


def test_a_quick_run_excuses_a_slow_result_but_not_a_wrong_one():
    slow, wrong = (Result("work", "1 s", target="< 1 s", met=False, right=right) for right in (True, False))
    assert [_verdict(slow, False), _verdict(slow, True), _verdict(wrong, True)] == ["missed", "not judged", "wrong"]


def test_a_named_clone_is_found_however_its_folder_is_spelt_and_a_missing_one_is_named(tmp_path):
    places = {"acme/app": "acme/app.git", "acme/site": "acme+site/repo", "acme/tool": "acme+tool"}
    for place in ("acme+tools", *places.values()):
        Repo(tmp_path / place)
    assert {name: clone_of(name, tmp_path) for name in places} == {n: tmp_path / place for n, place in places.items()}
    with pytest.raises(SystemExit, match=r"no clone of acme/to\. Run: git clone"):
        clone_of("acme/to", tmp_path)
