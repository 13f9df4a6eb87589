import pytest

from tests.support.patterns_to_propose import proved
from tests.support.repos import Repo
from wellworn.gates.measures import NOVELTY
from wellworn.usecases.measures.gates import Gates


def recipe(title, made, edited=()):
    pattern = proved(title, [*made, *edited])
    return pattern.but(steps=tuple(step.but(action="add") if step.path in made else step for step in pattern.steps))


EXPORTER = recipe("Add an exporter", ["app/exporters/<name>.py"], ["app/registry.py"])
MIGRATION = recipe("Add a migration", ["db/mysql/<name>.sql", "db/sqlite/<name>.sql"])
FILES = "Save it in `app/exporters/`.\n\n### Lists\n\nThen see `app/registry.py`.\n"
HOW_TO = f"## Adding new formats to exporter lists\n\n{FILES}"
BESIDE = "# Creating an exporter\n\n1. Make a file here.\n2. List it in `app/registry.py`.\n"
CHECKLIST = "<!--\n## New service\n* [ ] app/exporters/NAME.py\n* [ ] app/registry.py\n-->\n"


@pytest.fixture
def novelty(workspace_at, tmp_path):
    def measure(pattern, files):
        gates = Gates(workspace_at(Repo(tmp_path / "app", files).path)).of(pattern)
        return next(gate for gate in gates if gate.name == NOVELTY)

    return measure


@pytest.mark.parametrize(
    ("pattern", "files", "place"),
    [
        (EXPORTER, {"app/exporters/README.md": BESIDE}, "app/exporters/README.md, line 1"),
        (EXPORTER, {".github/PULL_REQUEST_TEMPLATE.md": CHECKLIST}, ".github/PULL_REQUEST_TEMPLATE.md, line 2"),
        (EXPORTER, {"README.md": f"# App\n\n{HOW_TO}"}, "README.md, line 3"),
        (EXPORTER, {"doc/x.md": HOW_TO, "README.md": "See [this](./doc/x.md#lists)."}, "doc/x.md, line 1"),
        (EXPORTER, {"doc/x.md": HOW_TO, "CONTRIBUTING.md": "https://h.test/a/b/blob/main/doc/x.md"}, "doc/x.md"),
        (EXPORTER, {"doc/ExporterNotes.md": f"You can write an exporter.\n\n## Place\n\n{FILES}"}, "ExporterNotes.md"),
        (MIGRATION, {"AGENTS.md": "# A\n- Migrations are in `db/{mysql,sqlite}/`. Add one to both.\n"}, "line 2"),
        (MIGRATION, {"AGENTS.md": "# A\n- Add migrations for all drivers, and update `ALL.sql`.\n"}, "line 2"),
    ],
)
def test_a_recipe_is_given_by_a_readme_a_checklist_a_page_or_one_item(novelty, pattern, files, place):
    gate = novelty(pattern, files)
    assert (gate.passed, place in gate.figure) == (False, True)


@pytest.mark.parametrize(
    ("pattern", "files"),
    [
        (EXPORTER, {"examples/README.md": BESIDE}),
        (EXPORTER, {"app/exporters/README.md": "# Creating an exporter\n\nKeep it small.\n"}),
        (EXPORTER, {"doc/x.md": HOW_TO}),
        (
            EXPORTER,
            {"doc/exporters.md": "# Writing an exporter\n\n- Subclass.\n- Run `app new exporter`.\n- Use it.\n"},
        ),
        (EXPORTER, {"CHANGELOG.md": HOW_TO, "README.md": "See CHANGELOG.md."}),
        (MIGRATION, {"AGENTS.md": "- Migrations are in `db/{mysql,sqlite}/`.\n"}),
        (MIGRATION, {"AGENTS.md": "- Add a migration when you change `models.py`.\n"}),
    ],
)
def test_a_mention_or_a_manual_for_users_does_not_give_it(novelty, pattern, files):
    assert novelty(pattern, files).passed
