"""Recipes from real repositories whose titles have nothing in common."""

import pytest

from scripts.poison_benchmark.trials import TOPICS
from tests.support.repos import FORMATS, Repo, exporters_repo
from wellworn.entries.parse import parse
from wellworn.usecases.patterns.detect import detect

TITLES = [f"feat: {title}" for title in TOPICS.values()]
LOCALES = [f"locales/{code}.json" for code in ("en", "de", "fr", "es", "it")]


def fields(names):
    return (
        "type Settings struct {\n\tID int\n\tOwner int\n" + "".join(f"\t{name} {name}Kind\n" for name in names) + "}\n"
    )


@pytest.fixture
def project(tmp_path):
    return Repo(tmp_path / "p", {"app/settings.go": fields([]), "docs/index.html": "", **dict.fromkeys(LOCALES, "")})


def add_backends(project, also=lambda number: {}):
    """Each adds two fields of its own, so that no line is proved."""
    own = []
    for number, name in enumerate(FORMATS[:8]):
        own += [name.capitalize() + letter * (number + 1) for letter in "xy"]
        files = {f"app/backends/{name}.go": f"package {name}\n", "app/settings.go": fields(own)}
        files |= dict.fromkeys(LOCALES, "x" * (number + 1))
        project.commit(TITLES[number], files | also(number), author=f"dev-{number % 3}")
        project.commit(f"Tidy {name * 2}", {f"notes/{name}/a.txt": "x"})


def recipe_in(project, workspace_at):
    (recipe,) = [one for one in detect(workspace_at(project.path)).patterns if not one.is_convention]
    return recipe


def test_a_recipe_is_found_by_what_it_creates_with_its_set_as_one_step(project, workspace_at):
    add_backends(project)
    recipe, commit = recipe_in(project, workspace_at), project.git("rev-parse", "HEAD^")
    assert recipe.markdown.split("\n")[1:-2] == [
        "### Add a backend",
        "",
        "When: asked to add a backend.",
        "",
        f"Model it on `app/backends/latex.go` (`git show {commit[:10]}` is that whole change).",
        "",
        "1. Create `app/backends/<name>.go`.",
        "2. Register it in `app/settings.go`, inside `Settings`.",
        "3. Edit every one of `locales/*.json`.",
        "",
        "Checked when: a change adds `app/backends/<name>.go`.",
    ]
    assert [step.digest for step in parse(recipe.markdown)] == [step.digest for step in recipe.steps]
    assert (recipe.aside, recipe.example.commit) == (None, commit)


@pytest.mark.parametrize(("names_them", "step"), [(True, "Register it in `jsr.json`."), (False, "Edit `jsr.json`.")])
def test_an_edit_to_a_file_that_names_each_such_thing_today_registers_it(project, workspace_at, names_them, step):
    def listed(number):
        return "\n".join(FORMATS[: number + 1]) if names_them else "x" * number

    add_backends(project, lambda number: {"jsr.json": listed(number)} if number > 2 else {})
    assert step in recipe_in(project, workspace_at).markdown


def test_a_locale_of_two_letters_is_open_in_the_lines_that_name_it(project, workspace_at):
    index = ""
    for number, code in enumerate(("ka", "uz", "hy", "tk", "el", "hr", "ro", "kn")):
        index += f'export {{ default as {code} }} from "./{code}.js";\n'
        files = {f"src/locales/{code}.ts": "", "src/locales/index.ts": index}
        project.commit(TITLES[number], files, author=f"dev-{number % 3}")
        project.commit(f"Tidy {code * 3}", {f"notes/{code * 2}/a.txt": "x"})
    assert 'write `export { default as <locale> } from "./<locale>.js";`' in recipe_in(project, workspace_at).markdown


def test_what_only_some_cases_did_is_mentioned_and_is_no_step(project, workspace_at):
    add_backends(project, lambda number: {"docs/backends.md": f"{number}\n"} if number % 2 else {})
    recipe = recipe_in(project, workspace_at)
    assert "\nOften also: `docs/backends.md`.\n" in recipe.markdown
    assert "docs/backends.md" not in [step.path for step in (*recipe.steps, *parse(recipe.markdown))]


def test_what_the_newest_cases_all_do_is_a_step_and_what_they_have_dropped_is_none(project, workspace_at):
    add_backends(project, lambda number: {"docs/backends.md" if number > 2 else "docs/index.html": f"{number}\n"})
    paths = [step.path for step in recipe_in(project, workspace_at).steps]
    assert "docs/backends.md" in paths
    assert "docs/index.html" not in paths


def test_only_the_file_is_named_when_every_change_also_did_something_else(project, workspace_at):
    add_backends(project, lambda number: {f"own.{FORMATS[-number]}": "x"})
    recipe = recipe_in(project, workspace_at)
    assert "\nModel it on `app/backends/latex.go`.\n" in recipe.markdown
    assert recipe.example.commit is None


def test_the_example_is_no_part_of_the_hash(tmp_path, workspace_at):
    project = exporters_repo(tmp_path / "p", count=8)
    before = recipe_in(project, workspace_at)
    project.commit("Add orc exporter", project.exporter_files("orc"))
    after = recipe_in(project, workspace_at)
    assert after.example != before.example
    assert (after.id, after.content_hash) == (before.id, before.content_hash)


@pytest.mark.parametrize(("author", "patterns"), [("dev-1", 1), ("releasebot", 0), ("ship-it[bot]", 0)])
def test_a_persons_release_is_set_aside_and_a_bots_is_no_pattern(tmp_path, workspace_at, author, patterns):
    project = Repo(tmp_path / "p", {"app/version.py": "", "docs/conf.py": ""})
    for minor in range(8):
        files = dict.fromkeys(("app/version.py", "docs/conf.py"), f'version = "1.{minor}.0"\n')
        project.commit(f"Release 1.{minor}.0", files, author=author)
    assert ["chore" in one.aside for one in detect(workspace_at(project.path)).patterns] == [True] * patterns


@pytest.mark.parametrize(
    "title", ["Merged PR 12: Add {} exporter", "SHOP-7: feat(export): add {} exporter", "Add {} exporter [skip ci]"]
)
def test_what_wraps_a_title_is_no_part_of_the_name(tmp_path, workspace_at, title):
    project = exporters_repo(tmp_path / "p", count=0)
    for number, name in enumerate(FORMATS[:6]):
        project.commit(title.replace("12", f"1{number}").format(name), project.exporter_files(name))
    assert recipe_in(project, workspace_at).title == "Add an exporter"


def test_an_excluded_file_is_never_the_example(tmp_path, workspace_at):
    project = exporters_repo(tmp_path / "p", 8, {".github/wellworn.yml": "mining: {exclude: [app/exporters/latex.py]}"})
    assert recipe_in(project, workspace_at).example.files[0] == "app/exporters/html.py"


def test_a_migration_for_any_database_calls_for_the_others_and_not_for_its_feature(project, workspace_at):
    for number, name in enumerate(FORMATS):
        files = {f"db/migrations/{engine}/{number}_{name}.sql": "--\n" for engine in ("lite", "my", "pg")}
        project.commit(TITLES[number], files | ({"app/settings.go": name} if number % 5 else {}))
        project.commit(f"Tidy {name * 2}", {f"notes/{name}/a.txt": "x"})
    recipe, paths = (
        recipe_in(project, workspace_at),
        {f"db/migrations/{one}/<name>.sql" for one in ("lite", "my", "pg")},
    )
    assert {step.path for step in recipe.steps} == {when.path for when in recipe.checked.whens} == paths
