from datetime import UTC, datetime, timedelta

import pytest

from tests.support.patterns_to_propose import proved
from wellworn.model.proposal import Proposal
from wellworn.model.settings.proposals import ProposalSettings
from wellworn.usecases.proposals.pacing import preview_due, why_wait

NOW = datetime(2026, 3, 1, tzinfo=UTC)
TASKS = ["Cut a release", "Translate the manual", "Rotate the keys"]


def past(*states, days_ago=30):
    """Oldest first."""
    times = [NOW - timedelta(days=days_ago + len(states) - 1 - n) for n in range(len(states))]
    blank = Proposal(subjects=(), path="", branch="", base="", title="")
    return [
        blank.but(state=state.replace("restored", "rejected"), restored=state == "restored", opened_at=t, closed_at=t)
        for state, t in zip(states, times, strict=True)
    ]


@pytest.mark.parametrize(
    ("known", "settings", "reason"),
    [
        ([], {}, None),
        ([], {"enabled": False}, "is off"),
        (past("merged", days_ago=6), {}, "due on 2026-03-02"),
        (past("merged", days_ago=7), {}, None),
        (past("open", days_ago=0), {"interval_days": 0}, None),
        (past("open", "open"), {}, None),
        (past("open", "open", "open"), {}, "max_open"),
        (past("rejected", "rejected"), {}, None),
        (past("merged", "rejected", "rejected", "withdrawn", "rejected"), {}, "paused after 3"),
        (past("rejected", "rejected", "merged", "rejected"), {}, None),
        (past("rejected", "rejected", "restored"), {}, None),
        (past("rejected", "rejected", "rejected"), {"pause_after_rejections": 0}, None),
    ],
)
def test_the_pace(known, settings, reason):
    found = why_wait(known, ProposalSettings(**settings), NOW)
    assert reason in found if reason else found is None


@pytest.fixture
def team(team):
    for rank, task in enumerate(TASKS, 1):
        team.add(proved(task, [f"{task.split()[-1]}/{n}.txt" for n in "abc"], rank=-rank))
    return team


def test_the_first_comes_alone_and_explains_itself_then_one_a_week_best_first_from_any_store(team):
    [first] = team.due().opened
    assert ("first proposal here" in first.body, first.patterns) == (True, (team.pattern.id,))
    team.github.time += timedelta(days=6)
    known = team.new_store()
    assert "due on" in team.due().waiting
    team.workspace = known
    team.github.time += timedelta(days=1)
    [second] = team.due().opened
    assert ("first proposal here" in second.body, second.title) == (False, "Tell coding agents how to cut a release")


def test_with_no_interval_the_callers_limit_and_the_cap_still_hold(team):
    team.configure(interval_days=0)
    assert [len(team.due(limit=limit).opened) for limit in (0, None, 1, None, None)] == [0, 1, 1, 1, 0]


@pytest.mark.parametrize("kind", ["fork", "archived"])
def test_forks_and_archived_repositories_are_skipped(team, kind):
    setattr(team.hosted, kind, True)
    assert kind in team.due().waiting
    assert team.github.writes() == []


def test_what_was_closed_never_comes_back_unasked_and_a_refusal_does_not_block_the_next(team):
    team.configure(interval_days=0)
    team.hosted.close(team.propose().number, by="stale[bot]")
    weak = team.add(proved("Tune the cache", ["cache/a", "cache/b"], rank=5, confidence=0.5))
    paced = team.due(limit=1)
    assert [proposal.title for proposal in paced.opened] == ["Tell coding agents how to cut a release"]
    assert list(paced.refused) == [weak.id, team.pattern.id]
    assert "confidence: 0.50" in paced.refused[weak.id]


def test_a_chore_is_proposed_only_when_a_person_asks(team):
    chore = team.add(proved("Bump the version", ["version/a", "version/b"], rank=5, aside="it is a chore"))
    assert team.due().opened[0].patterns == (team.pattern.id,)
    assert team.propose(chore).patterns == (chore.id,)


def test_a_preview_gives_the_next_ones_in_order_and_only_the_first_explains_itself(team):
    previewed = preview_due(team.workspace, 3).opened
    assert [proposal.subjects[0].title for proposal in previewed] == [team.pattern.title, *TASKS[:2]]
    assert ["first proposal here" in proposal.body for proposal in previewed] == [True, False, False]
    assert team.github.writes() == []
