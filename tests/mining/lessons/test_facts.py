import pytest

from tests.support.lessons import DRAFTS, NO_LIB, NO_PYTHON, lesson, on, rewrite
from wellworn.entries.parse import parse
from wellworn.entries.render import written
from wellworn.mining.cited.files import Files
from wellworn.mining.lessons.asides import aside_of
from wellworn.mining.lessons.facts import Branch, with_facts
from wellworn.mining.triggers import always
from wellworn.model.case import Case, FileChange

LOG = "CHANGELOG.md"
KEEP_THE_LOG = lesson(f"Update {LOG}", always.COMMITTING, {"kind": "correction", "text": f"update {LOG}"})
RELEASES = "".join(f"## 1.{n}\n\n### Added\n\n- A thing\n\n### Fixed\n\n- A fault\n\n" for n in range(3))


def held_against(pattern, files, changed=()):
    contents = {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
    touched = [FileChange(path=path.lstrip("+"), action="add" if path[0] == "+" else "modify") for path in changed]
    changes = [Case(id=f"h{n}", task="A change", success=True, reward=1, files=[one]) for n, one in enumerate(touched)]
    return written(with_facts(pattern, Branch(Files(contents, lambda paths: contents), changes)), pattern.id)


def missing(program, launcher):
    step = rewrite(f"{program} …", f"{launcher} {program} …")
    return lesson(f"Run {program}", on(f"command not found: {program}", f"{program} …"), step, people=1)


@pytest.mark.parametrize(
    ("program", "launcher", "path", "text", "line"),
    [
        ("hk", "mise x --", "mise.toml", '[tools]\nhk = "latest"\n', 2),
        ("hk", "mise x --", ".mise.toml", '[tools]\r\n"aqua:acme/hk" = "1"\r\n', 2),
        ("hk", "mise x --", ".tool-versions", "node 24\nhk 1.2\n".encode("utf-16"), 2),
        ("biome", "bunx", "package.json", '{\n "devDependencies": {\n  "@biomejs/biome": "2"\n }\n}', 3),
        ("tsc", "npx", "package.json", '{"devDependencies": {"typescript": "5"}}', 1),
        ("pytest", "uv run", "pyproject.toml", '[dependency-groups]\ndev = ["ruff", "pytest>=8"]\n', 2),
        ("jest", "npx", "package.json", '{"scripts": {"jest": "jest"},\n"dependencies": {\n"jest": "29"}}', 3),
        ("mypy", "poetry run", "pyproject.toml", '[tool.poetry.group.dev.dependencies]\nmypy = "^1"\n', 2),
        ("rspec", "bundle exec", "Gemfile", "source 'x'\n  gem 'rspec', '~> 3'\n", 2),
    ],
)
def test_a_program_that_the_project_lists_is_not_one_machines_lack(program, launcher, path, text, line):
    found = held_against(missing(program, launcher), {path: text})
    assert [str(fact.cited) for fact in found.facts] == [f"{path}:{line}"]
    assert f"`{program}` is installed from `{path}`, and may not be on your PATH." in found.markdown
    assert aside_of(found, 1) is None


@pytest.mark.parametrize(
    ("pattern", "files"),
    [
        (missing("hk", "mise x --"), {"mise.toml": '[tools]\nhk-extras = "1"\n[tasks.lint]\nrun = "hk check"\n'}),
        (missing("hk", "mise x --"), {"package.json": '{"devDependencies": {"hk": "1"}}'}),
        (missing("pytest", "uv run"), {"pyproject.toml": '[tool.pytest.ini_options]\ndev = ["pytest-cov"]\n'}),
        (missing("jest", "npx"), {"package.json": '{"scripts": {"jest": "x"}, "jest": {}, "keywords": ["jest"]}'}),
        (missing("jest", "npx"), {"package.json": '{"devDependencies": {"@types/jest": "29"}}'}),
        (missing("jest", "npx"), {"package.json": '{"devDependencies": {"jest": '}),
        (missing("black", "uv run"), {"pyproject.toml": '# no flake8, black\n[dependency-groups]\nblack = ["x"]\n'}),
        (
            lesson("Fix it", always.WORKING, {"kind": "correction", "text": f"fix the date in {LOG}"}),
            {LOG: "# Unreleased"},
        ),
        (NO_PYTHON, {"mise.toml": '[tools]\npython = "3"\n'}),
        (NO_LIB, {"Cargo.toml": "[package]\n"}),
        (DRAFTS, {LOG: "## Unreleased\n"}),
    ],
)
def test_a_lesson_says_nothing_that_the_tree_does_not(pattern, files):
    assert held_against(pattern, files, ["a.py"] * 5) == pattern


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            f"# Changelog\n\n## [Unreleased]\n\n{RELEASES}",
            ["Add a line to its `Unreleased` section, under the heading that fits, such as `Added` or `Fixed`."],
        ),
        ("Changes\n=======\n\nUNRELEASED\n----------\n\n- A thing\n", ["Add a line to its `UNRELEASED` section."]),
        (f"# Changelog\n\n{RELEASES}## Unreleased\n", []),
        ("## Upcoming breaking changes\n\n## Unreleased (2.0)\n", ["Add a line to its `Unreleased` section."]),
        ("## Unreleased\n" + "### Contributors\n### Checksums\n" * 3, ["Add a line to its `Unreleased` section."]),
    ],
)
def test_a_wish_for_the_changelog_says_where_the_line_goes(text, said):
    assert [fact.text for fact in held_against(KEEP_THE_LOG, {LOG: text}).facts] == said


@pytest.mark.parametrize(
    ("changed", "step"),
    [
        ([LOG, "a.py", "b.py", "c.py"], f"- If users will notice the change, update {LOG}."),
        ([LOG, LOG, LOG, "c.py"], f"- Remember: update {LOG}."),
        ([LOG, LOG, LOG, f"+{LOG}", "a.py", "b.py", "c.py"], f"- Remember: update {LOG}."),
        (["a.py"], f"- Remember: update {LOG}."),
    ],
)
def test_it_is_asked_of_every_commit_unless_history_shows_otherwise(changed, step):
    found = held_against(KEEP_THE_LOG, {LOG: f"## Unreleased\n\n{RELEASES}"}, changed)
    assert step in found.markdown.splitlines()
    assert found.content_hash == KEEP_THE_LOG.content_hash
    assert [one.digest for one in parse(found.markdown)] == [KEEP_THE_LOG.steps[0].digest]
