import pytest

from tests.support.patterns_to_propose import proved
from wellworn.gates.guides import calling_generated, find_guide
from wellworn.gates.passages import Passage
from wellworn.sources.guides import is_guide

EDITS = proved("Add an exporter", ["app/exporters/<name>.py", "app/registry.py", "docs/formats.md", "app/cli.py"])
RECIPE = EDITS.but(steps=(EDITS.steps[0].but(action="add"), *EDITS.steps[1:]))
REST = "`app/registry.py` and `docs/formats.md`"


def line_in(text):
    guide = find_guide(RECIPE, [Passage("CONTRIBUTING.md", 1, f"# Contributing\n\n{text}\n")])
    return guide and guide.passage.line


@pytest.mark.parametrize(
    "text",
    [
        f"## New exporters\n\n`app/exporters/FORMAT_NAME.py`, {REST}.",
        f"## Formats\n\nTo add an exporter, put it in `app/exporters/`. Then see {REST}.",
        f"## Output\n\nCreate `exporters/my_format.py`, and edit {REST}.",
        f"## Writing an exporter\n\n### First\n\nCopy app/exporters/csv.py.\n\n### Then\n\nEdit {REST}.",
        f"- <details><summary><b>New Exporters</b></summary>\n\n  `app/exporters/{{name}}.py`, {REST}",
        "Adding an exporter\n~~~~~~~~~~~~~~~~~~\n\nSee ``app/exporters``, ``registry.py`` and ``formats.md``.",
        "## Commands\n\n```sh\nbundle exec rake 'new_exporter[Name]'\n```",
        "## Commands\n\nRun `tool exporter generate NAME`.",
        "## New exporters\n\n`app/exporters/<name>.py` and `app/{registry,cli}.py`.",
        "## New format status\n* [ ] app/exporters/--name.py\n* [ ] app/registry.py\n* [ ] docs/formats.md",
        "## Adding an exporter\n\n- Subclass `Exporter`.\n- List it with the others.\n- Describe it.",
    ],
)
def test_a_section_gives_the_recipe_however_it_spells_it(text):
    assert line_in(text) == 3


@pytest.mark.parametrize(
    "text",
    [
        "## Adding an exporter\n\nExporters are in `app/exporters/`.",
        f"## Layout\n\n- `app/exporters/`: the exporters\n- {REST}: their lists",
        f"## Removing an exporter\n\nDelete `app/exporters/<name>.py`, and edit {REST}.",
        f"## Adding an exporter option\n\nEdit `app/exporters/<name>.py`, {REST}.",
        f"## Adding an exporter\n\nCreate `app/exporters/<name>.py`.\n\n## Releases\n\nRead {REST}.",
        "## Commands\n\nRun `make new-importer`, `make exporters` or `git checkout -b add-exporter`.",
        "## Usage\n\n```python\nwriter = create_exporter(name)\n```",
        RECIPE.markdown,
    ],
)
def test_a_mention_an_overview_or_another_task_does_not(text):
    assert line_in(text) is None


def test_a_guide_that_names_no_file_is_not_said_to_name_none():
    text = "## Adding an exporter\n\n- Subclass `Exporter`.\n- List it with the others.\n- Describe it."
    assert find_guide(RECIPE, [Passage("CONTRIBUTING.md", 1, text)]).figure == "it lists steps under such a heading"


@pytest.mark.parametrize(("path", "gives"), [("docs/adding_formats.md", True), ("CONTRIBUTING.md", False)])
def test_a_how_to_page_is_read_whole_whatever_it_calls_the_thing(path, gives):
    intro = "Read on. " * 500
    text = f"## Adding formats\n\n{intro}\n\n## Code\n\nCreate `app/exporters/<name>.py`.\n\n## Lists\n\n{REST}"
    assert bool(find_guide(RECIPE, [Passage(path, 1, text)])) == gives


def test_guides_are_known_by_their_paths():
    guides = ["AGENTS.md", ".github/contributing.rst", "HACKING", "docs/development/x.md", "docs/contributing-code.mdx"]
    others = ["README.md", "docs/devices.md", "app/development.py", "vendor/lib/CONTRIBUTING.md"]
    assert list(filter(is_guide, guides + others)) == guides


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("Run `./gradlew generateRegistry` to update `registry.py`.", "app/registry.py"),
        ("`docs/formats.md` is automatically generated.", "docs/formats.md"),
        ("The site generator reads `docs/formats.md`.", None),
        ("The script regenerates the files under `app/exporters/`.", "app/exporters/<name>.py"),
        ("`app/exporters/*.py` are auto-generated.", "app/exporters/<name>.py"),
        ("After you change `app/exporters/`, regenerate the manual.", None),
        ("Regenerate the manual from `app/exporters/`.", None),
        ("This also regenerates `app/exporters/all.py`.", None),
    ],
)
def test_a_file_that_a_guide_calls_generated_is_not_to_be_edited(text, path):
    said = calling_generated(RECIPE, [Passage("CONTRIBUTING.md", 1, text)])
    assert (said and said[1]) == path


def test_a_folders_readme_and_a_books_how_to_are_guides():
    paths = ["backend/s3/README.md", "book/src/guides/adding_languages.md", "README.md"]
    assert [is_guide(path) for path in paths] == [True, True, False]
