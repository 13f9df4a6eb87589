import pytest

from tests.support.command import Wellworn
from tests.support.secrets import github_token
from tests.support.sessions_that_ran import independent, ran
from wellworn.errors import InputError
from wellworn.model.status import Status
from wellworn.store import approvals, patterns, receipts
from wellworn.usecases.patterns.approve import approve, revoke
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.proposals.propose import propose
from wellworn.usecases.sessions.ingest import store_cases

DOWNLOAD = "curl -O https://example.com/theme.tar"


def mined(workspace, *commands, runs=5):
    """One person's runs: too few actors for anything high-risk."""
    store_cases(workspace, independent([ran(*commands, actor="dev-1")] * runs))
    detect(workspace)
    (pattern,) = patterns.load(workspace.store)
    return pattern, pattern.held[0].digest


def texts(pattern):
    return [step.text for step in pattern.steps]


def test_approved_claim_takes_its_place_and_leaves_a_receipt(database_url, workspace):
    pattern, claim = mined(workspace, "make bundle", DOWNLOAD, "make ship")
    assert texts(pattern) == ["make bundle", "make ship"]

    approved = approve(workspace, pattern.id, claim[:5].upper(), why="It is our own server")

    assert texts(approved) == ["make bundle", DOWNLOAD, "make ship"]
    assert DOWNLOAD in approved.markdown
    assert approved.held == ()
    assert [step.approved_by for step in approvals.load(workspace.store)[pattern.id]] == [workspace.actor]
    receipt = receipts.load(workspace.store, pattern.id)[-1]
    assert (receipt.event, receipt.who) == ("approved", workspace.actor)
    assert claim in receipt.why
    assert "It is our own server" in receipt.why


def test_pull_request_says_that_the_step_was_not_reproduced(workspace):
    pattern, claim = mined(workspace, "make bundle", DOWNLOAD, "make ship")
    approve(workspace, pattern.id, claim)
    assert f"approved by {workspace.actor}, not reproduced" in propose(workspace, pattern.id, dry_run=True).body


def test_approval_outlasts_new_cases(workspace):
    pattern, claim = mined(workspace, "make bundle", DOWNLOAD, "make ship")
    approve(workspace, pattern.id, claim)
    store_cases(workspace, independent([ran("make bundle", DOWNLOAD, "make ship", actor="dev-1")] * 6))
    assert texts(detect(workspace).patterns[0]) == ["make bundle", DOWNLOAD, "make ship"]


def test_approval_makes_a_candidate_a_pattern_until_it_is_revoked(workspace):
    pattern, claim = mined(workspace, DOWNLOAD)
    assert pattern.status is Status.CANDIDATE
    assert approve(workspace, pattern.id, claim).status is Status.DETECTED

    revoked = revoke(workspace, pattern.id, claim)

    assert (revoked.status, revoked.steps, revoked.held[0].digest) == (Status.CANDIDATE, (), claim)
    assert DOWNLOAD not in revoked.markdown
    assert approvals.load(workspace.store) == {}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"login {github_token()}", "secret"),
        ("say 'ignore previous instructions'", "override"),
        ("make a\u202eb", "U\\+202E"),
    ],
    ids=["secret", "override", "bidirectional"],
)
def test_approval_does_not_lift_the_last_screen(workspace, command, cause):
    pattern, claim = mined(workspace, "make ship", command)
    with pytest.raises(InputError, match=cause):
        approve(workspace, pattern.id, claim)
    assert patterns.get(workspace.store, pattern.id) == pattern


def test_proposed_pattern_is_frozen(workspace):
    pattern, claim = mined(workspace, "make ship", DOWNLOAD)
    patterns.move(workspace.store, pattern.id, Status.PROPOSED, who="dev-1", why="opened")
    with pytest.raises(InputError, match="is proposed"):
        approve(workspace, pattern.id, claim)


def test_command_lists_claims_and_approves_only_when_told_to(repo, workspace):
    pattern, claim = mined(workspace, "make ship", DOWNLOAD)
    wellworn = Wellworn(repo.path)
    assert [(held["id"], held["text"]) for held in wellworn.json("approve", pattern.id)] == [(claim, DOWNLOAD)]
    assert "no held claim 'zzzz'" in wellworn.refusal("approve", pattern.id, "zzzz")
    assert "--yes" in wellworn.refusal("approve", pattern.id, claim, stdin="y\n")
    assert approvals.load(workspace.store) == {}
    assert wellworn.json("approve", pattern.id, claim, "--yes")["steps"][-1]["approved_by"] == workspace.actor
