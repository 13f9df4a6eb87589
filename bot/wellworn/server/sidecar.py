"""The worker that `serve` runs beside itself.

It has a process of its own, so that mining never holds the interpreter's lock while a webhook waits, and a job
that exhausts the memory does not take the server with it.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

import structlog

from wellworn.server.settings import AppSettings
from wellworn.store import workers
from wellworn.store.database import Database, StoreError

NICENESS = 5
RESTART_SECONDS = 1
STOP_SECONDS = 20
CAN_HOLD_SIGNALS = hasattr(signal, "pthread_sigmask")
log = structlog.get_logger(__name__)


@contextmanager
def sidecar(settings: AppSettings, database: Database) -> Iterator[None]:
    stopping = threading.Event()
    supervisor = threading.Thread(target=_supervise, args=(settings, database, stopping), daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def _supervise(settings: AppSettings, database: Database, stopping: threading.Event) -> None:
    while not stopping.is_set():
        worker = workers.new_id()
        process = multiprocessing.get_context("spawn").Process(target=_work, args=(settings, worker))
        _start(process)
        while process.is_alive() and not stopping.wait(0.2):
            pass
        _end(process)
        # It is known to be dead, so its jobs need not wait for its heartbeat to expire.
        with suppress(StoreError):
            workers.remove(database, worker)
        if not stopping.wait(RESTART_SECONDS):
            log.error("worker died", worker=worker, exit_code=process.exitcode)


def _start(process: BaseProcess) -> None:
    """Ctrl-C reaches the worker too, and Python would print it as a traceback. It is held until `_work` is ready."""
    if CAN_HOLD_SIGNALS:
        resource_tracker.ensure_running()  # Otherwise `start` does this, which lets go of the signal.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # For this thread, and the processes that it starts.
    process.start()


def _end(process: BaseProcess) -> None:
    process.terminate()
    process.join(STOP_SECONDS)
    process.kill()
    process.join()


def _work(settings: AppSettings, worker: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # There is nothing to tidy until `run_worker` takes it over.
    if CAN_HOLD_SIGNALS:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    threading.Thread(target=_die_with_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    from wellworn.server.worker import run_worker

    run_worker(settings, worker)


def _die_with_server() -> None:
    if server := multiprocessing.parent_process():
        wait([server.sentinel])
        os._exit(1)
