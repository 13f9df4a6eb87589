import pytest

from tests.support.repos import Repo
from tests.support.transcripts import WITH_RESULTS
from wellworn.usecases.sessions.ingest import ingest, ingested_cases


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "project", {"app/registry.py": "EXPORTERS = {}\n", "app/exporters/__init__.py": ""})


@pytest.fixture(params=WITH_RESULTS, ids=lambda recorder: recorder.agent)
def recorder(request):
    return request.param


@pytest.fixture
def session(recorder, repo):
    return recorder(repo.path)


@pytest.fixture
def cases_of(workspace):
    """Ingests these sessions' files, and gives all stored cases."""

    def read(*sessions):
        ingest(workspace, [session.file for session in sessions])
        return ingested_cases(workspace)

    return read
