"""What a release wrote, as `scripts/pin` keeps it: one folder for each version."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
PRACTICES = "practices"
"""The folder of a release's second project, which has conventions and lessons."""


@dataclass(frozen=True)
class Release:
    folder: Path

    def __str__(self):
        return self.folder.relative_to(FOLDER).as_posix()

    def text(self, name, **places):
        """`places` fill in what differs on each machine, which the files give as `@FOLDER@` and `@SITE@`."""
        text = (self.folder / name).read_bytes().decode()
        for place, value in places.items():
            text = text.replace(f"@{place.upper()}@", str(value))
        return text

    def json(self, name, **places):
        return json.loads(self.text(name, **places))


RELEASES = [Release(store.parent) for store in sorted(FOLDER.glob("*/store.sql"))]
WITH_PRACTICES = [Release(store.parent) for store in sorted(FOLDER.glob(f"*/{PRACTICES}/store.sql"))]
PROJECTS = RELEASES + WITH_PRACTICES


def identity(pattern):
    """All by which a pattern is known again, from its JSON."""
    marker = re.match(r"<!-- wellworn v1 (\w+) \w+(?: ([\w,]+))? -->\n", pattern["markdown"])
    return {
        "id": pattern["id"],
        "marked": marker[1],
        "digests": marker[2],
        "keys": sorted(f"{claim['kind']} {claim['key']}" for claim in pattern["steps"] or pattern["held"]),
        "witnesses": sorted(witness["digest"] for witness in pattern["witnesses"]),
    }


def arrived(pattern):
    """An imported pattern's identity, and all that its file said of it."""
    said = ("title", "when", "trigger", "checked", "tags", "agents", "tools", "held")
    return identity(pattern) | {name: pattern[name] for name in said}


def within(now, then):
    """`now` without the fields that were added since `then`, so that the two can be compared."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: within(value, then[name]) for name, value in now.items() if name in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(within, now, then))
    return now


def as_rows(value, depth=1):
    """JSON in which only the outer levels are spread over lines."""

    def spread(value, level):
        if level == depth or not value or not isinstance(value, list | dict):
            return json.dumps(value, ensure_ascii=False, default=str)
        if isinstance(value, dict):
            ends, items = "{}", [f"{json.dumps(name)}: {spread(item, level + 1)}" for name, item in value.items()]
        else:
            ends, items = "[]", [spread(item, level + 1) for item in value]
        return ends[0] + ",".join(f"\n{' ' * (level + 1)}{item}" for item in items) + f"\n{' ' * level}{ends[1]}"

    return spread(value, 0) + "\n"
