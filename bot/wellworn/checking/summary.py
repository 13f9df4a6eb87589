"""Findings as a person reads them."""

from collections import Counter
from collections.abc import Sequence

from wellworn.checking.findings import Finding
from wellworn.checking.waivers import how_to_waive
from wellworn.text.markdown import one_line
from wellworn.wording import counted, first_line

SHOWN_OF_ONE_ENTRY = 5
INDENT = "  "


def shown(findings: Sequence[Finding]) -> list[Finding]:
    """The first few of each entry. A change to fifty files may lack fifty twins."""
    seen = Counter[str]()
    kept = []
    for finding in findings:
        seen[finding.pattern] += 1
        if seen[finding.pattern] <= SHOWN_OF_ONE_ENTRY:
            kept.append(finding)
    return kept


def tally(findings: Sequence[Finding]) -> str:
    """Such as "2 warnings and 1 note"."""
    return " and ".join(counted(number, level) for level, number in Counter(one.level for one in findings).items())


def source_of(finding: Finding) -> str:
    return f"{finding.pattern}: {first_line(one_line(finding.title), 60)}"


def described(findings: Sequence[Finding]) -> str:
    """Two lines for each that is shown."""
    few = shown(findings)
    lines = [f"{one.level}: {one.message} ({source_of(one)})".replace("\n", f"\n{INDENT}") for one in few]
    if rest := len(findings) - len(few):
        lines.append(f"And {rest:,} more from the same entries. --json gives them all.")
    return "\n".join(lines)


def closing(findings: Sequence[Finding]) -> str:
    """Only a warning stops anybody, so only a warning needs waiving."""
    advice = [how_to_waive(one.pattern) for one in findings if one.is_warning]
    return " ".join([f"{tally(findings)}.", *advice[:1]])
