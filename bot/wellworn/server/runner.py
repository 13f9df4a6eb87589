"""Runs one job: skips it if another run has covered it, and stores a retry if it fails."""

import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta

import structlog

from wellworn.errors import WellwornError
from wellworn.model.base import now
from wellworn.model.job import Job, Postponed, Skipped
from wellworn.server.queue import Queue
from wellworn.store import runs
from wellworn.store.database import Database

LONGEST_BACKOFF_SECONDS = 6 * 3600
MOST_CRASHES = 3
MOST_WAITS = 3
log = structlog.get_logger(__name__)


class Runner:
    def __init__(self, database: Database, queue: Queue, do: Callable[[Job], Iterable[Job]], retry: float) -> None:
        self._database, self._queue, self._do, self._retry_seconds = database, queue, do, retry
        self._counting = threading.Lock()
        self._outcomes: Counter[str] = Counter()
        self._busy_seconds = 0.0

    def totals(self) -> tuple[dict[str, int], float]:
        with self._counting:
            return dict(self._outcomes), self._busy_seconds

    def perform(self, job: Job, asked: datetime) -> None:
        started = time.perf_counter()
        with structlog.contextvars.bound_contextvars(job=job.subject):
            outcome = self._run_until_recorded(job, asked)
            seconds = time.perf_counter() - started
            log.info("job", outcome=outcome, seconds=round(seconds, 3))
        with self._counting:
            self._outcomes[outcome] += 1
            self._busy_seconds += seconds

    def _run_until_recorded(self, job: Job, asked: datetime) -> str:
        """While the database is down no retry can be stored, so the job keeps its place in the queue."""
        while True:
            try:
                return self._run(job, asked)
            except WellwornError as error:
                log.error("job not recorded", error=str(error))
                time.sleep(self._retry_seconds)

    def _run(self, job: Job, asked: datetime) -> str:
        last, covered = runs.get(self._database, job.subject), now()
        if last.covered > asked:
            return "folded"
        runs.put(self._database, last.but(unfinished=last.unfinished + 1))
        outcome, failures, retry_at = "done", 0, None
        try:
            if last.unfinished >= MOST_CRASHES:
                # A repository that exhausts the memory would otherwise take down one worker after another.
                raise WellwornError(f"A worker died during each of this job's last {last.unfinished} runs.")
            for follower in self._do(job):
                self._queue.ask(follower)
        except Skipped:
            # Its repository may be being stored at this moment, with an earlier time, and must then still be due.
            covered = last.covered
            # No visit makes up for a check, so it waits a little for the installation's job that it asked for.
            if job.is_check and job.installation and last.failures < MOST_WAITS:
                outcome, failures = "postponed", last.failures + 1
                retry_at = now() + timedelta(seconds=backoff(self._retry_seconds, failures))
        except Postponed as postponed:
            log.warning("job postponed", until=postponed.until.isoformat())
            outcome, failures, retry_at = "postponed", last.failures, postponed.until
        except Exception as error:
            log.error("job failed", error=str(error), exc_info=not isinstance(error, WellwornError))
            outcome, failures = "failed", last.failures + 1
            retry_at = now() + timedelta(seconds=backoff(self._retry_seconds, failures) * random.uniform(0.8, 1))
        # The retry is stored first: a crash between the two repeats the job, where the other order would lose it.
        if retry_at:
            self._queue.ask_at(job, asked=now(), due=retry_at)
        runs.put(self._database, last.but(covered=covered, failures=failures, retrying=bool(retry_at), unfinished=0))
        return outcome


def backoff(first_seconds: float, failures: int) -> float:
    return min(first_seconds * 2.0 ** min(failures - 1, 64), LONGEST_BACKOFF_SECONDS)
