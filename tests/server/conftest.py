import threading

import pytest
import uvicorn

from tests.support.app import START, UNPACED, Client, InProcess
from tests.support.app_github import WEBHOOK_SECRET, FakeAppGitHub
from tests.support.github_serving import on_loopback
from tests.support.repos import Repo, exporters_repo
from wellworn.server.queue import Queue
from wellworn.server.routes import build_api
from wellworn.server.serve import listen


@pytest.fixture
def github(tmp_path):
    with on_loopback(FakeAppGitHub(tmp_path / "github")) as fake:
        yield fake


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    """Repositories to host copies of: one with no work yet, and one in which the exporter recipe is proved."""
    folder = tmp_path_factory.mktemp("sources")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_CONFIG_GLOBAL", str(folder / "no-settings"))
        return Repo(folder / "new", START | UNPACED).path, exporters_repo(folder / "proved", files=UNPACED).path


@pytest.fixture
def new(github, sources):
    return github.add_repository("acme/new", sources[0])


@pytest.fixture
def project(github, sources):
    return github.add_repository("acme/project", sources[1])


@pytest.fixture
def database(open_database):
    return open_database()


@pytest.fixture
def app(github, database, tmp_path):
    return InProcess(github, database, tmp_path / "clones")


@pytest.fixture
def queue(database):
    opened = Queue(database, fold_seconds=3600)
    yield opened
    opened.close()


@pytest.fixture
def server(database, queue):
    """The real HTTP server in a thread. No worker runs, so jobs stay in the queue."""
    listener = listen("127.0.0.1", 0)
    running = uvicorn.Server(uvicorn.Config(build_api(database, queue, WEBHOOK_SECRET), log_config=None))
    thread = threading.Thread(target=running.run, args=([listener],))
    thread.start()
    client = Client(listener.getsockname()[1])
    yield client
    client.http.close()
    running.should_exit = True
    thread.join()
