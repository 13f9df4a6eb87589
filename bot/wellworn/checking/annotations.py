"""Findings as workflow commands, which GitHub Actions shows on a pull request's files."""

from collections.abc import Sequence

from wellworn.checking.findings import Finding
from wellworn.checking.summary import shown, source_of

IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
IN_PROPERTY = IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
COMMANDS = {"warning": "warning", "note": "notice"}


def annotations(findings: Sequence[Finding]) -> str:
    """One line for each that is shown. No path or title can end its line, and so start a command of its own."""
    return "\n".join(
        f"::{COMMANDS[one.level]} file={one.because.translate(IN_PROPERTY)},"
        f"title={source_of(one).translate(IN_PROPERTY)}::{one.message.translate(IN_MESSAGE)}"
        for one in shown(findings)
    )
