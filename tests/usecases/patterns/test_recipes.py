"""Recipes from real repositories whose titles have nothing in common."""

import json

import pytest

from scripts.poison_benchmark.trials import TOPICS
from tests.support.repos import FORMATS, Repo, exporters_repo
from wellworn.entries.duties import needs_in
from wellworn.entries.parse import parse
from wellworn.recall.placeholders import fill
from wellworn.skills.entry import unwrap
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


def add_each(project, files_of, title=lambda number, name: TITLES[number], count=8):
    for number, name in enumerate(FORMATS[:count]):
        project.commit(title(number, name), files_of(number, name), author=f"dev-{number % 3}")
        project.commit(f"Tidy {name * 2}", {f"notes/{name}/a.txt": "x"})


def read_back(recipe):
    """Its text, once it is sure that `parse` and `check` find the steps in it."""
    assert [step.digest for step in parse(recipe.markdown)] == [step.digest for step in recipe.steps]
    files = [step for step in recipe.steps if step.kind == "file"]
    needs = [(need.path, need.usually, need.generated) for need in needs_in(unwrap(recipe.markdown))]
    assert needs == [(step.path, step.usually, step.generated) for step in files]
    return recipe.markdown


def test_the_whole_schema_beside_the_migrations_is_mentioned(project, workspace_at):
    def files(number, name):
        own = {f"db/migrations/{engine}/v1/{number}_{name}.sql": "--\n" for engine in ("lite", "my", "pg")}
        return own | ({"db/migrations/LATEST.sql": name, "docs/schema.md": name} if number % 2 else {})

    add_each(project, files, count=12)
    assert "\nOften also: `db/migrations/LATEST.sql`.\n" in recipe_in(project, workspace_at).markdown


def test_a_submodule_is_not_a_file_to_create(project, workspace_at):
    for number, name in enumerate(FORMATS[:8]):
        (project.path / "grammars" / name).mkdir(parents=True)
        project.git("update-index", "--add", "--cacheinfo", f"160000,{'a' * 39}{number},grammars/{name}")
        files = {".gitmodules": project.read(".gitmodules") + f"# {name}\n", f"samples/{name}.txt": name}
        project.commit(f"Add {name} grammar", files, author=f"dev-{number % 3}")
    recipe = recipe_in(project, workspace_at)
    assert "Add `grammars/<name>` as a git submodule." in read_back(recipe)
    assert "submodule" in recipe.aside


def test_a_list_is_named_with_its_keys_and_a_page_lists_the_thing(project, workspace_at):
    def files(number):
        names = {name: [f"{name}{'x' * number}"] for name in FORMATS[: number + 1]}
        keys = {"name": "app", "scripts": {"a": "b"}, "exports": names, "types": {"*": names}}
        page = "".join(f"{'#' * (at + 1)} {name.upper()} is {name * at}\n" for at, name in enumerate(names))
        return {"package.json": json.dumps(keys), "README.md": page}

    add_backends(project, files)
    text = read_back(recipe_in(project, workspace_at))
    assert "Register it in `package.json`, inside `exports` and `types`." in text
    assert "List it in `README.md`." in text


def test_a_place_that_some_cases_left_alone_is_not_stated_as_a_must(project, workspace_at):
    def store(number):
        own = [name.capitalize() + "x" * at for at, name in enumerate(FORMATS[: number + 1])]
        saved = [name for at, name in enumerate(own) if at not in (3, 5)]
        return {"app/store.go": fields(own) + fields(saved).replace("Settings", "Saved")}

    project.commit("Store", store(-1))
    add_backends(project, store)
    text = read_back(recipe_in(project, workspace_at))
    assert "`app/store.go`, inside `Settings`, and in most cases inside `Saved`." in text


