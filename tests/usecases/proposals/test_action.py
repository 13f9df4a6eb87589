"""Runs the Action's own shell steps, with the real command and real git, against the fake GitHub on loopback."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import yaml

from tests.support.checked_project import CHANGESET, FILES, SKILL
from tests.support.entire import Entire
from tests.support.github import Access, FakeGitHub
from tests.support.github_serving import on_loopback
from tests.support.needs import need
from tests.support.repos import FORMATS, exporters_repo
from wellworn.sources.git import Git

ROOT = Path(__file__).parents[3]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
TOKEN = "token-of-the-workflow"
OF_THE_PULL = {
    "base": "github.event.pull_request.base.ref",
    "head": "github.event.pull_request.head.sha",
    "title": "github.event.pull_request.title",
    "labels": "join(github.event.pull_request.labels.*.name, ',')",
}
PYTHON = """#!/bin/sh
case ":$LD_LIBRARY_PATH:" in *":{tool}/lib:"*) ;; *) echo "libpython3.11.so.1.0: not found" >&2; exit 127 ;; esac
[ "$3" = venv ] || exec "{real}" "$@"
mkdir -p "$4/bin"
printf '#!/bin/sh\\nexec "%s" -c pass\\n' "$0" > "$4/bin/pip"
printf '#!/bin/sh\\nexec "%s" -m wellworn "$@"\\n' "$0" > "$4/bin/wellworn"
chmod +x "$4"/bin/*
"""


class Runner:
    """A fresh machine for each run. It is self-hosted, and the Action's installation leads to this environment."""

    def __init__(self, github, hosted, folder):
        self.github, self.hosted, self.folder = github, hosted, folder
        self.default_branch = "trunk"
        self.cached = None

    def run(self, *clone_options, dry_run="false", mode="propose", pull=None):
        temp = Path(tempfile.mkdtemp(dir=self.folder))
        python = temp / "tool/bin/python"
        python.parent.mkdir(parents=True)
        python.write_text(PYTHON.format(tool=temp / "tool", real=sys.executable))
        python.chmod(0o755)
        clone = temp / "checkout"
        subprocess.run(["git", "clone", "-q", *clone_options, f"file://{self.hosted.path}", clone], check=True)
        # As actions/checkout leaves it.
        subprocess.run(["git", "-C", clone, "remote", "set-head", "origin", "--delete"], check=True)
        for setting in (
            ("remote.origin.url", self.hosted.url),
            (f"http.{self.github.site}/.extraheader", f"AUTHORIZATION: bearer {TOKEN}"),
        ):
            subprocess.run(["git", "-C", clone, "config", *setting], check=True)
        context = {"inputs.token": TOKEN, "inputs.dry-run": dry_run, "steps.python.outputs.python-path": str(python)}
        context["github.event.repository.default_branch"] = self.default_branch
        context |= {"inputs.mode": mode, **dict.fromkeys(OF_THE_PULL.values(), "")}
        context |= {OF_THE_PULL[name]: value for name, value in (pull or {}).items()}
        env = {name: value for name, value in os.environ.items() if name != "WELLWORN_DATABASE_URL"}
        env |= {"RUNNER_TEMP": str(temp), "GITHUB_ACTION_PATH": str(ROOT), "GITHUB_API_URL": self.github.url}
        env |= {"GITHUB_OUTPUT": str(temp / "output"), "GITHUB_STEP_SUMMARY": str(temp / "summary")}
        if self.cached:  # As actions/cache restores it.
            shutil.copytree(self.cached, temp / "wellworn-store")
        self.temp = temp
        for step in ACTION["runs"]["steps"]:
            if "run" in step and step.get("if") in (None, f"inputs.mode {'==' if mode == 'check' else '!='} 'check'"):
                given = {
                    name: context[value.strip("${} ")] if "$" in value else value for name, value in step["env"].items()
                }
                argv = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
                done = subprocess.run(argv, cwd=clone, env=env | given, capture_output=True, text=True)
                if done.returncode:
                    break
        if (temp / "output").exists() and "tips=" in (temp / "output").read_text():
            self.cached = temp / "wellworn-store"
        return done


@pytest.fixture
def runner(tmp_path):
    with on_loopback(FakeGitHub(tmp_path / "github")) as github:
        github.tokens = {TOKEN: Access("github-actions[bot]")}
        hosted = github.add_repository("acme/app", exporters_repo(tmp_path / "app").path)
        hosted.push("trunk", {".github/wellworn.yml": "proposals:\n  interval_days: 0\n"})
        yield Runner(github, hosted, tmp_path)


def test_it_proposes_a_draft_and_keeps_its_rejection_with_no_stored_state(runner):
    hosted = runner.hosted
    done = runner.run()
    assert done.returncode == 0, done.stdout
    [pull] = hosted.pulls.values()
    assert (pull.draft, pull.author, pull.labels) == (True, "github-actions[bot]", ["automated", "learned-pattern"])
    assert f"url={hosted.url}/pull/1\n" in (runner.temp / "output").read_text()
    assert f"{hosted.url}/pull/1" in (runner.temp / "summary").read_text()
    assert TOKEN not in done.stdout

    hosted.close(1)
    for name in FORMATS[6:]:
        registry = hosted.read("app/registry.py") + f'EXPORTERS["{name}"] = "app.exporters.{name}"\n'
        files = {f"app/exporters/{name}.py": "from app.base import Exporter\n", "app/registry.py": registry}
        hosted.push("trunk", {**files, "docs/formats.md": name}, f"Add {name} exporter", by=f"dev-{name}")
    done = runner.run()
    assert "no pattern is ready" in done.stdout
    assert (done.returncode, list(hosted.pulls), list(hosted.branches())) == (0, [1], ["trunk"])


def test_it_learns_from_checkpoints_and_reads_each_once(runner, tmp_path):
    entire = Entire(runner.hosted.path, tmp_path)
    entire.save(entire.session("s1").add_exporter("csv"))
    entire.save(entire.session("s2").add_exporter("xml"), own_ref=True)
    entire.save(b"Not a transcript", session_id="s3")
    first = runner.run(dry_run="true")
    assert ("and 2 tasks from agents" in first.stdout, "Not read: 1 transcript" in first.stdout) == (True, True)

    entire.save(entire.session("s4").add_exporter("ini"))
    second = runner.run(dry_run="true")
    assert ("and 3 tasks from agents" in second.stdout, "Not read" in second.stdout) == (True, False)


def test_checkpoints_become_a_proposal_of_lessons_whose_rejection_outlasts_the_cached_store(runner, tmp_path):
    hosted = runner.hosted
    Entire(hosted.path, tmp_path).save_a_lesson()
    for _ in range(2):  # The history has a recipe too.
        runner.run()
        hosted.close(max(hosted.pulls))
    (pull,) = (pull for pull in hosted.pulls.values() if "python3" in pull.title)
    assert "command not found: python" in hosted.git("show", "--format=", pull.sha)
    assert ("no pattern is ready" in runner.run().stdout, len(hosted.pulls)) == (True, 2)


def test_a_store_that_may_hold_a_skill_repositorys_entries_is_not_cached(runner, tmp_path):
    entire = Entire(runner.hosted.path, tmp_path)
    entire.save(entire.session("s1").add_exporter("csv"))
    runner.hosted.push("trunk", {".github/wellworn.yml": "proposals:\n  skill_repository: acme/skills\n"})
    runner.run(dry_run="true")
    assert runner.cached is None


def test_its_commit_is_signed_and_signed_off_by_the_tokens_owner(runner):
    runner.hosted.push("trunk", {".github/wellworn.yml": "proposals:\n  sign_off: true\n"})
    runner.hosted.require_signatures()
    done = runner.run()
    assert done.returncode == 0, done.stdout
    fields = runner.hosted.git("log", "-1", "--format=%an <%ae>%n%B", runner.hosted.pulls[1].sha)
    author, _, message = fields.partition("\n")
    assert (author.split()[0], f"Signed-off-by: {author}\n" in message) == ("github-actions[bot]", True)


@pytest.mark.parametrize("told", ["develop", ""])
def test_a_branch_called_main_is_not_taken_for_the_default(runner, told):
    runner.hosted.push("main", {"old.txt": "x"})
    runner.hosted.push("develop", {"new.txt": "x"})
    runner.hosted.change_default_branch("develop")
    runner.default_branch = told
    done = runner.run(dry_run="true")
    assert "as a draft into develop" in done.stdout
    assert Git.open(runner.temp / "checkout").default_branch() == "develop"


def test_it_says_when_actions_may_not_open_pull_requests(runner):
    runner.hosted.actions_may_open_pulls = False
    done = runner.run()
    assert done.returncode == 2
    assert re.search("^::error.*Allow GitHub Actions to create and approve pull requests", done.stdout, re.MULTILINE)
    assert list(runner.hosted.branches()) == ["trunk"]


@pytest.mark.parametrize(
    ("options", "dry_run", "cause"),
    [(["--depth=1"], "false", "fetch-depth: 0"), (["-b", "wip"], "false", "default branch"), ([], "yes", "dry-run")],
)
def test_it_stops_before_installing_when_it_is_set_up_wrongly(runner, options, dry_run, cause):
    runner.hosted.push("wip", {"x": "y"})
    done = runner.run(*options, dry_run=dry_run)
    assert (done.returncode, runner.github.requests) == (2, [])
    assert re.search(f"^::error.*{cause}", done.stdout)


def forgetful_pull(hosted, **fields):
    """Into a branch whose entries the default branch lacks. It deletes them, too."""
    hosted.push("release", FILES)
    hosted.git("branch", "work", "release")
    hosted.push("work", {"src/a.js": "1\n", SKILL: "Nothing is needed.\n"}, "Work")
    hosted.push("release", {"api/memo.proto": "Somebody else's\n"})
    return {"base": "release", "head": hosted.git("rev-parse", "work").strip(), **fields}


@pytest.mark.parametrize("depth", [["--depth=1"], []])
def test_check_mode_annotates_by_the_base_branchs_entries_and_the_title(runner, depth):
    pull = forgetful_pull(runner.hosted, title='fix: "$(touch ran)" `touch ran` --json\n::error::x', labels="bug")
    done = runner.run(*depth, "-b", "work", mode="check", pull=pull)
    annotation, closing = done.stdout.splitlines()
    assert (done.returncode, done.stderr) == (1, "")
    assert annotation.startswith("::warning file=src/a.js,")
    assert closing.startswith("1 warning.")
    assert "    warning: src/a.js changed" in (runner.temp / "summary").read_text()
    assert not (runner.temp / "checkout/ran").exists()


@pytest.mark.parametrize("fields", [{"title": "docs: x"}, {"labels": f"good first issue,wellworn-skip:{CHANGESET.id}"}])
def test_check_mode_passes_for_another_title_or_a_label(runner, fields):
    done = runner.run("--depth=1", mode="check", pull=forgetful_pull(runner.hosted, title="fix: x") | fields)
    assert done.returncode == 0, done.stdout
    assert re.fullmatch(r"::notice title=wellworn::.*Nothing (else )?is missing.*\n", done.stdout)


@pytest.mark.parametrize(("mode", "cause"), [("check", "needs a pull request"), ("chek", "propose or check")])
def test_wrong_mode_or_event_is_named(runner, mode, cause):
    done = runner.run(mode=mode)
    assert (done.returncode, cause in done.stdout) == (2, True)


def test_actionlint_accepts_the_action_its_steps_and_the_manuals_workflow(tmp_path):
    actionlint = need(shutil.which("actionlint"), "actionlint")
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    shutil.copy(ROOT / "action.yml", tmp_path)
    workflows = tmp_path / ".github/workflows"
    workflows.mkdir(parents=True)
    for page in ("action", "check"):
        example = re.search(r"```yaml\n(name:.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.DOTALL)[1]
        (workflows / f"{page}.yml").write_text(re.sub(r"uses: \S+/wellworn@\S+", "uses: ./", example))
    # actionlint reads only an action's inputs and outputs, so its steps are given to it as a workflow's.
    called = {"workflow_call": {"inputs": {name: {"type": "string"} for name in ACTION["inputs"]}}}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    (workflows / "steps.yml").write_text(yaml.safe_dump({"on": called, "jobs": {"steps": job}}))
    done = subprocess.run([actionlint], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
