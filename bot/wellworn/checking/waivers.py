"""A commit trailer or a pull request label waives a rule for one change."""

import re
from collections.abc import Collection, Iterable

ALL = "all"
TRAILER, LABEL = "Wellworn-Skip", "wellworn-skip"
# On any line, not only in the last paragraph: a squash puts one message after another.
IN_MESSAGE = re.compile(rf"^{TRAILER}[ \t]*:[ \t]*([\w-]{{1,64}})(?![\w-])", re.IGNORECASE | re.MULTILINE)
IN_LABEL = re.compile(rf"{LABEL}(?:: ?([\w-]{{1,64}}))?", re.IGNORECASE)


def waivers_in(messages: Iterable[str], labels: Iterable[str] = ()) -> set[str]:
    """The ids of the patterns that are waived, or `all`, in lower case."""
    named = [name for message in messages for name in IN_MESSAGE.findall(message)]
    named += [found[1] or ALL for label in labels if (found := IN_LABEL.fullmatch(label.strip()))]
    return {name.lower() for name in named}


def is_waived(pattern_id: str, waivers: Collection[str]) -> bool:
    return ALL in waivers or pattern_id.lower() in waivers


def how_to_waive(pattern_id: str) -> str:
    return (
        f"If a rule does not fit this change, end the commit message with `{TRAILER}: {pattern_id} <reason>`, "
        f"or label the pull request `{LABEL}:{pattern_id}`."
    )
