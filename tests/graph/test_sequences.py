import random
from datetime import timedelta

from tests.support.patterns_to_propose import proved
from tests.support.repos import START
from wellworn.cases.independence import lineages
from wellworn.graph.sequences import procedures, successions
from wellworn.model.case import Case


def linked(work, gap=timedelta(hours=1), **fields):
    """`work` has a letter for each case in turn, which names its pattern, or a dot for none."""
    cases = [Case(id=f"c{n}", task=k, success=True, reward=1, time=START + n * gap) for n, k in enumerate(work)]
    fields = {"session": lambda case: case.id, **fields}
    cases = [case.but(**{name: value(case) for name, value in fields.items()}) for case in cases]
    kinds = sorted(set(work) - {"."})
    patterns = [proved(k, [k], cases=[c.id for c in cases if c.task == k]).but(id=k) for k in kinds]
    return successions(cases, patterns, lineages(cases))


def test_a_pattern_that_keeps_following_another_is_linked_to_it():
    (link,) = linked("AB........" * 6)
    assert (link.first, link.then, link.times, link.of, link.by_chance) == ("A", "B", 6, 6, 1.2)


def test_links_chain_into_a_longer_procedure():
    assert procedures(linked("ABC.............." * 8)) == [("A", "B", "C")]


def test_a_pattern_that_follows_everything_is_linked_to_nothing():
    assert linked("ABB.BB.BB." * 10) == []


def test_twice_is_not_regularly():
    assert linked(("AB" + "." * 200) * 2) == []


def test_work_of_other_people_or_other_weeks_is_no_next_step():
    assert linked("AB........" * 6, actor=lambda case: "dev-1" if case.task == "B" else "dev-2") == []
    assert linked("AB........" * 6, gap=timedelta(days=7)) == []


def test_one_session_counts_once():
    assert linked("AB........" * 6, session=lambda case: "same") == []


def test_one_pull_request_counts_once():
    assert linked("AB........" * 6, pull_request=lambda case: 7) == []


def test_shuffled_work_is_seldom_linked():
    chance, work = random.Random(7), list("A" * 8 + "B" * 40 + "C" * 15 + "D" * 5 + "." * 40)
    assert sum(bool(linked(chance.sample(work, len(work)))) for _ in range(200)) <= 2
