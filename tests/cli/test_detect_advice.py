"""What `detect` tells a reader who has not seen the manual."""

import pytest

from tests.support.command import Wellworn
from tests.support.patterns_to_propose import proved
from tests.support.repos import exporters_repo
from wellworn.cli.detect import describe
from wellworn.report.findings import Findings, Outlook, Reading, Standing


def said(*standings, **reading):
    outlooks = [
        Outlook(proved(f"Task {n}", ["a.py"]).but(id=f"id-{one}"), Standing(one)) for n, one in enumerate(standings)
    ]
    return " ".join(describe(Findings("acme/app", Reading("3f9a1c2e", **reading), 5, outlooks)).split())


@pytest.mark.parametrize(
    ("standings", "headline", "command"),
    [
        (["ready", "asked", "merged"], "Found 3 patterns. 1 is ready to propose and 1 is merged.", "propose id-ready"),
        (["open", "ready"], "Found 2 patterns. 1 is waiting for your review and 1 is ready to propose.", "sync"),
        (["merged"], "Found 1 pattern. It is merged.", "check"),
        (["asked", "written"], "Found 2 patterns, but none is recommended.", "ingest"),
        (["written"], "Found 1 pattern. It is already written down.", "ingest"),
        (["short"], "No patterns found yet.", "detect --min-cluster 3"),
    ],
)
def test_the_headline_and_the_next_command_fit_what_was_found(standings, headline, command):
    text = said(*standings)
    assert text.startswith(headline)
    assert f"wellworn {command}" in text
    assert ("wellworn propose " in text) == (standings[0] == "ready")


@pytest.mark.parametrize(
    ("standings", "reading", "cause", "cure"),
    [
        ([], {"changes": 9}, "a history this short", "after more work"),
        ([], {"changes": 9, "is_shallow": True}, "history that this clone lacks", "git fetch --unshallow"),
        ([], {"changes": 450, "cut_at": 500}, "Little of the work here repeats", "--max-changes 1000"),
        (["written"], {"changes": 450}, "in your guides already", "wellworn ingest"),
    ],
)
def test_with_nothing_to_propose_it_says_why_and_what_would_change_that(standings, reading, cause, cure):
    text = said(*standings, **reading)
    assert cause in text
    assert cure in text


def test_detect_gives_the_best_patterns_text_and_file_and_a_command_that_works(tmp_path):
    wellworn = Wellworn(exporters_repo(tmp_path / "project").path)
    text = wellworn.text("detect")
    command = next(line.split() for line in text.splitlines() if line.endswith("--dry-run"))
    assert f"`{wellworn.json(*command[1:])['path']}`:\n  ### Add an exporter\n" in text
