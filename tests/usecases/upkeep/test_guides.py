import pytest

from wellworn.errors import ProposeError
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.proposals.pacing import preview_due
from wellworn.usecases.proposals.propose import propose
from wellworn.usecases.upkeep.audit import audit

GUIDE = "# Contributing\n\n## New exporters\n\nCopy `app/exporters/NAME.py`, and see `app/registry.py`.\n"


def behind(project):
    result = audit(project.workspace)
    assert result.findings == ()
    return [(one.line, one.message.removeprefix('"Add an exporter" ')) for one in result.guides]


def test_a_recipe_that_a_guide_gives_is_not_proposed_and_audit_says_what_the_guide_lacks(detected):
    detected.commit("Explain", {"docs/Contributing.md": GUIDE})
    with pytest.raises(ProposeError, match=r"docs/Contributing\.md, line 3"):
        propose(detected.workspace, detected.id, dry_run=True)
    assert detected.id in preview_due(detected.workspace, 3).refused
    [(line, message)] = behind(detected)
    assert (line, message.startswith("leaves out `docs/formats.md`")) == (3, True)
    detected.commit("Explain more", {"docs/Contributing.md": f"{GUIDE}\nList it in `docs/formats.md`.\n"})
    assert behind(detected) == []
    detected.commit("Drop the list", {"docs/formats.md": None})
    [(line, message)] = behind(detected)
    assert (line, "`docs/formats.md`, which no longer exists" in message) == (7, True)


def test_audit_names_a_step_that_people_no_longer_take(detected):
    detected.commit("Explain", {"CONTRIBUTING.md": f"{GUIDE}\nList it in `docs/formats.md`.\n"})
    detected.add_exporters(["pdf", "png", "svg", "gif", "tsv", "bmp", "tiff"], without="docs/formats.md")
    detect(detected.workspace)
    [(line, message)] = behind(detected)
    assert (line, message.endswith("none of the last 6")) == (7, True)
