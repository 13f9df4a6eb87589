from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellworn.cases.diffs import parse_diff
from wellworn.safety.redact import redact
from wellworn.sources.transcripts.activity import Edited
from wellworn.sources.transcripts.hunks import of_change, of_patch
from wellworn.sources.transcripts.net_diff import NetDiff
from wellworn.sources.transcripts.prompts import Intent, intent_of
from wellworn.sources.transcripts.reading import RESEMBLANCE, Reading

SAID = {
    Intent.NEW_TASK: [
        "Add an exporter for csv, not xml",
        "Thanks. Now document the cache",
        "No tests cover the parser",
        "Stop the server when the last client leaves",
        "Great Lakes data is missing from the map",
        "Revert the commit that broke the login page",
        "Yesterday's build is red",
        "deploy",
    ],
    Intent.GO_ON: ["yes", "OK, go ahead", "Keep going", "2", "no", "继续"],
    Intent.MORE: ["Also handle empty rows", "Yes, and sort the columns", "fix them all", "sorry, the version is v2"],
    Intent.WRAP_UP: ["commit and push", "can you open a PR?", "run the tests"],
    Intent.APPROVAL: ["LGTM", "That worked, thanks!", "Looks good, commit it"],
    Intent.CORRECTION: ["No, use pnpm", "don’t edit the lock file", "use uv instead of pip", "不要用npm"],
    Intent.COMPLAINT: ["It still fails", "no, that didn't work"],
    Intent.REJECTION: ["Can you revert this change?", "undo"],
}
WORDS = st.sets(st.sampled_from("abcdefghij"), min_size=1)
FILES = st.lists(st.sampled_from(["a", "b", "}", "", "-- x", "++ y", "@@"]), max_size=12)


@pytest.mark.parametrize(("intent", "prompt"), [(intent, one) for intent, said in SAID.items() for one in said])
def test_a_prompt_is_told_apart_by_what_it_is_to_the_task_before(intent, prompt):
    assert intent_of(prompt) is intent


@given(st.lists(FILES, min_size=2, max_size=5))
def test_the_net_diff_is_the_difference_between_first_and_last(versions):
    diff, texts = NetDiff(), ["".join(f"{line}\n" for line in version) for version in versions]
    for before, after in pairwise(texts):
        diff.add(Edited('odd "name".py', "modify", of_change(before, after)))
    files = parse_diff(diff.text())
    assert {file.path for file in files} <= {'odd "name".py'}
    added, removed = (Counter(line for file in files for line in getattr(file, side)) for side in ("added", "removed"))
    assert added + Counter(versions[0]) == removed + Counter(versions[-1])


def test_a_new_file_shows_its_lines_as_they_ended_up():
    diff = NetDiff()
    patches = ("*** Add File: a.py\n+one\n+tow\n+three", "*** Update File: a.py\n@@ one\n one\n-tow\n+two")
    for patch in patches:
        diff.add(*of_patch(f"*** Begin Patch\n{patch}\n*** End Patch"))
    assert diff.text().endswith("--- /dev/null\n+++ b/a.py\n@@ -0,0 +1,3 @@\n+one\n+two\n+three\n")


def test_a_file_too_large_to_hold_a_lesson_keeps_only_its_name():
    diff = NetDiff()
    diff.add(Edited("big.json", "add", [["+" + "x" * 99] * 5000]))
    assert [(file.path, file.action, file.added) for file in parse_diff(diff.text())] == [("big.json", "add", [])]


@given(st.lists(WORDS, max_size=30), WORDS)
def test_a_line_is_traced_to_an_excerpt_with_the_most_of_its_words_if_that_is_enough(excerpts, line):
    reading = Reading()
    reading.add("notes.md", "\n".join(" ".join(sorted(words)) for words in excerpts))
    most = max((len(words & line) for words in excerpts), default=0)
    found = [len(set(excerpt.text.split()) & line) for excerpt in reading.origins_of(" ".join(sorted(line)))]
    assert max(found, default=0) == (most if most >= RESEMBLANCE * len(line) else 0)


@pytest.mark.parametrize("place", range(370, 402, 4))
def test_no_cut_in_a_long_line_parts_a_secret_from_its_name(place):
    reading, secret = Reading(), "Xk29vLq8Zr41mPw7"
    reading.add("a log", f'{"a" * place} "password": "{secret}", {"b " * 300} make widgets {"c " * 300}')
    (excerpt,) = reading.origins_of("make widgets")
    assert secret not in redact(excerpt.text)


def test_a_line_of_a_private_key_is_no_excerpt():
    reading, body = Reading(), "Xk29vLq8Zr41mPw7" * 4
    header, footer = (f"-----{end} RSA PRIVATE KEY-----" for end in ("BEGIN", "END"))
    reading.add("key.pem", f"{header}\n{body[::-1]}\n{body}\n{footer}\n")
    assert body not in "".join(redact(one.text) for one in reading.origins_of("grep 'END RSA PRIVATE KEY' key.pem"))
