import pytest

from tests.support.lessons import (
    DRAFTS,
    LINT_FIRST,
    NO_LIB,
    NO_PYTHON,
    NO_SHIMS,
    NO_WRAPPER,
    UNFORMATTED,
    lesson,
    on,
    rewrite,
)
from wellworn.gates.conflicts import find_conflict
from wellworn.gates.lessons import causing, giving, what_it_asks
from wellworn.gates.passages import Passage

ONE_NAME = lesson(
    "Give cargo test one name at a time",
    on("error: unexpected argument … found", "cargo test <name> <name>"),
    rewrite("cargo test <name> <name>", "cargo test <name>"),
)
THROUGH = lesson("Run hk through mise", on("command not found: hk", "hk …"), rewrite("hk …", "mise x -- hk …"))


def verdicts(pattern, text):
    guides = [Passage("AGENTS.md", 1, f"# Working here\n\n{text}\n")]
    found = {
        "causes": causing(pattern, guides),
        "gives": giving(pattern, guides),
        "conflicts": find_conflict(what_it_asks(pattern), guides),
    }
    return " ".join(name for name, passage in found.items() if passage)


@pytest.mark.parametrize(
    ("pattern", "text", "verdict"),
    [
        (NO_WRAPPER, "**Always prefix commands with `wrap`**. It is always safe.", "causes"),
        (NO_WRAPPER, "```sh\nwrap bun run test\n```", "causes"),
        (NO_WRAPPER, "Never run `bun` without `wrap`.", ""),
        (NO_WRAPPER, "```sh\nwrap git status\nbun run test\n```", ""),
        (NO_WRAPPER, "`wrap` saves tokens.", ""),
        (NO_WRAPPER, "## Hooks\n\n- `bun run test` - must pass\n\nCommits are blocked if any fails.", ""),
        (NO_WRAPPER, "If the build fails, run `bun run clean`.", ""),
        (NO_WRAPPER, "If `wrap` fails, use plain `bun run`.", "gives"),
        (NO_WRAPPER, "Do not prefix `bun` with `wrap`.", "gives"),
        (NO_WRAPPER, "Never use `bun run`.", "conflicts"),
        (NO_LIB, "Run `cargo test --lib config` for one module.", "causes"),
        (NO_LIB, "- `cargo test` runs the tests", ""),
        (NO_LIB, "Do not pass `--lib` to `cargo test`.", "gives"),
        (NO_LIB, "On `no library targets found in package`, run plain `cargo test`.", "gives"),
        (NO_LIB, "Never run `cargo test`. Use `make test`.", "conflicts"),
        (NO_PYTHON, "Scopes: `config`, `python`, `github`", ""),
        (NO_PYTHON, "Use `python3`, not `python`.", "gives"),
        (NO_PYTHON, "There is no `python` here; use `python3`.", "gives"),
        (NO_PYTHON, "Use `python`, not `python3`.", "conflicts"),
        (ONE_NAME, "- `cargo test --locked --bin app config`", ""),
        (THROUGH, "To lint, use `hk check`.", "causes"),
        (THROUGH, "`hk install` may print that nothing is installed.", ""),
        (THROUGH, "If `hk` is not on the PATH, run `mise x -- hk check`.", "gives"),
        (UNFORMATTED, "```sh\ncargo fmt  # format\ncargo fmt --check\n```", "gives"),
        (UNFORMATTED, "If `cargo fmt --check` fails, run `cargo fmt`.", "gives"),
        (UNFORMATTED, "If `cargo fmt --check` fails, CI is red.", ""),
        (UNFORMATTED, "If the tests fail, fix them. Format with `cargo fmt`.", "gives"),
        (LINT_FIRST, "```sh\nmake lint\n```", ""),
        (LINT_FIRST, "## Before every commit\n\n```sh\nmake lint\n```", "gives"),
        (LINT_FIRST, "At the end of any task, run `make lint`.", "gives"),
        (LINT_FIRST, "Never run `make lint`.", "conflicts"),
        (DRAFTS, "Always open PRs as drafts.", "gives"),
        (DRAFTS, "CI skips draft pull requests.", ""),
        (NO_SHIMS, "Do not keep backwards compatibility.", "gives"),
        (NO_SHIMS, "We always want backwards compatibility.", "conflicts"),
    ],
)
def test_a_guide_causes_a_lesson_gives_it_rules_it_out_or_does_none(pattern, text, verdict):
    assert verdicts(pattern, text) == verdict


def test_the_cause_is_the_very_line_in_its_paragraph():
    guide = Passage("AGENTS.md", 1, "# Tests\n\nThey are quick.\nRun `cargo test --lib`.\n")
    assert causing(NO_LIB, [guide]) == Passage("AGENTS.md", 4, "Run `cargo test --lib`.")


def test_a_fix_is_given_on_its_own_line_of_a_block():
    guide = Passage("AGENTS.md", 1, "# Commands\n\n```sh\ncargo build\n\ncargo fmt\n```\n")
    assert giving(UNFORMATTED, [guide]).line == 6


def test_no_guide_is_blamed_for_a_program_that_one_person_lacks():
    guides = [Passage("AGENTS.md", 1, "To lint, use `hk check`.")]
    alone = THROUGH.but(witnesses=THROUGH.witnesses[:1])
    assert (bool(causing(THROUGH, guides)), causing(alone, guides)) == (True, None)