@pytest.mark.parametrize(
    ("also_by_hand", "step"),
    [
        (False, "Run `npm run docs:update` to regenerate the marked part of `README.md`. Never edit it by hand."),
        (True, "Update `README.md`, partly with `npm run docs:update`."),
    ],
)
def test_a_page_is_regenerated_if_the_cases_changed_only_its_marked_part(project, workspace_at, also_by_hand, step):
    def page(number):
        return {
            "README.md": f"# App\n\nIt has {number * also_by_hand} ways.\n\n<!-- Run: `npm run docs:update` -->\n"
            f"<!-- begin auto-generated list -->\n{'x' * number}\n<!-- end auto-generated list -->\n"
        }

    project.commit("Describe", {"package.json": json.dumps({"scripts": {"docs:update": "lister"}}), **page(9)})
    add_backends(project, page)
    assert step in recipe_in(project, workspace_at).markdown
    assert also_by_hand or read_back(recipe_in(project, workspace_at))


def test_commands_that_one_task_runs_are_that_task(project, workspace_at):
    tasks = "".join(f'[tasks."render:{one}"]\nrun = "app {one} > out/{one}.txt"\n' for one in ("help", "man"))
    project.commit("Render", {"mise.toml": tasks + '[tasks.render]\ndepends = ["render:*"]\n'})
    add_backends(project, lambda number: dict.fromkeys(("out/help.txt", "out/man.txt"), "x" * number))
    step = "Run `mise run render` to regenerate `out/help.txt` and `out/man.txt`."
    assert step in read_back(recipe_in(project, workspace_at))


def test_an_edit_that_says_neither_when_nor_what_is_only_mentioned(project, workspace_at):
    project.commit("Begin", {"app/editor.go": ""})

    def files(number, name):
        return project.exporter_files(name) | ({} if number in (1, 4, 9) else {"app/editor.go": "x" * (number + 1)})

    add_each(project, files, lambda number, name: f"Add {name} exporter", count=12)
    assert "\nOften also: `app/editor.go`.\n" in read_back(recipe_in(project, workspace_at))


def test_a_file_that_every_case_has_edited_since_it_was_made_is_a_step(project, workspace_at):
    def files(number, name):
        if number == 5:
            project.commit("Classify what is there", {"app/effects.go": ""})
        effects = {"app/effects.go": "\n".join(FORMATS[: number + 1])} if number >= 5 else {}
        return project.exporter_files(name) | effects

    add_each(project, files, lambda number, name: f"Add {name} exporter")
    recipe = recipe_in(project, workspace_at)
    assert "Register it in `app/effects.go`." in read_back(recipe)
    assert recipe.checked


def test_the_code_is_the_model_and_not_what_goes_with_it(project, workspace_at):
    def files(number, name):
        own = {f"app/themes/{name}.js": name, "app/themes.js": " ".join(FORMATS[: number + 1])}
        return own | ({f"app/themes/{name}.css.js": name} if number != 2 else {})

    add_each(project, files, count=9)
    recipe = recipe_in(project, workspace_at)
    assert (recipe.example.files[0], recipe.steps[0].path) == ("app/themes/json.js", "app/themes/<name>.js")


def test_a_commit_that_edits_a_file_that_is_gone_is_no_example(project, workspace_at):
    project.commit("Begin", {"app/old.go": ""})
    add_backends(project, lambda number: {"app/old.go": "x" * number} if number > 4 else {})
    project.commit("Do without it", {"app/old.go": None})
    assert recipe_in(project, workspace_at).example.files[0] == "app/backends/parquet.go"


def test_a_thing_is_called_what_its_titles_and_its_list_call_it(project, workspace_at):
    def files(number, name):
        listed = "\n".join(FORMATS[: number + 1])
        return {f"runtime/queries/{name}/colours.scm": name, "languages.toml": listed, "book/support.md": listed}

    add_each(project, files, lambda number, name: f"Add {name} language")
    assert recipe_in(project, workspace_at).title == "Add a language"


def test_a_new_locale_of_a_thing_is_not_a_new_thing(project, workspace_at):
    kinds, codes = ("bank", "job", "geo", "ssn"), "ka_GE uz_UZ hy_AM tk_TM el_GR hr_HR ro_RO kn_IN".split()
    project.commit("Begin", {f"tests/test_{kind}.py": "" for kind in kinds})

    def files(number, name):
        kind, code = kinds[number % 4], codes[number]
        own = {f"app/providers/{kind}/{code}/__init__.py": "class Provider(Base):\n    pass\n"}
        return own | {f"tests/test_{kind}.py": name, "docs/all.md": name}

    add_each(project, files, lambda number, name: f"Add {kinds[number % 4]} provider for {codes[number]}")
    assert recipe_in(project, workspace_at).title == "Add a locale to a provider"


