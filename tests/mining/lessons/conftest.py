from datetime import UTC, datetime, timedelta

import pytest

from tests.support.sessions_that_ran import independent
from wellworn.cases.independence import lineages
from wellworn.entries.render import written
from wellworn.mining.cited.files import Files
from wellworn.mining.lessons.facts import Branch
from wellworn.mining.lessons.finding import find_lessons
from wellworn.mining.lessons.lesson import School
from wellworn.mining.proof.judge import Today
from wellworn.model.status import Status
from wellworn.model.tree import FileTree

START = datetime(2026, 1, 5, tzinfo=UTC)


@pytest.fixture
def learn():
    """The lessons of these cases, each a session of its own on a day of its own, oldest first."""

    def lessons(cases, files=("README.md", "CHANGELOG.md"), status=Status.DETECTED, **fields):
        own = [
            named.but(time=START + timedelta(days=n), session=case.session or named.session).but(**fields)
            for n, (case, named) in enumerate(zip(cases, independent(cases), strict=True))
        ]
        found = find_lessons(
            own, School(Today(FileTree(files)), lineages(own)), [], Branch(Files(files, lambda paths: {}), ())
        )
        return [written(one, f"{n:08}") for n, one in enumerate(found) if one.status is status]

    return lessons
