from datetime import timedelta

import pytest

from tests.support.repos import START
from wellworn.cases.evidence import Sessions, gather
from wellworn.cases.fate import Fates
from wellworn.cases.independence import join_same_patches, lineages
from wellworn.model.case import Case, FileChange, Source


def session(number, day=None, **fields):
    known = {"id": f"c{number}", "session": f"s{number}", "actor": "dev-1", "task": "Export", "origin": "session"}
    time = START + timedelta(days=number if day is None else day)
    return Case(success=True, reward=0.7, time=time, **known | fields)


def commit(number, day=None, **fields):
    name = f"{number:07}"
    return session(number, day, **{"id": name, "commits": (name,), "origin": "history", "session": None} | fields)


def count(*cases):
    return len(set(lineages(cases).values()))


def wrote(*numbers, sign="+"):
    return "--- a/a.py\n+++ b/a.py\n@@\n" + "".join(f"{sign}total = add(total, column_{n})\n" for n in numbers)


@pytest.mark.parametrize(
    ("branch", "witnesses"),
    [("feature/export", 1), ("release/export", 1), ("develop", 4), ("HEAD", 4), ("release/2.1", 4), ("live", 4)],
)
def test_sessions_on_one_branch_are_one_witness_unless_all_work_happens_there(branch, witnesses):
    assert count(*gather([], [session(n, branch=branch) for n in range(4)], {}, "live")) == witnesses


def test_a_branch_that_a_team_shares_is_known_by_its_people_its_pull_requests_or_its_age():
    assert count(*(session(n, branch="team", actor=f"dev-{n}") for n in range(3))) == 3
    assert count(*(session(n, branch="team", pull_request=n + 1) for n in range(3))) == 3
    assert count(*(session(n, 20 * n, branch="team") for n in range(6))) == 6


def test_a_merge_or_a_long_pause_frees_a_branchs_name():
    assert count(*(session(day, branch="fix") for day in (0, 1, 60, 61))) == 2
    assert count(*(make(day, branch="fix") for day, make in enumerate([session, commit, session, commit]))) == 2


def test_a_pull_request_is_one_witness_with_any_number_of_its_sessions():
    named = [session(n, branch="export", checkpoints=(f"k{n}",) * (n % 2)) for n in range(20)]
    assert count(commit(30, checkpoints=tuple(f"k{n}" for n in range(20))), *named) == 1


def test_a_sessions_commits_are_one_witness():
    made = [commit(n, checkpoints=(f"k{n}",)) for n in range(1, 9)]
    assert count(session(0, checkpoints=tuple(f"k{n}" for n in range(1, 9))), *made) == 1


@pytest.mark.parametrize(("sessions", "witnesses"), [(5, range(1, 2)), (60, range(12, 31))])
def test_sessions_that_each_share_a_commit_with_the_next_do_not_chain_without_end(sessions, witnesses):
    assert count(*(session(n, commits=(f"{n:07}", f"{n + 1:07}")) for n in range(sessions))) in witnesses


@pytest.mark.parametrize(
    ("later", "witnesses"),
    [
        (session(1, diff=wrote(*range(2, 10))), 1),
        (session(1, diff=wrote(*range(6), sign="-")), 1),
        (session(1, diff=wrote(*range(8)), actor="dev-2"), 2),
        (session(9, diff=wrote(*range(8))), 2),
        (session(1, diff=wrote(*range(4, 12))), 2),
        (session(1, diff=wrote(*range(50))), 2),
    ],
)
def test_one_persons_overlapping_diffs_are_one_witness(later, witnesses):
    assert count(session(0, diff=wrote(*range(8))), later) == witnesses


def test_a_commit_is_one_with_its_authors_session_that_wrote_most_of_it_but_not_with_another_commit():
    landed = [commit(1, diff=wrote(*range(8)))]
    assert len(join_same_patches([landed, [session(0, diff=wrote(*range(6)))]])) == 1
    assert len(join_same_patches([landed, [commit(0, diff=wrote(*range(6)))]])) == 2


def test_a_commit_has_read_what_the_sessions_in_its_trailer_read():
    page = Source(name="page", text="Run it")
    sessions = Sessions([session(0, checkpoints=("k",), sources=(page,)), session(1, task="Other")])
    heard = sessions.behind(commit(2, checkpoints=("k",)))
    assert (heard.sources, heard.asked) == ((page,), ("Export",))


def test_each_task_of_a_session_shares_the_fate_of_the_commit_that_carried_it():
    ours, other = ((FileChange(action="modify", path=path),) for path in ("a.py", "b.py"))
    first, reverted = commit(2, checkpoints=("k1",), files=other), commit(4, checkpoints=("k2",), files=ours)
    fates = Fates([reverted.but(success=False), first])

    def fate(day, files):
        return [one.kind for one in fates.updated(session(day, checkpoints=("k1", "k2", "k3"), files=files)).signals]

    assert [fate(1, other), fate(1, ours), fate(3, other), fate(5, ours)] == [
        ["merged"],
        ["reverted"],
        ["reverted"],
        [],
    ]
