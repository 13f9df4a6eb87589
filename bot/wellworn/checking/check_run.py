"""What the App's check run on a pull request says."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from wellworn.checking.findings import Finding
from wellworn.checking.summary import shown, source_of, tally
from wellworn.checking.waivers import LABEL, how_to_waive, is_waived
from wellworn.model.check_run import MAX_ANNOTATIONS, Annotation, CheckRun
from wellworn.text.markdown import code, fenced, plain
from wellworn.wording import counted


class Checked(NamedTuple):
    findings: Sequence[Finding] = ()
    waived: Sequence[str] = ()
    """The ids of the entries that would have spoken."""
    lines: Mapping[str, int] = {}
    """By path, a line that the diff shows."""
    commits_unread: int = 0


def waived_among(unwaived: Sequence[Finding], waivers: set[str]) -> list[str]:
    return list(dict.fromkeys(one.pattern for one in unwaived if is_waived(one.pattern, waivers)))


def reported(checked: Checked, base: str, *, strict: bool) -> CheckRun:
    """`strict` makes warnings fail."""
    found, few = checked.findings, shown(checked.findings)[:MAX_ANNOTATIONS]
    fails = strict and any(one.is_warning for one in found)
    paragraphs = [
        f"Checked against the skills' entries for {code(base)}.",
        *(f"**{one.level.capitalize()}** from {plain(source_of(one))}\n\n{fenced(one.message)}" for one in few),
        f"And {len(found) - len(few):,} more. `wellworn check --json` gives them all." * (len(found) > len(few)),
        f"Waived: {', '.join(map(code, checked.waived))}." * bool(checked.waived),
    ]
    if found:
        # It comes first, since GitHub's limit may cut off the end.
        paragraphs[0] += f" {how_to_waive(found[0].pattern)}"
    if found and checked.commits_unread:
        paragraphs.insert(1, f"GitHub does not list {counted(checked.commits_unread, 'commit')}, so use the label.")
    return CheckRun(
        conclusion="failure" if fails else "neutral" if found else "success",
        title=tally(found) or ("Waived" if checked.waived else "Nothing is missing"),
        summary="\n\n".join(filter(None, paragraphs)),
        annotations=tuple(_annotation(one, checked.lines.get(one.because, 1), strict) for one in few),
    )


def not_checked(why: str, *, strict: bool) -> CheckRun:
    """GitHub lets a neutral run through, so where warnings fail this does too."""
    advice = f"Run `wellworn check --base BRANCH` in a clone. The label {code(LABEL)} waives all rules."
    return CheckRun("failure" if strict else "neutral", "Not checked", f"{plain(why)}\n\n{advice}")


def all_waived() -> CheckRun:
    return CheckRun("success", "Waived", f"The label {code(LABEL)} waives all rules.")


def nothing_to_check(base: str) -> CheckRun:
    return CheckRun("skipped", "Nothing to check", f"No rule is checked for {code(base)}.")


def _annotation(finding: Finding, line: int, strict: bool) -> Annotation:
    warning: Literal["failure", "warning"] = "failure" if strict else "warning"
    level = warning if finding.is_warning else "notice"
    return Annotation(finding.because, line, level, source_of(finding), finding.message)
