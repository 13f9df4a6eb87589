import subprocess

import pytest

from tests.support.command import Wellworn
from tests.support.repos import exporters_repo
from tests.support.transcripts import ClaudeCode
from wellworn.errors import InputError
from wellworn.model.status import Status
from wellworn.store import cases, patterns, receipts
from wellworn.store.schema import whole_schema
from wellworn.usecases.patterns.backtest import backtest, last_backtest
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.sessions.forget import allow_again, forget
from wellworn.usecases.sessions.ingest import ingest, ingested_cases

NAMES = ["csv", "xml", "yaml", "toml", "avro", "zebra"]


@pytest.fixture
def sessions(repo):
    return [ClaudeCode(repo.path, f"s{number}").add_exporter(name) for number, name in enumerate(NAMES)]


def everything_in(workspace):
    with workspace.store.read() as connection:
        return repr([connection.execute(table.select()).all() for table in whole_schema().tables.values()])


def test_a_forgotten_case_leaves_no_trace_and_does_not_come_back(database_url, workspace, sessions, cases_of):
    (case,) = (case for case in cases_of(*sessions) if "zebra" in case.task)
    (before,) = detect(workspace).patterns
    done = forget(workspace, case.id)

    assert [(one.pattern, one.after) for one in done.patterns] == [(before.id, Status.DETECTED)]
    assert {step.witnesses for step in patterns.get(workspace.store, before.id).steps} == {5}
    assert "zebra" not in everything_in(workspace)
    assert case.id not in everything_in(workspace)
    assert len(cases_of(*sessions)) == 5


def test_a_pattern_that_relied_on_forgotten_sessions_is_no_longer_offered(workspace, sessions, cases_of):
    cases_of(*sessions)
    (pattern,) = detect(workspace).patterns
    forget(workspace, "s0")
    done = forget(workspace, "s1")
    assert [(one.pattern, one.before, one.after) for one in done.patterns] == [(pattern.id, Status.DETECTED, None)]
    assert patterns.load(workspace.store, [Status.DETECTED]) == []


def test_a_proposed_pattern_that_loses_its_proof_is_flagged_for_a_person(workspace, sessions, cases_of):
    cases_of(*sessions)
    (pattern,) = detect(workspace).patterns
    patterns.move(workspace.store, pattern.id, Status.PROPOSED, who="dev-0", why="proposed")
    (affected,) = forget(workspace, "dev-0", actor=True).patterns

    assert (affected.after, affected.needs_review) == (Status.PROPOSED, True)
    assert patterns.get(workspace.store, pattern.id).witnesses == ()
    assert "lost evidence" in [receipt.event for receipt in receipts.load(workspace.store, pattern.id)]


def test_a_session_goes_with_its_sub_agents_and_its_later_work(repo, tmp_path, workspace, sessions, cases_of):
    sub_agent = ClaudeCode(repo.path, "s0", file=tmp_path / "agent.jsonl", isSidechain=True, agentId="a1")
    cases_of(*sessions[:2], sub_agent.say("Look around").run("ls"))
    assert len(forget(workspace, "s0").cases) == 2
    assert [case.session for case in cases_of(sessions[0].add_exporter("ini"), sub_agent)] == ["s1"]


def test_a_forgotten_actors_commits_stay_out_of_detection(tmp_path, workspace_at):
    workspace = workspace_at(exporters_repo(tmp_path / "exporters", count=9).path)
    detect(workspace)
    assert len(forget(workspace, "DEV-1", actor=True).cases) == 3

    (pattern,) = detect(workspace).patterns
    assert {witness.actor for witness in pattern.witnesses} == {"dev-0", "dev-2"}
    assert "dev-1" not in {case.actor for case in cases.load(workspace.store)}
    allow_again(workspace, "dev-1", actor=True)
    assert len(detect(workspace).patterns[0].witnesses) == 9


def test_a_dry_run_changes_nothing_and_undo_lets_a_session_be_found_again(workspace, sessions):
    ingest(workspace)
    assert len(forget(workspace, "s0", dry_run=True).cases) == 1
    assert len(ingested_cases(workspace)) == 6
    forget(workspace, "s0")
    allow_again(workspace, "s0")
    assert ingest(workspace).changed == 1
    with pytest.raises(InputError, match="'s0' was not forgotten"):
        allow_again(workspace, "s0")


def test_the_command_says_what_it_forgot_and_refuses_an_unknown_name(repo, sessions, cases_of):
    cases_of(*sessions)
    assert Wellworn(repo.path).text("forget", "s0") == "Forgot 1 case.\n"
    assert "no case or session 's0'" in Wellworn(repo.path).refusal("forget", "s0")


def test_a_backtest_leaves_out_forgotten_commits_and_an_earlier_one_is_dropped(tmp_path, workspace_at):
    workspace = workspace_at(exporters_repo(tmp_path / "exporters", count=12).path)
    detect(workspace)
    before = backtest(workspace)
    forget(workspace, "dev-1", actor=True)
    assert last_backtest(workspace) is None
    after = backtest(workspace)
    assert after.mined + after.asked == before.mined + before.asked - 4


def test_forgotten_text_is_in_none_of_the_stores_files_while_it_is_open(own_home, workspace, sessions, cases_of):
    cases_of(*sessions)
    detect(workspace)
    forget(workspace, "s5")
    assert subprocess.run(["grep", "-rqa", "zebra", own_home / "store"]).returncode == 1
