from wellworn.model.claim import Step
from wellworn.model.pattern import Fingerprint, Known, Pattern
from wellworn.model.status import Status


def doing(*commands, routine=(), **fields):
    steps = [Step(kind="command", key=run, text=run, witnesses=3, of=3, routine=run in routine) for run in commands]
    return Pattern(id="".join(commands), title="Work", status=Status.DETECTED, markdown="", steps=steps, **fields)


def test_the_closest_comes_first_and_one_shared_step_is_not_enough():
    near, same, unlike = doing("a", "b", "x"), doing("a", "b", "c", "d"), doing("a")
    assert Known([unlike, near, same]).same_as(doing("a", "b", "c").fingerprint) == [same, near]


def test_a_pattern_is_known_by_what_it_was_and_by_its_witnesses():
    drifted = doing("x", "y", lineage=[doing("a", "b").fingerprint, Fingerprint(witnesses=("w1", "w2"))])
    for earlier in (doing("a", "b").fingerprint, Fingerprint(witnesses=("w1", "w2", "w3"))):
        assert Known([drifted]).same_as(earlier) == [drifted]


def test_routine_steps_make_no_two_patterns_the_same():
    known, other = doing("a", "b", "x", routine="ab"), doing("a", "b", "y")
    assert Known([known]).same_as(other.fingerprint) == []
    assert Known([known]).same_as(other.fingerprint, other.routine) == [known]
