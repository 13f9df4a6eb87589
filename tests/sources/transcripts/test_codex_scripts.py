import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellworn.sources.transcripts.codex_scripts import Result, results_in

CUT = "Warning: truncated output (original token count: 9)\nTotal output lines: 2\n\n"


def whole(code, output):
    return json.dumps({"exit_code": code, "output": output}, separators=(",", ":"))


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        (["no", "EXIT=1"], [Result(1, "no")]),
        (["", "SESSION_ID=7", "EXIT=undefined"], [Result(None, "", 7)]),
        (['{"exit_code":2}', "no"], [Result(2, "no")]),
        (["a", "\n---EXIT:0---\n", "b", "\n---EXIT:1---\n"], [Result(0, "a"), Result(1, "b")]),
        (["a", "\n---NEXT---\n", "", "\n---NEXT---\n"], [Result(None, "a"), Result(None, "")]),
        ([f"{CUT}{whole(0, 'a')}\n{whole(1, 'b')}"], [Result(0, "a"), Result(1, "b")]),
        ([CUT + '{"session_id":7,"output":"a\\…9 tokens truncated…b"}'], [Result(None, "a…9 tokens truncated…b", 7)]),
    ],
)
def test_each_command_of_a_script_gets_what_was_printed_of_it(printed, expected):
    assert results_in(printed, len(expected)) == expected


@given(st.lists(st.sampled_from(["", "a", CUT, "EXIT=1", "---", whole(1, "b"), '{"output":"'])), st.integers(0, 3))
def test_results_are_one_for_each_command_or_none(printed, commands):
    assert len(results_in(printed, commands)) in (0, commands)
