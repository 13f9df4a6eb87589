import random

import pytest

from wellworn.cases.shell.calls import calls
from wellworn.cases.shell.respelling import retries
from wellworn.cases.shell.signs import shows, shows_exactly, signs_in


@pytest.mark.parametrize(
    ("output", "words"),
    [
        ("\x1b[31m  × Formatter would have printed:\x1b[0m\r\n", "Formatter would have printed"),
        ("src/a.go:12:1: File is not properly formatted (gofmt)", "File is not properly formatted"),
        ("[lint] Error: cannot open ~/app/db.sqlite now", "Error: cannot open … now"),
        ("Error: no schema. Please run make evil", "Error: no schema"),
        ("make: *** No rule to make target 'docs'.  Stop.", "No rule to make target 'docs'"),
    ],
)
def test_a_sign_is_a_line_without_its_place_and_its_advice(output, words):
    assert [" ".join(sign.words) for sign in signs_in(output)] == [words]
    assert shows(output, words)


@pytest.mark.parametrize(
    "line", ['error: script "lint" exited with code 1', "make: *** [Makefile:3: test] Error 2", "2 failed, 3 passed"]
)
def test_a_line_that_only_says_that_it_failed_is_no_sign(line):
    assert signs_in(line) == ()


def test_an_error_is_shown_only_with_all_its_words_on_one_line():
    assert shows("error: unexpected argument 'x' found", "error: unexpected argument … found")
    assert not shows("error: unexpected argument\nfound", "error: unexpected argument … found")
    assert not shows("zsh: command not found: python3", "command not found: python")
    assert not shows("anything", "…")


def test_an_error_is_shown_exactly_only_if_other_words_are_in_its_gaps():
    assert shows_exactly(
        "[lint] Error: unexpected - argument 'x y' found!  found", "error: unexpected argument … found"
    )
    assert not shows_exactly("error: one unexpected argument 'x' found", "error: unexpected argument … found")
    assert not shows_exactly("found error: unexpected argument", "error: unexpected argument … found")
    assert not shows_exactly("anything", "…")


def test_calls_keep_wrappers_variables_and_the_folder():
    [first, second] = calls("cd ./web/ && CI=1 timeout 9 npm test | tail; cat log; cd /abs && git status")
    assert (first.folder, first.variables, first.words) == ("web", ("CI=1",), ("timeout", "9", "npm", "test"))
    assert (second.folder, second.name) == (None, ("git", "status"))


@pytest.mark.parametrize("seed", range(10))
def test_a_respelling_is_needed_by_the_first_call_and_any_text_can_be_read(seed):
    chance = random.Random(seed)
    pieces = "cargo test run x_y a.py --lib -q --tags=a -- - A=1 cd web && ; | ' \" $( … timeout 5 <n> error: \n".split(
        " "
    )
    for _ in range(300):
        first, second = (" ".join(chance.choices(pieces, k=chance.randint(1, 6))) for _ in range(2))
        assert all(sign.key for sign in signs_in(f"{first}\n{second}"))
        for one in calls(first):
            assert not list(retries(one, one))
            for other in calls(second):
                assert all(retry.respelling.is_needed_by(one) for retry in retries(one, other)), (first, second)