@pytest.mark.parametrize(("authors", "is_proposed"), [(3, True), (1, False)])
def test_one_exception_among_few_cases_by_several_people_is_hedged(tmp_path, workspace_at, authors, is_proposed):
    project = exporters_repo(tmp_path / "p", count=0)
    for number, name in enumerate(FORMATS[:6]):
        test = {f"tests/test_{name}.py": name} if number != 1 else {}
        project.commit(f"Add {name} exporter", project.exporter_files(name) | test, author=f"dev-{number % authors}")
    recipe = recipe_in(project, workspace_at)
    assert (recipe.aside is None) == ("Usually, create `tests/test_<name>.py`." in recipe.markdown) == is_proposed


def test_what_a_translation_service_brings_is_no_recipe(project, workspace_at):
    def files(number, name):
        return {f"ui/locales/{name}.json": "{}", "ui/index.ts": " ".join(FORMATS[: number + 1]), "ui/menu.ts": name}

    add_each(project, files, lambda number, name: f"Weblate translation update (#{number + 1})")
    assert not detect(workspace_at(project.path)).patterns


@pytest.mark.parametrize(("page", "is_proposed"), [("docs/options.md", True), ("app/parser.go", False)])
def test_an_option_and_its_manual_are_a_recipe_though_nothing_is_created(project, workspace_at, page, is_proposed):
    project.commit("Start on options", {"app/options.go": "", page: ""})
    for number, name in enumerate(FORMATS):
        files = {path: project.read(path) + f"{name}{'x' * number}\n" for path in ("app/options.go", page)}
        project.commit(f"Add --{name} option", files, author=f"dev-{number % 3}")
        project.commit(f"Tidy {name * 2}", {f"notes/{name}/a.txt": "x"})
    newest = project.git("rev-parse", "HEAD^")
    project.commit("Allow spaces in the --csv option", {path: f"y\n{project.read(path)}" for path in files})
    found = [one for one in detect(workspace_at(project.path)).patterns if one.is_recipe and not one.aside]
    assert [one.example.commit for one in found] == [newest] * is_proposed
    steps = "1. Register it in `app/options.go`.\n2. Document it in `docs/options.md`.\n"
    assert [(one.title, steps in one.markdown) for one in found] == [("Add an option", True)] * is_proposed


PAIRS = list(zip(("max", "no", "only", "prefer", "require", "sort", "valid", "ban"), FORMATS, strict=False))


def camel(words):
    return words[0] + words[1].capitalize()


@pytest.mark.parametrize(
    ("in_path", "in_code", "placeholder"),
    [("-".join, camel, "camelName"), ("-".join, "_".join, "snake_name"), ("_".join, "_".join, "name")],
    ids=["camel", "snake", "the same"],
)
def test_a_line_says_how_it_spells_a_name_of_several_words(project, workspace_at, in_path, in_code, placeholder):
    lines = [f"export * as {in_code(words)} from './rules/{in_path(words)}.js';\n" for words in PAIRS]
    add_each(project, lambda n, _: {f"src/rules/{in_path(PAIRS[n])}.ts": "", "src/index.ts": "".join(lines[: n + 1])})
    text = read_back(recipe_in(project, workspace_at))
    assert f"write `export * as <{placeholder}> from './rules/<name>.js';`" in text
    assert f"write `{lines[0].strip()}`" in fill(text, {"name": in_path(PAIRS[0])}).text


def test_the_new_things_own_folder_is_filled_first(project, workspace_at):
    paths = [f"migrations/{engine}/<name>/{way}.sql" for engine in ("lite", "my", "pg") for way in ("up", "down")]
    add_each(project, lambda number, name: {path.replace("<name>", f"{number}_{name}"): "--\n" for path in paths})
    folders = [step.path.split("/")[1] for step in recipe_in(project, workspace_at).steps]
    assert folders[::2] == folders[1::2]
    assert len(set(folders)) == 3
