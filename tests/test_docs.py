import re
from pathlib import Path

import pytest

from scripts.reference_pages import DOCS, pages
from wellworn.entries.duties import duties_of
from wellworn.skills.entry import find_entries

README = DOCS.parent / "README.md"


def test_the_generated_pages_match_the_code():
    drifted = [name for name, text in pages().items() if (DOCS / name).read_text(encoding="utf-8") != text]
    assert drifted == [], "Run scripts/reference."


@pytest.mark.parametrize("page", [README, *sorted(DOCS.glob("*.md"))], ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_heading(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def anchors(page: Path):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_readmes_example_is_an_entry_as_wellworn_writes_it():
    shown = re.search(r"(?s)```diff\n(.*?)```", README.read_text(encoding="utf-8"))[1]
    entries = find_entries(re.sub(r"(?m)^\+", "", shown))
    assert entries
    assert all(not entry.edited and duties_of(entry.id, entry.title, entry.markdown) for entry in entries)
