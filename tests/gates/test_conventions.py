import pytest

from tests.support.conventions import convention, needed
from wellworn.gates.conflicts import find_ban
from wellworn.gates.conventions import checks_all_of
from wellworn.gates.passages import Passage, passages
from wellworn.gates.statements import stated_in
from wellworn.gates.twins import find_twin
from wellworn.skills.entry import unwrap

GENERATED = convention("proto/**/*.proto", needed("gen/**", generated=True, made_with="cd proto && buf generate"))
UPDATED = convention("src/cli.py", "docs/usage/*.md", title="Update the docs for src/cli.py")
CREATED = convention("app/models.py", needed("migrations/<name>.sql", "add"), title="Add a migration")
LOGGED = convention("src/**", needed(".changeset/*.md", "add"))


def ban(pattern, rule):
    return find_ban(unwrap(pattern.markdown), [Passage("AGENTS.md", 1, f"# Rules\n\n{rule}\n")])


@pytest.mark.parametrize(
    ("pattern", "rule"),
    [
        (UPDATED, "Never edit files in `docs/`."),
        (UPDATED, "Do not change `docs/*`."),
        (UPDATED, "`*.md` must not be edited."),
        (CREATED, "Do not add new files to `migrations/`."),
        (CREATED, "Never add a migration."),
        (GENERATED, "Never run `buf generate`."),
        (GENERATED, "Don't touch `gen/`."),
    ],
)
def test_a_plain_ban_on_what_it_asks_for_is_a_conflict(pattern, rule):
    assert ban(pattern, rule).theirs.line == 3


@pytest.mark.parametrize(
    ("pattern", "rule"),
    [
        (GENERATED, "Never edit generated files in `gen/`."),
        (GENERATED, "Do not edit `gen/`."),
        (GENERATED, "Edit the templates by hand."),
        (GENERATED, "Never run `buf generate --clean`."),
        (UPDATED, "Never edit generated files in `docs/usage/`."),
        (UPDATED, "The usage pages are generated. Do not edit `docs/usage/`."),
        (UPDATED, "Never edit `docs/usage/index.md`."),
        (UPDATED, "Do not delete `docs/usage/`."),
        (UPDATED, "Do not add files to `docs/usage/`."),
        (UPDATED, "Read `docs/api/`, not `docs/usage/*.md`."),
        (UPDATED, "Never edit `src/cli.py`."),
        (UPDATED, "Do not edit `docs/` unless a flag has changed."),
        (CREATED, "Never edit files in `migrations/`."),
    ],
)
def test_a_ban_on_hand_edits_or_on_something_else_is_none(pattern, rule):
    assert ban(pattern, rule) is None


@pytest.mark.parametrize(
    ("entry", "new", "is_repeat"),
    [
        (convention("src/**", "NEWS.md", "docs/**"), convention("src/api/*.py", "NEWS.md", titled=("fix",)), True),
        (convention("src/api/*.py", "NEWS.md"), convention("src/**", "NEWS.md"), False),
        (convention("src/**", "NEWS.md"), convention("lib/**", "NEWS.md"), False),
        (convention("src/**", "NEWS.md"), convention("src/**", "NEWS.md", "docs/**"), False),
        (convention("src/**", "NEWS.md", adds=True), convention("src/**", "NEWS.md"), False),
        (convention("src/**", "NEWS.md", titled=("fix",)), convention("src/**", "NEWS.md", titled=("feat",)), False),
        (convention("src/**", needed("NEWS.md", usually=True)), convention("src/api/**", "NEWS.md"), False),
        (convention("src/**", needed("NEWS.md", usually=True)), convention("src/**", "NEWS.md"), True),
        (convention("a/<name>.c", "b/*.h"), convention("a/<name>.c", "b/<name>.h"), False),
        (convention("a/<name>.c", "b/<name>.h"), convention("a/<file>.c", "b/<file>.h"), True),
        (convention("en.po", "po/*.po"), convention("en.po", needed("po/*.po", every=True)), False),
    ],
)
def test_it_repeats_only_an_entry_that_checks_all_of_it_whatever_their_titles(entry, new, is_repeat):
    assert checks_all_of(entry, new) is is_repeat
    assert bool(find_twin(new.but(id="new", title="Same"), [entry.but(title="Same")], None)) is is_repeat


@pytest.mark.parametrize(
    ("pattern", "prose", "says_it"),
    [
        (GENERATED, "Do not hand-edit outputs. Change `.proto` files, then run `buf generate`.", True),
        (GENERATED, "After editing `proto/`, commit `gen/` too.", True),
        (GENERATED, "Regenerate the clients whenever a .proto changes.", True),
        (LOGGED, "Run `pnpm changeset` to document changes.", True),
        (LOGGED, "Do not add a changeset for docs.", False),
        (UPDATED, "When cli.py gains a flag, describe it in docs/usage/.", True),
        (GENERATED, "`proto/` has the definitions, and `gen/` the outputs.", False),
        (GENERATED, "Always lint `.proto` files.", False),
        (UPDATED, "When you release, rebuild `docs/usage/`.", False),
    ],
)
def test_prose_states_it_by_asking_for_its_files_or_its_command(pattern, prose, says_it):
    found = stated_in(pattern, passages("AGENTS.md", f"# Rules\n\n- Be brief.\n- {prose}\n"))
    assert (found and found.line) == (4 if says_it else None)
