import os

import pytest

from tests.released.release import RELEASES, WITH_PRACTICES
from tests.released.upgraded import Upgraded
from tests.support.app_github import FakeAppGitHub
from tests.support.github import TOKEN
from tests.support.github_serving import on_loopback

assert RELEASES and WITH_PRACTICES, "the releases' folders are missing, and every test here would be skipped"


@pytest.fixture(params=RELEASES, ids=str)
def release(request):
    return request.param


@pytest.fixture
def project(release, tmp_path, own_home, monkeypatch):
    """With an empty store, as on another machine."""
    (own_home / "store").mkdir()
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", TOKEN)
    with on_loopback(FakeAppGitHub(tmp_path / "github")) as github:
        yield Upgraded(release, github, tmp_path)


@pytest.fixture
def upgraded(project):
    """With the release's store."""
    project.put_store(os.environ["WELLWORN_DATABASE_URL"])
    return project
