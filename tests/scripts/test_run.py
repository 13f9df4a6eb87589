"""scripts/run and scripts/install, with real pip, on a stand-in project that needs no package index."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"
PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """
import pathlib, zipfile

def build_editable(folder, *args, **options):
    with open("installs", "a") as log:
        log.write("x")
    name = "wellworn-1-py3-none-any.whl"
    with zipfile.ZipFile(f"{folder}/{name}", "w") as wheel:
        wheel.writestr("wellworn.pth", str(pathlib.Path.cwd()))
        for file, text in {
            "METADATA": "Metadata-Version: 2.1\\nName: wellworn\\nVersion: 1\\n",
            "WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n",
            "entry_points.txt": "[console_scripts]\\nwellworn = backend:main\\n",
            "RECORD": "",
        }.items():
            wheel.writestr(f"wellworn-1.dist-info/{file}", text)
    return name

def main():
    import sys
    print(sys.argv[1:], pathlib.Path.cwd().name, sys.stdin.read())
    return 3
"""


def checkout(path):
    (path / "scripts").mkdir(parents=True)
    for name in ("run", "install"):
        shutil.copy(SCRIPTS / name, path / "scripts")
    for name, text in {"pyproject.toml": PYPROJECT, "backend.py": BACKEND, "constraints.txt": ""}.items():
        (path / name).write_text(text)
    return path


def start(script, *args, python=sys.executable):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    env = {**os.environ, "PYTHON": python, "PIP_NO_INDEX": "1"}
    return subprocess.Popen([script, *args], cwd=SCRIPTS, env=env, text=True, **pipes)


def test_run_installs_once_then_only_when_the_pins_change_and_becomes_the_command(tmp_path):
    root = checkout(tmp_path / "a checkout")
    together = [start(root / "scripts/run", "recall", "two words") for _ in range(2)]
    outputs = [process.communicate("input") for process in together]
    assert [out for out, _ in outputs] == ["['recall', 'two words'] scripts input\n"] * 2
    assert sorted("Installing" in err for _, err in outputs) == [False, True]
    assert [process.returncode for process in together] == [3, 3]

    (tmp_path / "link").symlink_to(root / "scripts/run")
    assert start(tmp_path / "link", python="false").communicate("") == ("['demo'] scripts \n", "")

    (root / "constraints.txt").write_text("this is no pin\n")
    for _ in range(2):
        out, err = start(root / "scripts/run").communicate("")
        assert (out, "The install failed" in err) == ("", True)
    (root / "constraints.txt").write_text("numpy==2.0\n")
    assert start(root / "scripts/run").communicate("")[0] == "['demo'] scripts \n"
    assert (root / "installs").read_text() == "xx"


@pytest.mark.parametrize(
    ("system", "machine", "minor", "is_taken"),
    [
        ("darwin", "x86_64", 13, True),
        ("darwin", "x86_64", 14, False),
        ("darwin", "arm64", 14, True),
        ("linux", "x86_64", 15, False),
    ],
)
def test_install_takes_only_a_python_for_which_the_pins_have_wheels(tmp_path, system, machine, minor, is_taken):
    """Each Python on the PATH poses as that one. Choosing it leads to `false`, which can create no environment."""
    pose = f"import platform, sys; platform.machine = lambda: '{machine}'; sys.platform = '{system}'"
    pose += f"; sys.version_info = (3, {minor}); sys.executable = 'false'"
    for name in ("python", "python3", *(f"python3.{number}" for number in range(11, 15))):
        (tmp_path / name).write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "{pose}; $3"\n')
        (tmp_path / name).chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "WELLWORN_INSTALL_LOCKED": "1"}
    done = subprocess.run(
        [checkout(tmp_path / "checkout") / "scripts/install"], env=env, capture_output=True, text=True
    )
    assert ("Installing" in done.stderr, "needs Python" in done.stderr) == (is_taken, not is_taken)


def test_without_a_new_enough_python_run_says_what_to_install(tmp_path):
    process = start(checkout(tmp_path) / "scripts/run", python="false")
    assert "needs Python 3.11" in process.communicate()[1]
    assert process.returncode == 1
