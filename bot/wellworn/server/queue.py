"""The durable job queue. This is the only module that knows DBOS."""

import math
import sqlite3
import threading
import time
from collections.abc import Callable, Collection
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions, WorkflowStatus
from filelock import FileLock
from sqlalchemy.exc import SQLAlchemyError

from wellworn.model.job import Job
from wellworn.store.database import Database, StoreError

APPLICATION = "wellworn"
QUEUE, CHECKS = "jobs", "checks"
"""Checks of pull requests have slots of their own, so that they never wait for mining."""
WORKFLOW = "run_job"
# DBOS runs a job only on the version that it was stored for, so this must outlive every upgrade.
VERSION = "1"
POLL_SECONDS = 0.25
KEEP_FINISHED = timedelta(hours=1)
CLEANING_BATCH = 500
UNFINISHED = ["DELAYED", "ENQUEUED", "PENDING"]
FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]

Perform = Callable[[Job, datetime], None]
"""Does a job, given the time at which it was asked for."""


@dataclass(frozen=True)
class Backlog:
    delayed: int
    """Waiting for a burst to end, or for a retry."""
    waiting: int
    running: int
    stranded: int
    """Stored for a queue, workflow or version that no worker has."""
    longest_wait: float
    """Seconds for which the oldest waiting job has been due."""


class Queue:
    def __init__(self, database: Database, fold_seconds: float) -> None:
        self._fold = fold_seconds
        self._url = _prepare(database)
        self._client = DBOSClient(
            system_database_url=self._url,
            serializer=DBOSPortableJSONSerializer(),
            application_name=APPLICATION,
            # With the database down, a webhook must fail within GitHub's ten seconds, not wait.
            retry_connection_errors=False,
        )
        self._stored: tuple[float, set[Job]] = (0, set())

    def ask(self, job: Job) -> None:
        """Stores the job. All that ask for it in one window of time share one run, which starts after the window."""
        # The extra half lets GitHub's replicas catch up, and covers clocks that differ a little.
        due = (math.floor(time.time() / self._fold) + 1.5) * self._fold
        window, stored = self._stored
        if window != due:
            stored = set()
            self._stored = (due, stored)
        if job not in stored:
            self._enqueue(job, asked=due, due=due)
            stored.add(job)

    def ask_at(self, job: Job, *, asked: datetime, due: datetime) -> None:
        """Stores the job once, however many ask for it with the same `asked`."""
        self._enqueue(job, asked=asked.timestamp(), due=due.timestamp())

    def _enqueue(self, job: Job, *, asked: float, due: float) -> None:
        options: EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "queue_name": _queue_of(job),
            "app_version": VERSION,
            "queue_partition_key": job.subject,
            # The time is part of the id, so a redelivery is a new job even if the first one failed.
            "workflow_id": f"{job.subject}/{job.installation or 0}@{asked:.6f}",
        }
        if (delay := due - time.time()) > 0:
            options["delay_seconds"] = delay
        try:
            self._client.enqueue(options, job.model_dump(exclude_none=True), asked)
        except SQLAlchemyError as error:
            raise StoreError(f"Cannot store the job: {getattr(error, 'orig', error)}") from error

    def work(self, worker: str, slots: int, perform: Perform) -> None:
        """Starts to run jobs in threads of this process: `slots` of each queue at once, one for each subject."""
        DBOS(
            config={
                "name": APPLICATION,
                "system_database_url": self._url,
                "application_version": VERSION,
                "executor_id": worker,
                "serializer": DBOSPortableJSONSerializer(),
                "run_migrations": False,
                "log_level": "WARNING",
            }
        )

        @DBOS.step(name="perform")
        def step(job: dict[str, Any], asked: float) -> None:
            perform(Job.model_validate(job), datetime.fromtimestamp(asked, UTC))

        @DBOS.workflow(name=WORKFLOW)
        def workflow(job: dict[str, Any], asked: float) -> None:
            step(job, asked)
            # The slot is free a moment from now. Without this it would stay empty until the next poll.
            wake = threading.Timer(0.03, DBOS.wake_queue, [_queue_of(Job.model_validate(job))])
            wake.daemon = True
            wake.start()

        limits: dict[str, Any] = {"worker_concurrency": slots, "partition_concurrency": 1}
        for name in (QUEUE, CHECKS):
            self._client.register_queue(name, **limits, polling_interval_sec=POLL_SECONDS, on_conflict="always_update")
        DBOS.launch()

    def stop_working(self, grace_seconds: int) -> None:
        """Takes no more jobs, and gives the running ones this long to end."""
        busy = any(job.executor_id == DBOS.executor_id for job in self._list(status="PENDING"))
        DBOS.destroy(workflow_completion_timeout_sec=grace_seconds if busy else 0)

    def busy_workers(self) -> set[str]:
        return {job.executor_id for job in self._list(status="PENDING") if job.executor_id}

    def recover(self, dead_workers: Collection[str]) -> int:
        return len(DBOS.recover_workflows(list(dead_workers))) if dead_workers else 0

    def clean(self, at: datetime) -> None:
        before = (at - KEEP_FINISHED).isoformat()
        while finished := self._list(status=FINISHED, end_time=before, limit=CLEANING_BATCH):
            self._client.delete_workflows([job.workflow_id for job in finished])

    def backlog(self) -> Backlog:
        jobs = self._list(status=UNFINISHED)
        known = {(WORKFLOW, queue, VERSION) for queue in (QUEUE, CHECKS)}
        ours = [job for job in jobs if (job.name, job.queue_name, job.app_version) in known]
        delayed, waiting, running = ([job for job in ours if job.status == status] for status in UNFINISHED)
        waits = (time.time() - (job.delay_until_epoch_ms or job.created_at or 0) / 1000 for job in waiting)
        return Backlog(len(delayed), len(waiting), len(running), len(jobs) - len(ours), max([0.0, *waits]))

    def close(self) -> None:
        self._client.destroy()

    def _list(self, **filters: Any) -> list[WorkflowStatus]:
        try:
            return self._client.list_workflows(**filters, load_input=False, load_output=False)
        except SQLAlchemyError as error:
            raise StoreError(f"Cannot read the queue: {getattr(error, 'orig', error)}") from error


def _queue_of(job: Job) -> str:
    return CHECKS if job.is_check else QUEUE


def _prepare(database: Database) -> str:
    """Creates or migrates the queue's tables, and returns their database's URL."""
    if not database.is_sqlite:
        url = database.url.render_as_string(hide_password=False)
        DBOS.migrate(url)
        return url
    # SQLite has one writer at a time. In a file of its own, the queue never waits for a detection's writes.
    path = Path(f"{database.url.database}-queue")
    with FileLock(f"{path}.lock"):
        path.touch(mode=0o600)
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA journal_mode=WAL")
        DBOS.migrate(f"sqlite:///{path}")
    return f"sqlite:///{path}"
