import gc
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.needs import need
from tests.support.postgres import find_programs, running_postgres
from tests.support.repos import Repo
from wellworn.store.database import Database
from wellworn.usecases.opening import open_workspace

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# The model stays in the real cache, though each test has a home of its own.
os.environ.setdefault("HF_HOME", str(Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "huggingface"))

# As in the command: by default the collector looks at every imported module's objects again and again.
gc.set_threshold(100_000, 20, 20)


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """No test sees the user's store, tokens, git settings or agents' sessions."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(
            ("WELLWORN_", "GITHUB_", "GH_", "XDG_", "CLAUDE_", "CODEX_", "GEMINI_", "COPILOT_", "OPENCODE_", "CURSOR_")
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("WELLWORN_DATABASE_URL", f"sqlite:///{home}/store/wellworn.db")
    return home


@pytest.fixture(scope="session")
def new_postgres_database():
    with running_postgres(need(find_programs(), "PostgreSQL's server programs")) as new_database:
        yield new_database


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, own_home, monkeypatch):
    """Runs the test on each database. `open_workspace` and the command use it too."""
    if request.param == "postgresql":
        monkeypatch.setenv("WELLWORN_DATABASE_URL", request.getfixturevalue("new_postgres_database")())
    return os.environ["WELLWORN_DATABASE_URL"]


@pytest.fixture
def only_git_on_the_path(tmp_path, monkeypatch):
    (folder := tmp_path / "bin").mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))
    return folder / "git"


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "project", {"README.md": "# Project\n"})


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty-store") / "wellworn.db"
    Database(f"sqlite:///{path}").close()
    return path


@pytest.fixture
def open_database(own_home, empty_store):
    """Opens the test's store, and closes it after the test."""
    path, databases = own_home / "store/wellworn.db", []

    def opened():
        # Migrating takes longer than most tests do, so a new SQLite store is a copy of one that was migrated.
        if os.environ.get("WELLWORN_DATABASE_URL") == f"sqlite:///{path}" and not path.exists():
            path.parent.mkdir(exist_ok=True)
            shutil.copy(empty_store, path)
        databases.append(Database())
        return databases[-1]

    yield opened
    for database in databases:
        database.close()


@pytest.fixture
def workspace_at(open_database):
    return lambda path: open_workspace(path, open_database())


@pytest.fixture
def workspace(repo, workspace_at):
    return workspace_at(repo.path)
