import difflib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellworn.cases.diffs import files_of, parse_diff, patch_id

CLEAN = "diff --git a/app/x.py b/app/x.py\n--- a/app/x.py\n+++ b/app/x.py\n@@ -1,2 +1,2 @@\n keep\n-old\n+new\n"
UNTIDY = {
    "no git header": CLEAN.partition("\n")[2],
    "a short last hunk": CLEAN.replace("-1,2 +1,2", "-1,9 +1,9"),
    "a hunk longer than it says": CLEAN.replace("-1,2 +1,2", "-1 +1"),
    "a bare hunk header": CLEAN.replace(" -1,2 +1,2 @@", ""),
    "a leading space": " " + CLEAN,
    "a leading space and no git header": "\n " + CLEAN.partition("\n")[2],
    "indented throughout": "".join(f"    {line}\n" for line in CLEAN.splitlines()),
    "CRLF and a BOM": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "no prefixes": CLEAN.replace("a/app", "app").replace("b/app", "app"),
    "timestamps": CLEAN.replace("x.py\n+++", "x.py\t2025-01-01 10:00:00\n+++"),
    "a mail signature": CLEAN + "-- \n2.39.5\n",
    "no final newline": CLEAN + "\\ No newline at end of file",
}


def summary(diff):
    return [(file.path, file.action, file.added, file.removed) for file in parse_diff(diff)]


@pytest.mark.parametrize("diff", UNTIDY.values(), ids=UNTIDY)
def test_an_untidy_diff_reads_like_a_clean_one(diff):
    assert summary(diff) == [("app/x.py", "modify", ["new"], ["old"])]
    assert patch_id(diff) == patch_id(CLEAN)


def test_a_short_hunk_does_not_swallow_the_next_file():
    diff = "--- a/a\n+++ b/a\n@@ -1,9 +1,9 @@\n+one\n--- a/b\n+++ b/b\n@@ -1 +1 @@\n+two\n"
    assert summary(diff) == [("a", "modify", ["one"], []), ("b", "modify", ["two"], [])]


def test_lines_that_look_like_headers_are_content_inside_a_hunk():
    diff = "--- a/q.sql\n+++ b/q.sql\n@@ -1,2 +1,2 @@\n--- a comment\n+++ counter\n keep\n"
    assert summary(diff) == [("q.sql", "modify", ["++ counter"], ["-- a comment"])]


@pytest.mark.parametrize("quoted", ["true", "false"])
def test_what_git_prints_gives_the_files_that_git_names(repo, quoted):
    repo.commit("Before", {"old name.txt": "same\n" * 9, "gone.txt": "x\n"})
    changes = {"old name.txt": None, "new name.txt": "same\n" * 9, "gone.txt": None, "empty": "", "é/图.png": b"\0\1"}
    repo.commit("After", changes | {'say "hi".md': "hi\n"})
    diff = repo.git("-c", f"core.quotePath={quoted}", "show", "--format=", "-M")
    expected = {("delete" if text is None else "add", path) for path, text in changes.items()}
    assert {(file.action, file.path) for file in files_of(diff)} == expected | {("add", 'say "hi".md')}


LINES = st.lists(st.text("ab -+@\\", max_size=5), max_size=8)


@given(LINES, LINES)
def test_the_lines_read_are_those_that_difflib_wrote(before, after):
    written = list(difflib.unified_diff(before, after, "a/f", "b/f", lineterm=""))
    added, removed = ([line[1:] for line in written[2:] if line[0] == sign] for sign in "+-")
    assert summary("\n".join(written)) == ([("f", "modify", added, removed)] if written else [])


PIECES = ["diff --git ", "--- ", "+++ ", "@@ -1 +1 @@", "/dev/null", '"', "\\", "\\9", "\n", " ", "a/x", "rename to "]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_gives_distinct_real_paths(text):
    paths = [file.path for file in parse_diff(text)]
    assert len(paths) == len(set(paths) - {"", "/dev/null"})
