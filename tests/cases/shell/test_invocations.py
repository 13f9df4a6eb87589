import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellworn.cases.shell.invocations import invocations
from wellworn.cases.shell.programs import verifies
from wellworn.cases.shell.syntax import parse, value_of


def keys(line):
    return [one.key for one in invocations(line)]


def texts(line):
    return [one.text for one in invocations(line)]


@pytest.mark.parametrize(
    "line",
    [
        "pytest  -q \\\n  -x -k 'a or b'  tests",
        'pytest -x -q -k "a or b" tests',
        "pytest tests/ -k a\\ or\\ b -xq",
        "pytest -q -x -k 'a or b' tests 2>&1 | tail -20",
        "pytest -q -x -k 'a or b' tests |& grep -v PASS | tee /tmp/out.txt | head",
        "cd ~/acme && pytest -q -x -k 'a or b' ~/acme/tests > /tmp/x1/log 2>/dev/null",
        "(cd /srv/acme; timeout 60 python3 -m pytest -q -x -k 'a or b' ./tests)  # again",
        "bash -lc \"pytest -q -x -k 'a or b' tests\"",
        "env UV_CACHE_DIR=/tmp/uv pytest -q -x -k 'a or b' tests",
        "ls; pytest -q -x -k 'a or b' tests || true; echo $?",
    ],
)
def test_equivalent_commands_have_one_key(line):
    assert keys(line) == keys("pytest -q -x -k 'a or b' tests") != []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("cp a b", "cp b a"),
        ("deploy --from a --to b", "deploy --from b --to a"),
        ("run '$HOME'", 'run "$HOME"'),
        ("rm '*.o'", "rm *.o"),
        ("make", "make | sh"),
        ("make", "make > notes.txt"),
        ("make", "make | tee ~/.bashrc"),
        ("make", "PRELOAD=heron make"),
        ("make", "make $(heron)"),
        ("run -- -a -b", "run -- -b -a"),
    ],
)
def test_commands_that_do_different_things_have_different_keys(first, second):
    assert keys(first) != keys(second)


@pytest.mark.parametrize(
    "line",
    [
        "ls -la && cat README.md | head",
        "git status; git --no-pager log --oneline | head -5; git diff",
        "rg -n 'a|b' src | sort | uniq -c",
        "sed -n 1,20p app.py",
        "git config user.name && git config --global --get-all core.editor",
        "find . -name '*.py' | xargs grep heron",
        "docker ps && kubectl get pods && node --version",
        "git add -A && git commit -m \"$(cat <<'EOF'\nIt's done\n\nmake ship\nEOF\n)\"",
        "python - <<'PY'\nmake ship\nPY",
        "python /tmp/try.py && rm -f /tmp/try.py",
        "for f in a b; do make $f; done",
        "make 'unclosed",
    ],
)
def test_looking_around_and_one_off_scripts_are_no_work(line):
    assert texts(line) == []


@pytest.mark.parametrize(
    ("line", "work"),
    [
        ("make a && ls && make b\nmake c", ["make a", "make b", "make c"]),
        ("make a || make b", ["make a"]),
        ("say 'a && b; c | d'", ["say 'a && b; c | d'"]),
        ("cat > notes <<EOF\nmake no\nEOF\nmake yes", ["make yes"]),
        ("sed -i s/a/b/ app.py", ["sed -i s/a/b/ app.py"]),
        ("cat schema.sql | psql app | tail", ["cat schema.sql | psql app"]),
        ("tar czf /tmp/tmp.Xa81/site.tgz site", ["tar czf <tmp>/site.tgz site"]),
        ("pack --out=/var/folders/ab/c_d/T/x1", ["pack --out=<tmp>"]),
    ],
)
def test_line_is_split_into_its_work(line, work):
    assert texts(line) == work


@pytest.mark.parametrize(
    "text",
    [
        "pytest -q",
        "uv run mypy .",
        "npm run test:unit",
        "go vet ./...",
        "make smoke",
        "./scripts/test.sh",
        "black --check .",
    ],
)
def test_checks_verify(text):
    assert verifies(text)


@pytest.mark.parametrize(
    "text", ["make ship", "npm ci", "pip install pytest", "ruff format .", "git checkout x", "make testdata"]
)
def test_other_commands_do_not_verify(text):
    assert not verifies(text)


@given(st.lists(st.sampled_from([*"'\"`\\$()|&;<>#=-{ \n", "make", "cd", "<<EOF", "sudo", "env", "tee", "a=b"])))
def test_any_line_is_read_without_an_error(fragments):
    assert all(one.words and one.key is not None for one in invocations("".join(fragments)))


@given(st.lists(st.text(st.sampled_from("ab '\"$*;|&\\=-é("), max_size=8), max_size=5))
def test_spelling_a_word_anew_keeps_its_value(arguments):
    (pipeline,) = parse(shlex.join(["run", *arguments]))
    assert [value_of(word) for word in pipeline.stages[0].words] == ["run", *arguments]
