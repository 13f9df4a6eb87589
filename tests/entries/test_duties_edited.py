"""What an entry asks of a change survives being written, and follows what people then do to the text."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.conventions import convention, needed
from wellworn.entries.duties import duties_of
from wellworn.model.duty import Need, When
from wellworn.skills.entry import find_entries
from wellworn.text.conditions import condition, read_conditions

FOLDERS = st.sampled_from(["src", "new", "generated", "if", "[id]", "(app)", "é", "@types", ".github", "**"])
FILES = st.sampled_from(["a.py", "<name>.sql", "*.json", "**", "Makefile", "usually.md", "__init__.py", "VERSION"])
PATHS = st.builds(lambda folders, file: "/".join(["top", *folders, file]), st.lists(FOLDERS, max_size=2), FILES)
WHENS = st.builds(
    When,
    PATHS.map("cause/{}".format),
    st.booleans(),
    st.lists(st.sampled_from(["fix", "feat", "add", "update"]), unique=True, max_size=3).map(tuple),
    st.just(()),
)
COMMANDS = st.sampled_from([None, "make proto", "pnpm generate:types", "./gen.sh", "go generate ./...", "npx @a/b"])
KINDS = st.sampled_from([{}, {"adds": True}, {"every": True}]) | st.fixed_dictionaries(
    {"generated": st.just(True), "made_with": COMMANDS}
)
NEEDS = st.builds(lambda path, kind, usually: Need(path, usually=usually, **kind), PATHS, KINDS, st.booleans())
SOME_NEEDS = st.lists(NEEDS, min_size=1, max_size=5, unique_by=lambda need: need.path)
STEP = re.compile(r"^\d+\. (.*)\n", re.MULTILINE)


def entry(when, needs):
    flags = ("every", "generated", "made_with", "usually")
    steps = [needed(n.path, "add" if n.adds else "modify", **{flag: getattr(n, flag) for flag in flags}) for n in needs]
    return convention(when.path, *steps, adds=when.adds, titled=when.titled).markdown


def read(markdown):
    [found] = find_entries(markdown)
    return {duty.when: set(duty.needs) for duty in duties_of(found.id, found.title, found.markdown)}


@given(WHENS)
def test_condition_is_read_as_it_was_written(when):
    assert read_conditions(condition(when)) == [when]


@given(WHENS, SOME_NEEDS, st.sampled_from(["\n", "\r\n", "  \n"]), st.sampled_from([r"\g<0>", r"- \1\n", r"\1\n\n"]))
def test_needs_are_read_as_written_with_any_line_ending_and_kind_of_list(when, needs, newline, item):
    assert read(STEP.sub(item, entry(when, needs)).replace("\n", newline)) == {when: set(needs)}


@given(WHENS, SOME_NEEDS)
def test_deleted_step_takes_only_its_own_needs(when, needs):
    markdown = entry(when, needs)
    step = STEP.search(markdown)[0]
    left = {need for need in needs if f"`{need.path}`" not in step}

    assert read(markdown.replace(step, "")) == ({when: left} if left else {})


@given(WHENS, SOME_NEEDS)
def test_usually_can_be_added_and_taken_away(when, needs):
    sure = entry(when, needs).replace("Usually, ", "")

    assert read(sure) == {when: {need._replace(usually=False) for need in needs}}
    assert read(STEP.sub(r"1. Usually: \1\n", sure)) == {when: {need._replace(usually=True) for need in needs}}


@given(WHENS, SOME_NEEDS, st.sampled_from([" or ", ", ", " and "]))
def test_second_path_in_the_when_line_has_the_same_needs(when, needs, joint):
    markdown = entry(when, needs).replace(f"`{when.path}`.", f"`{when.path}`{joint}`other/`.")

    assert read(markdown) == {when: set(needs), when._replace(path="other/**"): set(needs)}


@given(st.lists(st.sampled_from([*"`*/<>\n\\ .", "When: ", "touches ", "Run ", "1. ", "```", "every ", "a"])))
def test_any_text_can_be_read(pieces):
    for duty in duties_of("id", "title", "When: a change touches `a/*`" + "".join(pieces)):
        assert all(need.path for need in duty.needs)


def test_only_the_start_of_a_huge_entry_is_read():
    text = "".join(f"When: a change touches `a/{n}`.\n\n1. Update `b/{n}`.\n\n" for n in range(20_000))

    assert 100 < len(duties_of("id", "title", text)) < 500


@pytest.mark.parametrize(
    ("line", "when"),
    [
        ("When: you edit anything in `api/`.", When("api/**")),
        ("**When:** `api/*.proto` changes", When("api/*.proto")),
        ("When: a pull request adds or changes `*.sql`.", When("**/*.sql")),
        ("When: you create a new `db/<name>.sql`.", When("db/<name>.sql", adds=True)),
        ("When: a change touches `src/**`, except `src/lib/`.", When("src/**", excepting=("src/lib/**",))),
        ("When: a change touches `src/**`,\nexcept `src/lib/`.", When("src/**", excepting=("src/lib/**",))),
        ("When: a change touches\n`src/**`.", When("src/**")),
        ("When: a change titled “fix” touches `src/**`.", When("src/**", titled=("fix",))),
        ("When: a change titled `fix:` or `feat:` touches `src/**`.", When("src/**", titled=("fix", "feat"))),
    ],
)
def test_reworded_when_line_is_understood(line, when):
    assert [duty.when for duty in duties_of("id", "title", f"{line}\n\n1. Update `b/c.md`.")] == [when]


@pytest.mark.parametrize(
    ("step", "needs"),
    [
        ("Also change `b/c.md` and `b/d.md`.", [Need("b/c.md"), Need("b/d.md")]),
        ("Don't forget to update `b/c.md`.", [Need("b/c.md")]),
        ("Update `b/c.md`, but never `b/d.md`.", [Need("b/c.md")]),
        ("Update `b/c.md`, as in `b/d.md`.", [Need("b/c.md")]),
        ("Update `b/c.md`. See `docs/how.md` for the format.", [Need("b/c.md")]),
        ("Update `b/c.md`\n   and `b/d.md`.", [Need("b/c.md"), Need("b/d.md")]),
        ("Add a changeset in `.changeset/`.", [Need(".changeset/**", adds=True)]),
        ("Update all the files in `locales/`.", [Need("locales/*", every=True)]),
        ("Regenerate `gen/` with `make gen`.", [Need("gen/**", generated=True, made_with="make gen")]),
        ("If it is public, update `b/c.md`.", []),
        ("Update `b/c.md` if it is public.", [Need("b/c.md", usually=True)]),
        ("~~Update `b/c.md`.~~", []),
        ("Ask first. <!-- Update `b/c.md`. -->", []),
    ],
)
def test_reworded_step_is_understood(step, needs):
    duties = duties_of("id", "title", f"When: a change touches `a/*`.\n\n1. {step}")

    assert [need for duty in duties for need in duty.needs] == needs
