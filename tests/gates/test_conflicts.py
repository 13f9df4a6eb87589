import pytest

from wellworn.gates.conflicts import find_conflict
from wellworn.gates.passages import Passage

EDIT, RUN = "1. Edit `docs/formats.md`.", "1. Run `npm install left-pad`."
REGENERATE = "1. Regenerate, never edit by hand: `app/_mapping.py`, `app/index.py`."


def conflict(entry, rule):
    return find_conflict(f"### A task\n\n{entry}\n", [Passage("AGENTS.md", 1, f"# Rules\n\n{rule}\n")])


@pytest.mark.parametrize(
    ("entry", "rule"),
    [
        (EDIT, "Never edit `docs/formats.md`."),
        (EDIT, "- Don’t touch docs/formats.md"),
        (EDIT, "NEVER modify files in `docs/`."),
        (EDIT, "**Do not** change `README.md` or `docs/formats.md` by hand."),
        (EDIT, "`docs/*.md` must not be edited."),
        (EDIT, "Do not\nedit `docs/formats.md`."),
        ("1. In `app/registry.py`, write `import x`.", "Do not modify `app/registry.py`."),
        ("1. Create `tests/legacy/<name>.py`.", "Do not add new files to `tests/legacy/`."),
        (RUN, "**Never `npm install`** (it rewrites the lock file)."),
        (RUN, "Use pnpm, not npm."),
        (RUN, "Use `pnpm` instead of `npm`."),
        (RUN, "Never use npm or yarn."),
        ("1. Run `git push origin --force`.", "`git push --force` is forbidden."),
        ("- Avoid: make test. Instead: pytest.", "Run `make test` before you push."),
        ("- Remember: mock the network in unit tests.", "Do not mock the network in unit tests."),
    ],
)
def test_a_plain_prohibition_conflicts_and_is_quoted(entry, rule):
    found = conflict(entry, rule)
    assert found.theirs.place == "AGENTS.md, line 3"
    assert " ".join(rule.removeprefix("- ").split()) in str(found)


@pytest.mark.parametrize(
    ("entry", "rule"),
    [
        (EDIT, "Always edit `docs/formats.md`."),
        (EDIT, "Don't forget to edit `docs/formats.md`."),
        (EDIT, "Never add an exporter without editing `docs/formats.md`."),
        (EDIT, "Do not edit `docs/formats.md` unless you add a format."),
        (EDIT, "In a bug fix, do not edit `docs/formats.md`."),
        (EDIT, "Never delete `docs/formats.md`."),
        (EDIT, "Never edit `docs/api.md`. Edit `docs/formats.md`."),
        (EDIT, "Never edit `docs/api.md`; edit `docs/formats.md` instead."),
        ("1. Create `app/exporters/<name>.py`.", "Do not edit `app/exporters/__init__.py`."),
        (REGENERATE, "Never edit `app/_mapping.py` by hand."),
        (REGENERATE, "Do not edit `app/index.py`."),
        (RUN, "Never run `npm publish`."),
        (RUN, "Never run `npm install --global`."),
        (RUN, "Never commit without running `npm install`."),
        (RUN, "Do not run `npm install` in the root folder."),
        ("1. Run `make test`.", "Do not make large changes."),
        ("- Avoid: npm install. Instead: pnpm install.", "Never run `npm install`."),
        ("- Remember: mock the network in unit tests.", "Do not mock the database in integration tests."),
    ],
)
def test_an_agreeing_or_conditional_rule_is_no_conflict(entry, rule):
    assert conflict(entry, rule) is None
