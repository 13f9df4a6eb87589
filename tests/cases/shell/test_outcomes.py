import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellworn.cases.reward import evidence_of
from wellworn.cases.shell.invocations import invocations
from wellworn.cases.shell.logs import with_logs
from wellworn.cases.shell.outcomes import outcomes
from wellworn.mining.claims.command import claims, not_failed
from wellworn.model.case import Case, Command


def passed(run, exit, output):
    return [result for _, result in outcomes(Command(run=run, exit=exit, output=output))]


@pytest.mark.parametrize(
    ("run", "exit", "output", "expected"),
    [
        ('pytest -q > t.log 2>&1; echo "EXIT=$?"', 0, "EXIT=1", False),
        ('pytest -q; echo "EXIT=$?"', 0, "error: as the test expects\nEXIT=0", True),
        ("make; echo $?", None, "2\n", False),
        ("make; printf 'status=%s\\n' $?", None, "status=0", True),
        ("make; code=$?; rm -rf /tmp/x; exit $code", 3, "", False),
        ('make | tail; echo "rc ${PIPESTATUS[0]}"', 0, "rc 2", False),
        ('make | tail; echo "rc $?"', 0, "make: *** [all] Error 1\nrc 0", False),
        ("make && echo UP || echo DOWN", 0, "DOWN", False),
        ("make && echo UP || echo DOWN", None, "UP", True),
        ("make || true", 0, "make: *** [all] Error 2", False),
        ("make || make other", 0, "", None),
        ("set -o pipefail; make | tail", 2, "", False),
        ("make | grep error", 1, "", True),
        ("make; ls missing", 2, "ls: missing: No such file or directory", True),
        ("make > t.log 2>&1; tail t.log", 0, "error: no rule", False),
        ("make; cat notes.txt", None, "error: an example", None),
        ("bun test | tail", 0, "error: connection refused\n 12 pass\n 0 fail", True),
        ("bun test | tail", 0, "[queue] Task 2 failed: on purpose\n 12 pass\n 0 fail", True),
        ("bun test | tail", 0, " 12 pass\n 3 fail", False),
        ("go test ./... | tail", 0, "FAIL\tapp/a\nok  \tapp/b", False),
        ("hk fix", None, "zsh:1: command not found: hk", False),
        ("cargo test a b", None, "error: unexpected argument 'b' found", False),
        ("cargo fmt --check", None, "Diff in src/a.rs:6:", False),
        ("cargo test", None, "test result: ok. 3 passed; 0 failed", True),
        ("cargo test", None, "   Compiling app", None),
        ("cd web && make && echo done", 2, "", False),
    ],
)
def test_outcome_is_read_where_the_exit_code_hides_it(run, exit, output, expected):
    assert passed(run, exit, output) == [expected]


@pytest.mark.parametrize(
    ("run", "exit", "output", "expected"),
    [
        ("bun run test && bun run lint && bun run ship", 1, 'error: script "lint" exited with 1', [True, False, None]),
        ("cargo fmt --check && cargo test", 1, "Diff in src/a.rs:6:", [False, None]),
        ("cargo fmt && hk fix && cargo test", None, "zsh:1: command not found: hk", [True, False, None]),
        ("make && hk a && hk b", 127, "zsh:1: command not found: hk", [True, False, None]),
        ("make a && make b", 2, "make: *** [Makefile:3: b] Error 1", [True, False]),
        ("make a && make b", 2, "it went wrong", [None, None]),
        ("make a && make b", 0, "error: printed on purpose", [True, True]),
        ("set -e\nmake a\nmake b", 0, "error: printed on purpose", [True, True]),
        ("make a; make b", 2, "", [True, False]),
    ],
)
def test_part_of_a_line_is_blamed_only_where_the_output_shows_it(run, exit, output, expected):
    assert passed(run, exit, output) == expected


def test_checks_of_which_one_failed_are_no_steps_and_lower_the_reward():
    command = Command(run="make test && make lint", exit=2, output="it went wrong")
    assert not_failed(command) == []
    assert [one.kind for one in evidence_of([command], ())] == ["checks failed"]


def test_log_that_is_read_afterwards_belongs_to_the_command_that_last_wrote_it():
    write = Command(run="make test > out/t.log 2>&1; true", exit=0)
    reads = [Command(run="cd out && tail t.log", exit=0, output=text) for text in ("2 failed", "2 passed")]
    first, _, second, _ = with_logs([write, reads[0], write, reads[1]])
    assert [outcomes(one)[0][1] for one in (first, second)] == [False, True]


@pytest.mark.parametrize(
    ("lines", "published"),
    [
        (["git checkout main && git pull"], ["git checkout main && git pull"]),
        (["git fetch origin && git rebase origin/main"], ["git fetch origin && git rebase origin/main"]),
        (["export CI=1; make"], ["export CI=1 && make"]),
        (["source .venv/bin/activate && pytest"], ["source .venv/bin/activate && pytest"]),
        (["cd ../site && make"], ["cd ../site && make"]),
        (["cd web && make", "cd api && make"], ["cd <folder> && make"]),
        (["git add -A && make"], ["make"]),
        (["git stash && make; git stash pop"], []),
        (["cd /tmp/trial && git init"], []),
    ],
)
def test_command_is_published_with_what_set_its_scene_or_not_at_all(lines, published):
    cases = [Case(id=run, task="x", success=True, reward=1, commands=(Command(run=run, exit=0),)) for run in lines]
    assert [claim.text for claim in claims(cases)[0]] == published


WORDS = [*"make;&|()\n", "&&", "||", "echo $?", "x=$?", "exit $x", "set -e", "| tail", "> t.log", "cat t.log", "cd a"]


@given(
    st.lists(st.sampled_from([*WORDS, "make", "printf", "echo"])),
    st.sampled_from([None, 0, 1]),
    st.lists(st.sampled_from(["1", "0 fail", "error: x", "make: *** [a]", "sh: make: not found"])),
)
def test_any_line_gives_one_outcome_for_each_invocation(words, exit, lines):
    [command] = with_logs([Command(run=" ".join(words), exit=exit, output="\n".join(lines))])
    assert tuple(one for one, _ in outcomes(command)) == invocations(command.run)
