import hmac
import http.client
import json
import sqlite3
from contextlib import closing, suppress
from datetime import timedelta

import pytest
from dbos import DBOSClient
from hypothesis import given
from hypothesis import strategies as st

from tests.support.app import signed
from tests.support.app_github import WEBHOOK_SECRET
from wellworn.errors import InputError
from wellworn.model.base import now
from wellworn.model.job import Job
from wellworn.server.bodies import MAX_BYTES
from wellworn.server.events import EVENTS, jobs_for
from wellworn.store import workers

ABOUT = {"repository": {"id": 5, "default_branch": "trunk"}, "installation": {"id": 2}}
PUSH = json.dumps({**ABOUT, "ref": "refs/heads/trunk"}).encode()
VISIT, REFRESH = Job(kind="repository", id=5, installation=2), Job(kind="installation", id=2)
CHECK, RERUN = VISIT.but(kind="pull", pull=7), VISIT.but(kind="rerun", commit="a" * 40)


def post(server, body, headers):
    return server.http.post("/webhook", content=body, headers=headers).status_code


def test_a_burst_is_stored_as_one_job_before_it_is_acknowledged(server, queue):
    assert [post(server, PUSH, signed("push", PUSH)) for _ in range(3)] == [202] * 3
    assert queue.backlog().delayed == 1
    assert server.metrics()['wellworn_webhooks_total{event="push",status="202"}'] == 3


def test_bad_requests_are_refused_and_store_nothing(server, queue):
    good, deep = signed("push", PUSH), b"[" * 100_000
    sha1 = "sha1=" + hmac.new(WEBHOOK_SECRET.encode(), PUSH, "sha1").hexdigest()
    huge_id = json.dumps({"installation": {"id": 2**70}}).encode()
    refusals = [
        (PUSH, {"X-GitHub-Event": "push"}, 401),
        (PUSH, {"X-GitHub-Event": "push", "X-Hub-Signature": sha1}, 401),
        (PUSH, signed("push", PUSH, "another secret"), 401),
        (PUSH + b" ", good, 401),
        (PUSH, {**good, "X-Hub-Signature-256": "sha256=é".encode()}, 401),
        (PUSH, {"X-Hub-Signature-256": good["X-Hub-Signature-256"]}, 400),
        *((body, signed("push", body), 400) for body in (b"", b"{", b"[]", b"\xff", deep, huge_id)),
        (b"{", signed("star", b"{"), 400),
    ]
    assert [post(server, body, headers) for body, headers, _ in refusals] == [status for *_, status in refusals]
    assert queue.backlog().delayed == 0


def test_a_body_over_the_limit_is_refused_whether_or_not_its_length_is_declared(server):
    with closing(http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=30)) as connection:
        connection.request("POST", "/webhook", b"", {**signed("push", b""), "Content-Length": str(MAX_BYTES + 1)})
        assert connection.getresponse().status == 413
    assert post(server, (b" " * 1024**2 for _ in range(26)), signed("push", b"")) == 413
    largest = PUSH.ljust(MAX_BYTES)
    assert post(server, largest, signed("push", largest)) == 202


def test_an_event_that_we_do_not_use_is_accepted_and_adds_no_metric_of_its_own(server, queue):
    assert post(server, b"{}", signed("anything-new", b"{}")) == 204
    assert queue.backlog().delayed == 0
    assert "anything-new" not in server.http.get("/metrics").text


def test_a_job_that_cannot_be_stored_is_not_acknowledged(server, database):
    with closing(sqlite3.connect(f"{database.url.database}-queue")) as connection:
        connection.execute("ALTER TABLE workflow_status RENAME TO lost")
    assert post(server, PUSH, signed("push", PUSH)) == 503
    assert server.http.get("/readyz").json()["problems"] == ["The database does not answer."]
    assert server.metrics()["wellworn_database_up"] == 0
    assert server.status("/healthz") == 200


def test_readiness_tells_of_a_missing_worker_and_of_a_job_that_no_worker_would_run(server, database):
    assert server.http.get("/readyz").json()["problems"] == ["No worker is running."]
    workers.beat(database, workers.Heartbeat(worker="w", expires=now() + timedelta(hours=1), jobs={}, busy_seconds=0))
    assert server.status("/readyz") == 200
    client = DBOSClient(system_database_url=f"{database.url}-queue", application_name="wellworn")
    client.enqueue({"workflow_name": "run_job", "queue_name": "misspelt"})
    client.destroy()
    assert server.status("/readyz") == 503
    assert server.metrics()['wellworn_jobs{state="stranded"}'] == 1


@pytest.mark.parametrize(
    ("event", "fields", "jobs"),
    [
        ("push", {"ref": "refs/heads/trunk"}, [VISIT]),
        ("push", {"ref": "refs/heads/main"}, []),
        ("push", {"ref": "refs/tags/trunk"}, []),
        ("push", {"ref": "refs/heads/trunk", "installation": None}, []),
        ("pull_request", {"action": "closed"}, [VISIT]),
        ("pull_request", {"action": "reopened"}, [VISIT, CHECK]),
        ("pull_request", {"action": "opened"}, [CHECK]),
        ("pull_request", {"action": "synchronize"}, [CHECK]),
        ("pull_request", {"action": "edited", "changes": {"title": {"from": "x"}}}, [CHECK]),
        ("pull_request", {"action": "edited", "changes": {"base": {"ref": {"from": "x"}}}}, [CHECK]),
        ("pull_request", {"action": "edited", "changes": {"body": {"from": "x"}}}, []),
        ("pull_request", {"action": "labeled", "label": {"name": "wellworn-skip:3f9a1c2e"}}, [CHECK]),
        ("pull_request", {"action": "unlabeled", "label": {"name": "wellworn-skip"}}, [CHECK]),
        ("pull_request", {"action": "labeled", "label": {"name": "bug"}}, []),
        ("pull_request", {"action": "assigned"}, []),
        ("check_run", {"action": "rerequested", "check_run": {"name": "wellworn", "head_sha": "a" * 40}}, [VISIT]),
        (
            "check_run",
            {"action": "rerequested", "check_run": {"name": "wellworn check", "head_sha": "a" * 40}},
            [RERUN],
        ),
        ("check_suite", {"action": "rerequested", "check_suite": {"head_sha": "a" * 40}}, [VISIT, RERUN]),
        ("check_run", {"action": "completed"}, []),
        ("repository", {"action": "renamed"}, [REFRESH]),
        ("installation", {"action": "deleted"}, [REFRESH]),
    ],
)
def test_an_event_asks_for_the_jobs_that_it_concerns(event, fields, jobs):
    assert jobs_for(event, json.dumps({**ABOUT, "number": 7, **fields}).encode()) == jobs


def test_a_job_that_an_earlier_release_queued_keeps_its_subject():
    assert Job.model_validate({"kind": "repository", "id": 5, "installation": 2}).subject == "repository:5"
    assert Job.model_validate({"kind": "app", "id": 0, "installation": None}).subject == "app:0"


KEYS = st.sampled_from(["action", "ref", "installation", "repository", "id", "default_branch", "number"])
VALUES = st.recursive(st.none() | st.integers() | st.floats() | st.text(), lambda inner: st.dictionaries(KEYS, inner))


@given(st.sampled_from(sorted(EVENTS)), VALUES)
def test_any_payload_gives_a_storable_job_or_none_or_a_refusal(event, payload):
    with suppress(InputError):
        assert all(0 <= job.id < 2**63 for job in jobs_for(event, json.dumps(payload).encode()))
