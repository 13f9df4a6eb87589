from tests.support.patterns_to_propose import proved
from tests.support.sessions_that_ran import ran
from wellworn.model.claim import Held, Step
from wellworn.report.grid import grid_of

SIGNS = {"witness": "x", "missed": "o", "uncounted": "."}


def claim(cases, of, kind="file", reason=None, **fields):
    values = {
        "kind": kind,
        "key": f"{kind} {cases}",
        "witnesses": len(cases),
        "of": of,
        "cases": tuple(cases),
        **fields,
    }
    return Held(**values, reason=reason) if reason else Step(**values)


def grid(steps, held=(), cases=None):
    return grid_of(proved("Release", [], cases="abcdefgh").but(steps=steps, held=held), cases or {})


def drawn(rows):
    return ["".join(SIGNS[mark] for mark in row.marks) for row in rows]


def test_columns_are_the_witnesses_that_the_proof_counted_and_no_older_ones():
    assert drawn(grid([claim("abd", 5)]).kept) == ["xxoxo"]


def test_a_commit_neither_reproduces_nor_misses_a_command():
    cases = {name: ran("make") if name in "bcef" else ran(origin="history") for name in "abcdefgh"}
    assert drawn(grid([claim("abcdef", 6), claim("bce", 4, "command")], cases=cases).kept) == ["xxxxxx", ".xx.xo"]


def test_cases_that_echo_one_source_are_not_shown_as_having_missed():
    held = [claim("a", 1, "line", "one origin: 4 of its witnesses had read it in NOTES.md")]
    (rows,) = grid([claim("abcd", 4)], held).held.values()
    assert drawn(rows) == ["x..."]


def test_a_line_stands_under_its_file():
    steps = [claim("abc", 3, path="a"), claim("abc", 3, path="b"), claim("abc", 3, "line", path="a")]
    assert [(row.step.path, row.under_its_file) for row in grid(steps).kept] == [
        ("a", False),
        ("a", True),
        ("b", False),
    ]


def test_a_row_is_worded_by_its_kind():
    (row,) = grid([claim("abc", 3, "recovery", text="make deps", trigger="missing module")]).kept
    assert "".join(text for text, _ in row.sentence) == "On missing module: run make deps, then try again"
    assert [text for text, is_code in row.sentence if is_code] == ["missing module", "make deps"]


def test_a_claim_held_for_its_risk_is_in_sight_however_many_are_held_for_their_count():
    held = [*[claim("abcd", 8, reason="too rare")] * 20, claim("abc", 3, "command", "high risk")]
    found = grid([], held)
    assert [(reason, len(rows)) for reason, rows in found.held.items()] == [("high risk", 1), ("too rare", 4)]
    assert len(found.more_held["too rare"]) == 16
