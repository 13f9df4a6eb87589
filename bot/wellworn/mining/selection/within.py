"""Where in a file the witnesses made their edits: the declarations that git names above each hunk."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from wellworn.mining.claims import file
from wellworn.mining.claims.line_declarations import IMPORT
from wellworn.mining.thresholds import REQUIRED_SHARE, quorum
from wellworn.model.case import Case
from wellworn.model.claim import Step
from wellworn.model.file_roles import DOCUMENT
from wellworn.safety.loaders import unfit_for_a_skill

MOST_PLACES = 3
DECLARED = re.compile(
    r"(?:[a-z]+(?:\(\w+\))? )*?(?:class|def|func|fn|fun|function|type|struct|enum|interface|const|let|var|static)"
    r" (?:\([^()]*\) )?([A-Za-z_]\w{2,60})|([A-Za-z_]\w{2,60})(?:: [^=]+)? = "
)
HUNK = re.compile(r"@@ [-+\d, ]+ @@ ?(.*)")


def with_places(steps: Sequence[Step], witnesses: Sequence[Case]) -> list[Step]:
    edits = {step.path for step in file.KIND.of(steps) if step.action == "modify" and not step.generated}
    places = [_places_in(case.diff or "", edits) for case in witnesses] if edits else []

    def placed(step: Step) -> Step:
        own = [found[step.path] for found in places if step.path in found]
        counts = Counter(name for names in own for name in names)
        usual = [name for name, count in counts.items() if count >= quorum(len(own))]
        # To name one of several places would pass for the whole edit.
        is_most = 2 * sum(names.keys() <= set(usual) for names in own) >= len(own)
        is_fit = is_most and len(usual) <= MOST_PLACES and all(name and not unfit_for_a_skill(name) for name in usual)
        some = [name for name in usual if counts[name] < REQUIRED_SHARE * len(own)]
        return step.but(within=tuple(usual), not_always_within=tuple(some if some != usual else ())) if is_fit else step

    return [
        placed(s) if s.kind == file.KIND.name and s.path in edits and not DOCUMENT.search(s.path or "") else s
        for s in steps
    ]


def _places_in(diff: str, paths: Collection[str | None]) -> dict[str | None, dict[str, None]]:
    """By path, in order. The name is empty for an edit inside something that has none."""
    found: dict[str | None, dict[str, None]] = defaultdict(dict)
    path, around = None, ""
    for line in diff.split("\n"):
        if line.startswith("+++ "):
            path = line.removeprefix("+++ b/").strip()
        elif path not in paths:
            continue
        elif hunk := HUNK.match(line):
            around = hunk[1]
        elif line.startswith(" ") and line[1:2].strip():
            around = line[1:]
        elif line.startswith("+") and line[1:].strip() and not IMPORT.match(line[1:].strip()):
            around = "" if line[1] not in " \t" else around  # What is added at the margin is inside nothing.
            if not IMPORT.match(around):
                declared = DECLARED.match(around[:200])
                found[path][declared[1] or declared[2] if declared else ""] = None
    return found
