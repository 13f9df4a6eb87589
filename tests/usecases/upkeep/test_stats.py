from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from tests.support.command import Wellworn
from tests.support.sessions_that_ran import fails
from wellworn.errors import InputError
from wellworn.model.proposal import Proposal
from wellworn.model.rates import difference, rate
from wellworn.recall.query import Asker
from wellworn.stats.figures import ProposalCounts
from wellworn.stats.period import start_of
from wellworn.stats.summary import summary
from wellworn.store import proposals
from wellworn.usecases.agents.feedback import give_feedback
from wellworn.usecases.agents.recall import recall
from wellworn.usecases.upkeep.pause import pause, resume
from wellworn.usecases.upkeep.stats import log, stats

NOW = datetime(2026, 3, 15, tzinfo=UTC)


def rate_of(count, total):
    return rate(number < count for number in range(total))


@pytest.mark.parametrize(("count", "total"), [(0, 5), (5, 5), (7, 9), (56, 70)])
def test_intervals_agree_with_scipy(count, total):
    found = rate_of(count, total)
    assert (found.low, found.high) == pytest.approx(tuple(binomtest(count, total).proportion_ci(method="wilson")))


def test_a_difference_has_newcombes_interval_and_needs_five_on_each_side():
    assert str(difference(rate_of(56, 70), rate_of(48, 80))) == "+0.20 (+0.05 to +0.33)"
    assert difference(rate_of(4, 4), rate_of(0, 80)) is None


@pytest.mark.parametrize(
    "period", ["7d", "7D", " 7 days ", "1w", "168h", "2026-03-08", "2026/03/08", "2026-03-08t02:00+02"]
)
def test_a_period_may_be_spelt_in_several_ways(period):
    assert start_of(period, NOW) == NOW - timedelta(days=7)


@given(st.text("0123456789dwy-:TZ+ ", max_size=24))
def test_any_period_is_read_or_refused(period):
    try:
        assert start_of(period, NOW) <= NOW
    except InputError as error:
        assert period in str(error)


def test_outcomes_are_split_by_whether_the_session_was_given_the_pattern(merged):
    for number in range(5):
        asker = Asker(session=f"given-{number}")
        recall(merged.workspace, "Add pdf exporter", asker=asker)
        give_feedback(merged.workspace, merged.id, number > 0, asker=asker)
    recall(merged.workspace, "Rotate the TLS keys")
    merged.work(2, success=True), merged.work(4, success=False, follows=False)
    found = stats(merged.workspace)
    [pattern] = found.patterns
    assert (pattern.deliveries, pattern.given, pattern.not_given) == (5, rate_of(4, 5), rate_of(2, 6))
    assert found.recall.hits == rate_of(5, 6)
    assert found.recall.tokens == pattern.tokens > 100
    assert [band.success for band in found.calibration.bands] == [rate_of(4, 5)]
    assert found.calibration.baseline == pytest.approx(0.16)
    assert "| 4 of 5, 80% (38% to 96%) | 2 of 6, 33% (10% to 70%) | +0.47" in summary(found)


def test_a_weekly_summary_counts_that_week_and_knows_what_it_repeats(detected):
    def week(number, state):
        times = {"opened_at": detected.repo.time, "closed_at": detected.repo.time}
        facts = {"subjects": (), "path": "", "branch": "", "base": "", "title": ""}
        proposals.save(detected.workspace.store, Proposal(state=state, number=number, **times, **facts))
        failure = fails("pytest", "ModuleNotFoundError: No module named 'yaml'")
        detected.work(1, success=True, commands=[failure, failure], corrections=["Use uv, not pip."])

    week(1, "merged"), detected.wait(14), week(2, "rejected")
    whole, last = stats(detected.workspace), stats(detected.workspace, "7d")
    assert (whole.proposals, last.proposals) == (ProposalCounts(2, 1, 1, 0), ProposalCounts(1, 0, 1, 0))
    assert [(w.repeated_mistakes, w.corrections, w.repeated_corrections) for w in whole.mistakes.weeks] == [
        (0, 1, 0),
        (1, 1, 1),
    ]
    assert last.mistakes.weeks == whole.mistakes.weeks[1:]
    assert [("yaml" in error.text, error.sessions) for error in last.mistakes.errors] == [(True, 2)]


def test_gaps_are_frequent_or_failing_tasks_that_no_skill_covers(merged):
    merged.work(6, success=True)
    merged.work(2, success=False, task="Rotate the TLS keys | @ops <b>", files=())
    merged.work(4, success=True, task="Fix a typo", files=())
    merged.work(6, success=True, task="Translate the manual", files=(), skills=["translations"])
    for number in range(5):
        recall(merged.workspace, "Upgrade the database server", asker=Asker(session=f"asked-{number}"))
    found = stats(merged.workspace)
    assert [(gap.task.split()[0], gap.times, gap.failures) for gap in found.gaps] == [
        ("Rotate", 2, 2),
        ("Upgrade", 5, 0),
    ]
    assert r"| Rotate the TLS keys \| `@ops` \<b\> |" in summary(found)


def test_the_log_has_a_receipt_for_each_move(merged):
    pause(merged.workspace, merged.id, "Wrong for now"), resume(merged.workspace, merged.id)
    found = log(merged.workspace, merged.id[:4].upper())
    assert [receipt.after for receipt in found] == ["detected", "merged", "paused", "merged"]
    assert (found[2].who, found[2].why) == ("dev-0", "Wrong for now")
    assert "merged → paused" in Wellworn(merged.repo.path).text("log", "--since", "1d")
    with pytest.raises(InputError, match="0badc0de"):
        log(merged.workspace, "0badc0de")


def test_stats_of_a_new_repository_say_that_there_is_nothing_yet(repo):
    assert "- Patterns: none yet" in Wellworn(repo.path).text("stats", "--since", "7d")
