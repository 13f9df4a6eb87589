"""What is learned from made-up histories."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.made_up_histories import learn, said
from tests.support.repos import FORMATS
from wellworn.entries.duties import duties_of

NAMES = FORMATS


def test_a_source_calls_for_its_outputs_and_never_the_other_way():
    changes = [f"proto/{name}.proto gen/{name}.pb.go gen/{name}.gw.go gen/all.yaml" for name in NAMES]
    assert said(learn(changes, generated=["gen/"])) == [
        ["When: a change touches `proto/*.proto`.", "1. Regenerate `gen/**`. Never edit them by hand."]
    ]


def test_names_bind_a_file_to_its_twin():
    changes = [f"tests/data/{name}.sql tests/data/{name}.yml" for name in NAMES]
    assert said(learn(changes)) == [
        ["When: a change touches `tests/data/<name>.sql`.", "1. Update `tests/data/<name>.yml`."]
    ]


def test_twins_with_no_direction_each_call_for_the_others():
    changes = [" ".join(f"db/{driver}/{name}.go" for driver in ("my", "pg", "lite")) for name in NAMES]
    (pattern,) = learn(changes)
    paths = {f"db/{driver}/<name>.go" for driver in ("my", "pg", "lite")}
    assert {when.path for when in pattern.trigger.whens} == {step.path for step in pattern.steps} == paths
    assert pattern.title.endswith(" together")


def test_a_new_file_is_registered_where_it_is_named():
    changes = [f"+app/plugins/{name}.py app/registry.py" for name in NAMES]
    (pattern,) = learn(changes, lists={"app/registry.py": "".join(NAMES)})
    assert pattern.title == "Register each new file in app/plugins"
    assert said([pattern]) == [["When: a change adds `app/plugins/*.py`.", "1. Register it in `app/registry.py`."]]


def test_a_file_that_does_not_name_the_new_ones_is_no_register():
    changes = [
        one for name in NAMES[:7] for one in (f"+app/plugins/{name}.py app/main.py", "app/main.py", "app/main.py")
    ]
    assert learn(changes, lists={"app/main.py": "run"}) == []


def test_a_set_is_one_step_as_it_stood_at_each_change():
    def locales(count):
        return " ".join(f"locales/{code}.json" for code in ("en", "de", "fr", "es", "it", "nl", "pl", "sv")[:count])

    changes = [*[locales(7)] * 6, "+locales/sv.json", *[locales(8)] * 6, "locales/de.json"]
    assert said(learn(changes)) == [
        ["When: a change touches `locales/en.json`.", "1. Update every one of `locales/*.json`."]
    ]


def fixes(count):
    return [(f"fix: mend {n}", f"src/{NAMES[n % 12]}.js +.changeset/mend{n}.md") for n in range(count)]


def test_a_fragment_is_asked_for_though_a_release_has_just_taken_them_all():
    release = ("Release 2.0", "CHANGELOG.md " + " ".join(f"-.changeset/mend{n}.md" for n in range(12)))
    assert said(learn([*fixes(12), release])) == [
        ["When: a change touches `src/*.js`.", "1. Create a file that matches `.changeset/*.md`."]
    ]


def with_chores(every):
    changes = fixes(32)
    for place in range(30, 0, -every):
        changes.insert(place, ("chore: tidy", f"src/{NAMES[place % 12]}.js"))
    return changes


def test_titles_make_a_usual_rule_a_warning_for_fixes():
    assert said(learn(with_chores(every=5)))[0][1] == (
        '1. Usually, create a file that matches `.changeset/*.md`. It is expected of a change titled "fix". '
        "A change that users will not notice needs none."
    )


def test_a_rule_that_holds_only_for_fixes_is_narrowed_to_them():
    assert said(learn(with_chores(every=1)))[0][0] == 'When: a change titled "fix" touches `src/*.js`.'


def test_code_calls_for_its_test_but_a_test_calls_for_nothing():
    changes = [f"lib/{name}.rb spec/{name}_spec.rb" for name in NAMES]
    assert said(learn(changes)) == [
        ["When: a change touches `lib/<name>.rb`.", "1. Usually, update `spec/<name>_spec.rb`."]
    ]


def test_a_convention_that_has_moved_is_followed():
    old = [f"+cops/{name}.rb lib/all.rb" for name in NAMES[:8]]
    new = [f"+cops/{name}.rb lib/index.rb" for name in NAMES[8:]]
    lists = dict.fromkeys(("lib/all.rb", "lib/index.rb"), "".join(NAMES))
    assert [step.path for one in learn(["lib/index.rb", *old, *new], lists=lists) for step in one.steps] == [
        "lib/index.rb"
    ]


def test_a_convention_that_has_lapsed_is_dropped():
    kept = ["api/schema.json docs/api.md"] * 30
    assert learn(kept)
    assert learn([*kept, "api/schema.json", "api/schema.json"]) == []


@pytest.mark.parametrize(
    "change",
    [
        "package.json package-lock.json",
        ("Release 1.2.3", "app/version.py docs/conf.cfg"),
        ("Bumping version", "app/version.py docs/conf.cfg"),
        "docs/guide.md app/engine.py",
        "home/.ssh/config app/hosts.yml",
    ],
)
def test_no_convention_starts_from_a_manifest_a_release_a_page_or_a_secret(change):
    triggers = {when.path for one in learn([change] * 12, actor="dev-0") for when in one.trigger.whens}
    assert triggers <= {"app/engine.py"}


def test_one_persons_day_or_a_short_project_is_no_convention():
    pair = ["api/schema.json docs/api.html"] * 12
    assert learn(pair)
    assert learn(pair, actor="dev-0", apart=timedelta(minutes=5)) == []
    assert learn([*pair, *["far/x.c"] * 200], apart=timedelta(hours=12)) == []


def test_an_excluded_path_is_neither_needed_nor_a_trigger():
    assert learn(["api/schema.json vendor/api.html"] * 12, exclude=["vendor/**"]) == []


def test_a_convention_drawn_wider_is_still_the_one_that_was_rejected():
    narrow = [f"proto/v1/{name}.proto gen/all.go" for name in NAMES]
    wide = [*narrow, *(f"proto/v2/{name}.proto gen/all.go" for name in NAMES)]
    (first,), (later,) = learn(narrow, generated=["gen/"]), learn(wide, generated=["gen/"])
    assert first.trigger != later.trigger
    assert first.fingerprint.overlap(later.fingerprint) == 1
    (other,) = learn([*["far/x.c"] * 12, *(f"sql/{name}.sql gen/all.go" for name in NAMES)], generated=["gen/"])
    assert first.fingerprint.overlap(other.fingerprint) == 0


PARTS = st.sampled_from(["a", "b", "src", "tests", "my app", "x`y", "[id]", "*", "<b>", "@scope", "é", "(group)"])
PATHS = st.builds(
    lambda parts, end: "/".join(parts) + end,
    st.lists(PARTS, min_size=1, max_size=3),
    st.sampled_from([".py", ".md", ".json", ""]),
)


@given(st.lists(st.lists(PATHS, min_size=2, max_size=3), min_size=1, max_size=3), st.integers(1, 14))
def test_every_step_has_three_witnesses_and_is_read_back_from_its_entry(groups, repeats):
    changes = [" ".join(path.replace(" ", "\u00a0") for path in paths) for paths in groups] * repeats
    for pattern in learn(changes):
        assert all(step.witnesses >= 3 for step in pattern.steps)
        duties = duties_of(pattern.id, pattern.title, pattern.markdown)
        assert [duty.when for duty in duties] == pattern.trigger.whens
        assert {need for duty in duties for need in duty.needs} == {step.need for step in pattern.steps}


def test_a_folder_whose_new_files_are_never_listed_is_left_out():
    pages = [f"+docs/{'guide/' * (n % 2)}{name}.md mkdocs.yml" for n, name in enumerate(NAMES)]
    for place in (2, 5, 8):
        pages.insert(place, f"+docs/blog/posts/news{place}.md")
    assert said(learn(pages, lists={"mkdocs.yml": "".join(pages[n] for n in range(15) if n not in (2, 5, 8))})) == [
        ["When: a change adds `docs/**/*.md`, except `docs/blog/posts/**`.", "1. Register it in `mkdocs.yml`."]
    ]


def test_a_changelog_is_asked_for_though_nearly_every_change_has_one():
    changes = [f"src/{NAMES[n % 12]}.py +changelog/{n}.rst" for n in range(12)]
    others = [f"ci{n}/run.sh +changelog/c{n}.rst" for n in range(60)]
    assert [one.steps[0].path for one in learn([*changes[:6], *others, *changes[6:]], between=False)] == [
        "changelog/*.rst"
    ]


def test_a_set_is_one_convention_whichever_of_its_files_is_the_trigger():
    whole = [" ".join(f"locales/{code}.json" for code in ("de", "en", "es", "fr", "it"))] * 12
    (first,), (later,) = learn(whole), learn([*whole, *["locales/en.json"] * 4])
    assert (first.trigger.path, later.trigger.path) == ("locales/en.json", "locales/de.json")
    assert first.fingerprint.overlap(later.fingerprint) == 1


def test_models_call_for_a_migration_and_a_migration_for_its_counter():
    by_models = learn([f"app/models.py +app/migrations/{n}.py" for n in range(12)])
    by_counter = learn([f"db/version.go +db/migrations/{n}.sql" for n in range(12)])
    assert [one.trigger.path for one in (*by_models, *by_counter)] == ["app/models.py", "db/migrations/*.sql"]
