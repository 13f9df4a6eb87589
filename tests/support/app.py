"""The App as real processes, on loopback, and as jobs done in this process."""

import hmac
import json
import os
import signal
import subprocess
import sys
import time
import uuid
from collections import deque
from contextlib import suppress

import httpx

from tests.support.app_github import APP_ID, WEBHOOK_SECRET, private_key
from tests.support.postgres import free_port
from tests.support.repos import FORMATS

QUICK = {"FOLD_SECONDS": 0.1, "RETRY_SECONDS": 0.2, "HEARTBEAT_SECONDS": 1}
START = {"app/registry.py": "EXPORTERS = {}\n", "docs/formats.md": "# Formats\n"}
UNPACED = {".github/wellworn.yml": "proposals:\n  interval_days: 0\n"}
"""With these settings only what was proposed before holds a proposal back."""


def app_environment(github_url, **settings):
    given = {"APP_ID": APP_ID, "PRIVATE_KEY": private_key(), "WEBHOOK_SECRET": WEBHOOK_SECRET, "GITHUB_URL": github_url}
    return {f"WELLWORN_{name}": str(value) for name, value in {**given, **QUICK, **settings}.items()}


def signed(event, body, secret=WEBHOOK_SECRET):
    signature = "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()
    return {"X-GitHub-Event": event, "X-GitHub-Delivery": str(uuid.uuid4()), "X-Hub-Signature-256": signature}


def wait_for(condition, what, seconds=240):
    """The limit is only there so that a fault fails the test, and does not hang it."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return found


def exporter_files(repository, name):
    """One run of the exporter recipe, on a repository of the fake."""
    return {
        f"app/exporters/{name}.py": f"from app.base import Exporter\n\n\ndef write_{name}(rows):\n    ...\n",
        "app/registry.py": repository.read("app/registry.py") + f'EXPORTERS["{name}"] = "app.exporters.{name}"\n',
        "docs/formats.md": repository.read("docs/formats.md") + f"- {name}\n",
    }


def merge_exporter(github, repository, number, **details):
    name = FORMATS[number]
    files = exporter_files(repository, name)
    return github.merge_work(repository, f"Add {name} exporter", files, f"dev-{number % 3}", **details)


class AppProcess:
    """`wellworn ARGS`, with its output in a file. Leaving the block stops it."""

    def __init__(self, args, environment, log):
        self.log = log
        with log.open("ab") as output:
            argv, env = [sys.executable, "-m", "wellworn", *args], {**os.environ, **environment}
            self.process = subprocess.Popen(argv, env=env, stdout=output, stderr=output, start_new_session=True)

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.kill()
        if failure:
            print(self.log.read_text()[-8000:])

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def logged(self):
        return [json.loads(line) for line in self.log.read_text().split("\n")[:-1]]


class Client:
    """Talks to a server as GitHub and an operator do."""

    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"
        self.http = httpx.Client(base_url=self.url, timeout=60)

    def status(self, path):
        with suppress(httpx.TransportError):
            return self.http.get(path).status_code

    def deliver(self, *webhooks):
        for event, payload in webhooks:
            body = json.dumps(payload).encode()
            answer = self.http.post("/webhook", content=body, headers=signed(event, body))
            assert answer.is_success, answer.text

    def metrics(self):
        rows = (line.rpartition(" ") for line in self.http.get("/metrics").text.splitlines() if line[0] != "#")
        return {name: float(value) for name, _, value in rows}

    def unfinished_jobs(self):
        return sum(value for name, value in self.metrics().items() if name.startswith("wellworn_jobs{"))

    def settle(self, *webhooks):
        """Delivers these, and waits until no job is left."""
        self.deliver(*webhooks)
        wait_for(lambda: not self.unfinished_jobs(), "the queue to empty")


class Server(AppProcess, Client):
    def __init__(self, environment, log, *options, port=None):
        port = port or free_port()
        AppProcess.__init__(self, ["serve", "--port", str(port), *options], environment, log)
        Client.__init__(self, port)

    def __enter__(self):
        try:
            wait_for(lambda: self.process.poll() is not None or self.status("/healthz") == 200, "the server")
            assert self.process.poll() is None, self.log.read_text()
        except BaseException:
            self.kill()
            raise
        return self


class InProcess:
    """Does a webhook's job, and those that follow, at once and with no queue."""

    def __init__(self, github, database, folder, cap=10):
        from wellworn.forge.app import App
        from wellworn.sources.clones import Clones
        from wellworn.usecases.app.context import AppContext

        self.database = database
        self.context = AppContext(database, App(github.url, str(APP_ID), private_key(), 30), Clones(folder), cap)

    def deliver(self, *webhooks):
        from wellworn.server.events import jobs_for

        self.do(*(job for event, payload in webhooks for job in jobs_for(event, json.dumps(payload).encode())))

    def do(self, *jobs):
        from wellworn.model.base import now
        from wellworn.model.job import Skipped
        from wellworn.store import runs
        from wellworn.usecases.app.jobs import do_job

        waiting = deque(jobs)
        while waiting:
            job, started = waiting.popleft(), now()
            with suppress(Skipped):
                waiting.extend(do_job(self.context, job))
                runs.put(self.database, runs.Run(subject=job.subject, covered=started))
