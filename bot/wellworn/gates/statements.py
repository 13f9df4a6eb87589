"""Where a guide states a convention in prose. That blocks nothing, but its pull request says so."""

import re
from collections.abc import Iterable
from posixpath import basename, splitext

from wellworn.gates.conventions import duties
from wellworn.gates.passages import Passage
from wellworn.model.duty import Duty, Need
from wellworn.model.file_roles import CHANGELOG, FRAGMENT
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import covers, fixed_folder, is_open
from wellworn.text.conditions import as_shape
from wellworn.text.mentions import Mention, includes, mentions
from wellworn.text.words import verbs

MAX_STATEMENT = 400
"""A longer passage may name a convention's files for any reason."""
ASKS = re.compile(
    r"\b(?:must|should|needs?|requires?|always|remember|after|when(?:ever)?|then|if|every|each|also|sync|regenerate)\b",
    re.IGNORECASE,
)
REGENERATES = re.compile(r"\b(?:re-?)?generate\b", re.IGNORECASE)
LOGS = re.compile(
    r"(?<!not )(?<!n't )(?<!never )(?<!no )\b(?:add|create|write|include|run|needs?|requires?)\b"
    r"[^.\n]{0,30}\b(?:changesets?|changelog (?:entry|fragment|file)|news (?:entry|fragment))\b",
    re.IGNORECASE,
)
"""Guides ask for this of every change, and name no path."""
NOT_ONE_STATEMENT = re.compile(r"\n\s*(?:[-*+] |\d+[.)] )|^\s*(?:#|```|~~~|\|)", re.MULTILINE)


def stated_in(convention: Pattern, written: Iterable[Passage]) -> Passage | None:
    """The shortest paragraph or item that asks for something, and names the trigger and most of what it needs."""
    short = (one for one in written if not one.entry and len(one.text) <= MAX_STATEMENT)
    own, single = duties(convention), (one for one in short if not NOT_ONE_STATEMENT.search(one.text))
    found = (one for one in single if any(_states(one.text, duty) for duty in own))
    return min(found, key=lambda one: len(one.text), default=None)


def _states(text: str, duty: Duty) -> bool:
    if all(FRAGMENT.search(need.path) or CHANGELOG.search(need.path) for need in duty.needs) and LOGS.search(text):
        return True
    if not ASKS.search(text) or (duty.when.adds and "add" not in verbs(text)):
        return False
    wanted = [one for one in mentions(text) if not one.ruled_out]
    said = [need for need in duty.needs if any(_names(one, need.path) or _runs(one, need) for one in wanted)]
    says_to_regenerate = all(need.generated for need in duty.needs) and REGENERATES.search(text)
    if 2 * len(said) <= len(duty.needs) and not says_to_regenerate:
        return False
    others = [one for one in wanted if not any(_names(one, need.path) for need in said)]
    suffix = splitext(duty.when.path)[1] if is_open(duty.when.path) else ""
    is_by_suffix = bool(suffix) and re.search(rf"(?<![\w/*]){re.escape(suffix)}\b|`\*{re.escape(suffix)}`", text)
    return bool(is_by_suffix) or any(_names(one, duty.when.path) for one in others)


def _names(one: Mention, shape: str) -> bool:
    if one.text.rstrip("/") == fixed_folder(shape) and is_open(shape):
        return True
    if not one.is_path or not (theirs := as_shape(one.text)):
        return False
    return covers(shape, theirs) or ("*" not in one.text and one.text == basename(shape))


def _runs(one: Mention, need: Need) -> bool:
    commands = (need.made_with or "").split(" && ")
    return one.is_code and includes(one.text, commands[-1])
