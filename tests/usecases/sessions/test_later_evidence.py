from datetime import timedelta

import pytest

from tests.support.transcripts import ClaudeCode
from wellworn.cases.reward import explain_reward
from wellworn.model.case import Case
from wellworn.sources.history import read_history
from wellworn.usecases.patterns.history import update_rewards
from wellworn.usecases.sessions.ingest import ingested_cases, store_cases


@pytest.fixture
def session(repo):
    return ClaudeCode(repo.path, time=repo.time).say("Add a csv exporter").create("csv.py", "a\n")


@pytest.fixture
def updated(workspace):
    def update():
        update_rewards(workspace, read_history(workspace.git, "HEAD", 100))
        return next(case for case in ingested_cases(workspace) if case.origin == "session")

    return update


def test_a_merge_raises_the_reward_and_a_revert_ends_it(repo, session, cases_of, updated):
    commit = repo.commit("Export csv", {"csv.py": "a\n"})
    assert cases_of(session.commit(commit, "Other words"))[0].reward == 0.7
    assert updated().reward == 1

    repo.git("revert", "--no-edit", commit)
    case = updated()
    assert not case.success
    assert explain_reward(case) == f"0.00: it was committed (Other words) +0.20; it was reverted ({commit[:12]}) -1.50"
    assert cases_of(session) == [case]


def test_squashed_work_is_known_by_its_pull_request(repo, session, cases_of, updated):
    cases_of(session.commit("abc1234", "wip").run("gh pr create", output="https://example.com/acme/project/pull/7\n"))
    squashed = repo.commit("Export csv (#7)", {"csv.py": "a\n"})
    assert updated().commits == ("abc1234", squashed)


@pytest.mark.parametrize(
    ("path", "days", "reward"), [("csv.py", 1, 1), ("other.py", 1, 0.7), ("csv.py", -1, 0.7), ("csv.py", 100, 0.7)]
)
def test_rebased_work_is_known_by_its_subject_files_and_time(repo, session, cases_of, updated, path, days, reward):
    cases_of(session.commit("abc1234", "Export csv"))
    repo.commit("Export csv", {path: "a\n"}, after=timedelta(days=days))
    assert updated().reward == reward


def test_a_failed_review_ends_the_reward(workspace, session, cases_of, updated):
    cases_of(session.run("pytest").commit("abc1234", "Export csv"))
    pull = Case(
        id="#7", task="x", success=False, reward=0, origin="pull_request", pull_request=7, commits=("abc1234f",)
    )
    store_cases(workspace, [pull])
    assert explain_reward(updated()).startswith("0.35: ")
