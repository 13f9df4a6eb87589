"""One run: the App is installed on a new repository, opens a draft, and a person closes it."""

import itertools
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass

import httpx
from dbos import DBOSClient

from scripts.fault_runs.github import TIMEOUT_SECONDS, Fault, FaultyGitHub, Trace
from scripts.fault_runs.processes import Process, ServerProcess
from tests.support.app import UNPACED, app_environment, merge_exporter, wait_for
from tests.support.github_serving import on_loopback
from tests.support.repos import exporters_repo
from wellworn.server.queue import APPLICATION, UNFINISHED

OTHER_KINDS = ("5xx", "timeout", "dropped connection", "rate limit")
SERVER_KILL_SHARE = 0.15
AT_ONCE = 6
MOST_ROUNDS = 5
PATIENCE_SECONDS = 900


@dataclass
class Report:
    runs: int
    kill_points: int
    struck: dict
    """How many runs met each kind of fault."""
    server_kills: int
    deliveries: int
    repeated: int
    lost: list
    doubled: list


class Bench:
    def __init__(self, github, server, queue, source, seed):
        self.github, self.server, self.queue, self.source, self.seed = github, server, queue, source, seed
        self.repositories, self.sent, self.lost = {}, [], []

    def run(self, number, fault):
        github, chance = self.github, random.Random(f"{self.seed} {number}")
        with github.lock:
            repository = self.repositories[number] = github.add_repository(f"acme/run-{number}", self.source)
            trace = github.traces[number] = Trace(fault)
            events = [github.install(repository, installation=number)]
            events += [merge_exporter(github, repository, 4), github.event(repository, "push")]
        self._deliver(events if fault else events[:1], [], chance if fault else None)
        if not self._reaches(repository, "Open proposals: 1") or not _is_marked(github.proposals(repository)[0]):
            return self.lost.append(f"run {number} has no labelled draft: {fault}")
        proposal = github.proposals(repository)[0]
        with github.lock:
            trace.stage = "close"
            repository.close(proposal.number)
        self._deliver([github.event(repository, "pull_request", "closed")], events, chance if fault else None)
        if not self._reaches(repository, "Nothing to propose now") or proposal.branch in repository.branches():
            self.lost.append(f"run {number} did not act on the rejection: {fault}")
        return None

    def _deliver(self, news, stale, chance):
        """Half the runs get one event once, so that no other delivery can make up for its loss."""
        deliveries = news[:1]
        if chance and chance.random() < 0.5:
            deliveries = [*news, *chance.choices([*news, *stale], k=3)]
            chance.shuffle(deliveries)
        for delivery in deliveries:
            wait_for(lambda delivery=delivery: self._acknowledged(delivery), "an acknowledgement")
        self.sent.append((len(deliveries), 3 if len(deliveries) > 1 else 0))
        if chance and chance.random() < SERVER_KILL_SHARE:
            self.server.kill_and_restart()

    def _acknowledged(self, delivery):
        with suppress(httpx.TransportError):
            self.server.deliver(delivery)
            return True
        return False

    def _reaches(self, repository, title):
        """False if the queue has run dry first."""
        deadline, looks = time.monotonic() + PATIENCE_SECONDS, itertools.count(1)
        while True:
            is_over = next(looks) % 10 == 0 and (self.is_idle() or time.monotonic() > deadline)
            reached = any(run["output"]["title"] == title for run in self.github.check_runs[repository.id])
            if reached or is_over:
                return reached
            time.sleep(0.2)

    def is_idle(self):
        """The reconcile is held back for good, so it does not count."""
        subjects = ["installation:", "repository:"]
        return not self.queue.list_workflows(status=UNFINISHED, workflow_id_prefix=subjects, limit=1, load_input=False)


def run_faults(folder, database_url, workers, runs, seed):
    with ExitStack() as stack:
        github, log = FaultyGitHub(folder / "github"), folder / "log"

        def environment():
            url = stack.enter_context(on_loopback(github)).url
            settings = {"RECONCILE_SECONDS": 86_400, "HEARTBEAT_SECONDS": 0.5, "JOBS": 4 // workers}
            given = app_environment(url, DATABASE_URL=database_url, GITHUB_TIMEOUT_SECONDS=TIMEOUT_SECONDS, **settings)
            return {**given, "XDG_CACHE_HOME": str(folder / f"cache-{httpx.URL(url).port}")}

        server = ServerProcess(environment(), log)
        stack.callback(server.stop)
        for _ in range(workers):
            worker = Process(environment(), log)
            github.workers[github.site.removeprefix("http://")] = worker
            stack.callback(worker.stop)
        wait_for(lambda: server.status("/healthz") == 200, "the server")
        queue_url = f"{database_url}-queue" if database_url.startswith("sqlite") else database_url
        queue = DBOSClient(system_database_url=queue_url, application_name=APPLICATION)
        stack.callback(queue.destroy)
        bench = Bench(github, server, queue, exporters_repo(folder / "source", 4, UNPACED).path, seed)
        bench.run(1, None)
        kills = _kill_points(github.traces[1].steps)
        plan = _plan(kills, runs, chance := random.Random(seed))
        for _ in range(MOST_ROUNDS):
            numbers = range(len(github.traces) + 1, len(github.traces) + 1 + len(plan))
            with ThreadPoolExecutor(AT_ONCE) as pool:
                list(pool.map(bench.run, numbers, plan))
            wait_for(bench.is_idle, "the queue to empty", PATIENCE_SECONDS)
            # Timing can spare a run the request that it was to be struck at. That fault gets another run and request.
            missed = (github.traces[number].fault for number in numbers if not github.traces[number].struck)
            plan = [fault._replace(step=chance.choice(kills).step, after=False) for fault in missed]
    return Report(
        runs=len(github.traces) - 1,
        kill_points=len(kills),
        struck=dict(Counter(trace.fault.kind for trace in github.traces.values() if trace.struck)),
        server_kills=server.kills,
        deliveries=sum(count for count, _ in bench.sent),
        repeated=sum(count for _, count in bench.sent),
        lost=bench.lost,
        doubled=[f"run {number}" for number, one in bench.repositories.items() if len(github.proposals(one)) > 1],
    )


def _kill_points(steps):
    """Before each request of a run with no fault, and after each write. A token is not asked for every time."""
    # A visit ends with its check run. Whether another follows in the same stage depends on timing.
    ends = {s.stage: at for at, s in reversed(list(enumerate(steps))) if s.method != "GET" and "check-runs" in s.path}
    steps = [step for at, step in enumerate(steps) if at <= ends[step.stage]]
    sure = [step for step in steps if "access_tokens" not in step.path or (step.stage, step.occurrence) == ("open", 1)]
    writes = [step for step in sure if step.method != "GET" and "upload-pack" not in step.path]
    return [*(Fault("kill", step, False) for step in sure), *(Fault("kill", step, True) for step in writes)]


def _plan(kills, runs, chance):
    """Every kill point if there are runs enough, and the other faults in turn. Writes are struck most."""
    chosen = chance.sample(kills, min(len(kills), max(runs - len(OTHER_KINDS), 1)))
    weights = [1 if fault.step.method == "GET" else 3 for fault in kills]
    others = zip(itertools.cycle(OTHER_KINDS), chance.choices(kills, weights, k=runs - len(chosen)))
    plan = [*chosen, *(Fault(kind, at.step, at.after and kind != "rate limit") for kind, at in others)]
    chance.shuffle(plan)
    return plan


def _is_marked(pull):
    return pull.draft and sorted(pull.labels) == ["automated", "learned-pattern"]
