import pytest

from wellworn.cli.detect import describe
from wellworn.model.pattern import Pattern
from wellworn.usecases.patterns.detect import Detection


def advice(*statuses):
    found = [Pattern(id=f"id-{status}", title="Add an exporter", status=status, markdown="") for status in statuses]
    return describe(Detection("3f9a", 9, 9, 5, None, found, [], [])).splitlines()[-1]


def test_detect_advises_proposing_the_best_pattern_that_has_not_been_proposed():
    assert "`wellworn propose id-detected --dry-run`" in advice("merged", "proposed", "detected")


@pytest.mark.parametrize("statuses", [["merged"], ["proposed"], ["merged", "proposed"]])
def test_detect_says_so_when_nothing_is_left_to_propose(statuses):
    assert advice(*statuses).startswith("Nothing is left to propose.")
