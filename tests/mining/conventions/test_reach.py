"""How far a convention reaches, and what it says besides its paths."""

import pytest

from tests.support.made_up_histories import learn, said
from tests.support.repos import FORMATS as NAMES
from wellworn.entries.duties import duties_of
from wellworn.mining.conventions.pages import listed_among


def nav(*pages, key="nav"):
    return f"{key}:\n" + "".join(f"  - Page: {page}.md\n" for page in pages)


def asked_for(pattern):
    return {need.path for duty in duties_of("", "", pattern.markdown) for need in duty.needs}


def test_a_page_is_listed_under_each_key_that_lists_the_others():
    text = "site_name: Docs\n" + nav(*NAMES) + nav(*NAMES, key="plugins") + nav("csv", key="extra")
    (pattern,) = learn([f"+docs/{name}.md mkdocs.yml" for name in NAMES], lists={"mkdocs.yml": text})
    assert said([pattern])[0][1] == "1. Register it in `mkdocs.yml`, inside `nav` and `plugins`."
    assert asked_for(pattern) == {"mkdocs.yml"}


def test_a_folder_that_is_not_listed_today_is_left_out_though_no_change_has_added_to_it():
    pages = [f"{'guide/' * (number % 2)}{name}" for number, name in enumerate(NAMES)]
    changes = [" ".join(f"docs/snippets/part{n}.md" for n in range(3)), *(f"+docs/{page}.md nav.yml" for page in pages)]
    (pattern,) = learn(changes, lists={"nav.yml": nav(*pages)})
    assert pattern.when == "a change adds `docs/**/*.md`, except `docs/snippets/**`."


@pytest.mark.parametrize(("listed", "is_proposed"), [(NAMES, True), (NAMES[2:], False)])
def test_pages_that_were_listed_late_do_not_keep_the_rule_back(listed, is_proposed):
    changes = [f"+docs/{name}.md{' nav.yml' * (number > 1)}" for number, name in enumerate(NAMES)]
    (pattern,) = learn(["nav.yml", *changes], lists={"nav.yml": nav(*listed)})
    assert (pattern.aside is None, pattern.steps[0].usually) == (is_proposed, not is_proposed)


def test_a_template_is_not_registered_where_only_its_model_is_named():
    changes = [f"+app/templates/{name}.html app/views.py" for name in NAMES]
    by_class, by_file = ("".join(form.format(name) for name in NAMES) for form in ("class {}View", "'{}.html'"))
    found = [learn(changes, lists={"app/views.py": text})[0] for text in (by_class, by_file)]
    assert [pattern.steps[0].registers for pattern in found] == [False, True]


@pytest.mark.parametrize(
    ("names", "named"),
    [
        (["{n}.bugfix.rst", "{n}.feature.rst"], ("<number>.bugfix.rst", "<number>.feature.rst")),
        (["fix_{name}.md", "new_{name}.md"], ("fix_<name>.md", "new_<name>.md")),
        (["{name}-cats-dance.md"], ()),
    ],
)
def test_fragments_are_named_as_the_others_were(names, named):
    fragments = [names[n % len(names)].format(n=n, name=name) for n, name in enumerate(NAMES)]
    (pattern,) = learn([f"src/{name}.py +changelog/{own}" for name, own in zip(NAMES, fragments, strict=True)])
    assert pattern.steps[0].named == named
    assert asked_for(pattern) == {pattern.steps[0].path}


def test_a_name_that_two_fragments_have_is_not_given():
    types = ["bugfix"] * 10 + ["planted"] * 2
    (pattern,) = learn([f"src/{NAMES[n]}.py +changelog/{n}.{own}.rst" for n, own in enumerate(types)])
    assert pattern.steps[0].named == ("<number>.bugfix.rst",)


def test_a_changeset_is_asked_of_all_packages_and_not_of_each_kind_of_file():
    files = [f"packages/{package}/{name}.{end}" for name in NAMES for package, end in (("core", "ts"), ("ui", "css"))]
    (pattern,) = learn([f"{path} +.changeset/note{n}.md" for n, path in enumerate(files)])
    assert pattern.when == "a change touches `packages/**`."
    assert pattern.title == "Add a changeset when changing code in packages"


def test_a_release_that_deletes_the_changesets_is_no_witness_for_writing_one():
    files = [f"packages/{package}/{name}.{end}" for name in NAMES for package, end in (("core", "ts"), ("ui", "css"))]
    changes = [f"{path} +.changeset/note{n}.md" for n, path in enumerate(files)]
    (pattern,) = learn([*changes, ("Publish", "packages/core/package.json -.changeset/note0.md")])
    assert (pattern.when, pattern.steps[0].witnesses) == ("a change touches `packages/**`.", len(changes))


def test_pages_in_deeper_folders_count_if_they_are_listed_too():
    deeper = [f"commands/{name}" for name in ("add", "run", "sync")]
    changes = [" ".join(f"docs/{page}.md" for page in deeper), *(f"+docs/{name}.md nav.yml" for name in NAMES)]
    found = [learn(changes, lists={"nav.yml": nav(*NAMES, *more)})[0] for more in (deeper, [])]
    assert [pattern.trigger.path for pattern in found] == ["docs/**/*.md", "docs/*.md"]


def test_notes_that_are_mostly_edited_are_not_to_be_created():
    changes = [f"src/{name}.py {'+' * (n % 5 == 0)}docs/release-notes/v{n // 5}.md" for n, name in enumerate(NAMES * 2)]
    assert said(learn(changes))[0][1] == "1. Update a file that matches `docs/release-notes/*.md`."


def test_a_page_is_listed_only_by_its_whole_name():
    pages = [f"docs/{page}.md" for page in ("api", "cli", "guide/index", "guide/Setup", "index", "user")]
    text = "- Rapid client: /guide/\n- [Set up](guide/setup.md)\n- users.md\n"
    assert listed_among(pages, "docs", text) == {"docs/guide/index.md", "docs/guide/Setup.md", "docs/index.md"}


def schemas(then):
    return learn(["api/schema.json gen/client.ts"] * 10 + then, generated=["gen/"])


def test_a_source_that_explains_few_of_the_regenerations_is_not_proposed_unasked():
    others = [f"part{number}/model{number}.py gen/client.ts" for number in range(12)]
    assert [schemas(then)[0].aside for then in ([], others)] == [
        None,
        "it names only some of the files that it holds for",
    ]


def test_what_a_script_commits_under_one_title_is_not_proposed_unasked():
    changes = [(f"docs: refresh the assets (#{number})", "api/schema.json gen/client.ts") for number in range(10)]
    assert "a script" in learn(changes, generated=["gen/"])[0].aside


def test_one_letter_of_an_alphabet_is_not_proposed_unasked():
    changes = [f"db/c/{name}.sql db/c/{name}.yml" for name in NAMES]
    found = [learn([*others, *changes])[0] for others in (["db/a/x.txt db/b/x.txt"], [])]
    assert [pattern.aside for pattern in found] == ["it names only some of the files that it holds for", None]


def test_twins_that_leave_out_a_third_are_not_proposed_unasked():
    pairs = [f"db/my/{name}.go db/pg/{name}.go" for name in NAMES]
    found = [learn([*before, *pairs])[0] for before in ([], [" ".join(f"db/lite/{name}.go" for name in NAMES)])]
    assert [pattern.aside for pattern in found] == [None, "it names only some of the files that it holds for"]
    assert found[0].title == "Change my and pg in db together"
