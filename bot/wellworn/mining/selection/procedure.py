"""Arranges proved claims as a short procedure, and says what it is worth."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from wellworn.cases.commits import mostly_commits
from wellworn.mining.claims.command import verifies
from wellworn.mining.claims.line_forms import OPEN_VALUE, is_whole
from wellworn.mining.revision import Revision
from wellworn.mining.thresholds import MIN_WITNESSES
from wellworn.model.case import Case
from wellworn.model.claim import PLACEHOLDER, Step
from wellworn.model.file_roles import CHANGELOG, LOCK_FILE, MANIFEST, PROSE, TEST
from wellworn.model.templates import fixed_folder, matcher

OPTIONAL_BELOW = 0.8
LINES_PER_FIX = 16
LINES_PER_RECIPE_FILE = 2
DECLARATION = re.compile(
    r"((export|pub|public|default|final|abstract|async) )*(class|def|func|fn|function|type|struct|module|interface) "
    r"|((const|let|var) )?[\w<>]+ ?(:?=|: ) ?\S"
)
VAGUE = re.compile(r"<(text|local\d*|file|folder)>|(<version>.*){4}|^\"\"\"", re.IGNORECASE)
OWN_VERSION = re.compile(r"\W*version\b")
OFTEN_ENOUGH = 200
EXAMPLES = 3


def arrange(steps: Sequence[Step], witnesses: Sequence[Case], revision: Revision) -> list[Step]:
    """Files, each with its lines, in the order that one would edit them. Then commands, recoveries, corrections."""
    lines: dict[str | None, list[Step]] = defaultdict(list)
    for step in steps:
        if step.kind == "line":
            lines[step.path].append(step)
    files = [step.but(generated=_is_generated(step, witnesses, revision)) for step in steps if step.kind == "file"]
    from_commits = mostly_commits(witnesses)
    is_recipe = from_commits or any("<" in (file.path or "") for file in files)
    arranged = []
    for file in sorted(files, key=_editing_order):
        own = [] if file.generated or file.action == "delete" else lines.pop(file.path, [])
        kept = _lines_of_recipe(file, own, from_commits) if is_recipe else _lines_of_one_fix(own)
        arranged += [file, *(line for line in own if line in kept)]
    for step in steps:
        if step.kind == "command" and not _is_corrected(step, steps):
            arranged.append(step.but(optional=step.share < OPTIONAL_BELOW, verifies=verifies(step.text or "")))
        elif step.kind in ("recovery", "correction"):
            arranged.append(step)
    return [step.but(routine=step.verifies or bool(CHANGELOG.search(step.path or ""))) for step in arranged]


def teaches_nothing(steps: Sequence[Step]) -> str | None:
    """Why anyone would have done this unprompted, if they would."""
    if any(step.kind in ("recovery", "correction") or (step.kind == "command" and not step.verifies) for step in steps):
        return None
    files = [step for step in steps if step.kind == "file"]
    paths = [step.path or "" for step in files]
    lines = [step for step in steps if step.kind == "line"]
    commands = sum(step.kind == "command" for step in steps)
    if commands > 1 or (commands and len(files) > 1):
        return None
    definite = [step.path or "" for step in files if _surprise(step) == 1]
    if definite and all(MANIFEST.search(path) or LOCK_FILE.search(path) for path in definite) and not _releases(steps):
        return "it only edits a manifest and its lock file"
    beside = [path for path in definite if not (MANIFEST.search(path) or LOCK_FILE.search(path))]
    if any(map(LOCK_FILE.search, paths)) and len(beside) == 1 and not lines and not PROSE.search(beside[0]):
        return "it only updates a dependency, and the file that uses it"
    if files and all(step.generated for step in files):
        return "it only regenerates files, and its cases do not show how"
    if lines:
        return None
    if len(files) < 2 or (not commands and all(map(CHANGELOG.search, definite))):
        return "it is one step, with no line or command that the cases share"
    if all(step.action == "modify" for step in files) and sum(not TEST.search(path) for path in paths) <= 1:
        return "it only edits a module and its own test"
    if all(step.action == "modify" for step in files) and len({path.rpartition("/")[0] or path for path in paths}) == 1:
        return "it only edits files that lie side by side"
    return None


def lesson(steps: Sequence[Step]) -> str:
    """What is left without a module and its test. Ten kinds of fix that each add a changelog entry teach one thing."""
    files = [step for step in steps if step.kind == "file"]
    edits = [
        step for step in files if step.action == "modify" and not (step.generated or PROSE.search(step.path or ""))
    ]
    if any(TEST.search(step.path or "") for step in edits) and len(edits) <= 2:
        files = [step for step in files if step not in edits]
    places = {f"{s.action} {fixed_folder(s.path) if '<' in s.path else s.path}" for s in files if s.path}
    return " ".join(sorted(places))


def worth(steps: Sequence[Step], witnesses: int) -> float:
    """How much a newcomer would have missed, times how often it comes up. Both count for less as they grow."""
    with_lines = {step.path for step in steps if step.kind == "line"}
    missed = sum(step.share**2 * _surprise(step) for step in steps if step.kind != "line") + 0.3 * len(with_lines)
    missed += 0.02 * len(steps)
    return min(missed, 4 + math.log(max(missed, 4) / 4)) * math.log(3 + min(witnesses, OFTEN_ENOUGH))


def _is_corrected(command: Step, steps: Sequence[Step]) -> bool:
    """Every witness may have run it, and then been told not to."""
    words = set((command.text or "").lower().split())
    corrections = [step for step in steps if step.kind == "correction" and step.trigger]
    avoided = (set((step.trigger or "").lower().replace("`", "").split()) - {"use", "run"} for step in corrections)
    wanted = {word for step in corrections for word in (step.text or "").lower().replace("`", "").split()}
    return any(avoid and avoid <= words and not (wanted - avoid) & words for avoid in avoided)


def _releases(steps: Sequence[Step]) -> bool:
    """Whether several manifests must all be given the project's own version."""
    return len({step.path for step in steps if step.kind == "line" and OWN_VERSION.match(step.text or "")}) > 1


def _surprise(step: Step) -> float:
    """Anyone finds the file that they came to change. The other places that must follow are easy to miss."""
    if step.kind == "file" and step.action == "modify" and PLACEHOLDER.search(step.path or ""):
        return 0.5
    return 0.5 if step.verifies else 1.0


def _is_generated(step: Step, witnesses: Sequence[Case], revision: Revision) -> bool:
    fits = matcher(step.path or "").fullmatch
    examples = [file.path for case in witnesses for file in case.files if fits(file.path)][:EXAMPLES]
    return step.action != "delete" and all(map(revision.is_generated, examples or [step.path or ""]))


def _editing_order(step: Step) -> tuple[bool, bool, bool, bool, bool, int, str]:
    path = step.path or ""
    is_changelog, is_prose = bool(CHANGELOG.search(path)), bool(PROSE.search(path))
    return (
        step.generated,
        is_changelog,
        is_prose,
        step.action == "modify",
        bool(TEST.search(path)),
        len(PurePosixPath(path).parts),
        path,
    )


def _lines_of_one_fix(lines: list[Step]) -> list[Step]:
    """Cases that made the same edit: its lines are the lesson."""
    return sorted(lines, key=lambda line: (line.action != "add", -line.share))[:LINES_PER_FIX]


def _lines_of_recipe(file: Step, lines: list[Step], from_commits: bool) -> list[Step]:
    """Cases that each made their own thing share pages of boilerplate. A few lines that name it say more."""
    whole = [line for line in lines if line.action == "add" and is_whole(line.text or "")]
    sound = [line for line in whole if not VAGUE.search(line.text or "")]
    named = [line for line in sound if OPEN_VALUE.search(line.text or "")]
    best_first = sorted(named, key=lambda line: -line.share)
    if file.action == "add":
        return [line for line in best_first if DECLARATION.match(line.text or "")][:LINES_PER_RECIPE_FILE]
    is_small_edit = len(lines) <= LINES_PER_RECIPE_FILE * 2 and not PLACEHOLDER.search(file.path or "")
    constant = [line for line in sound if line not in named] if is_small_edit else []
    if from_commits:
        # Commits are grouped by their files, and a few of them can share a stock line by chance.
        constant = [] if named else [one for one in constant if one.share == 1 and one.witnesses >= 2 * MIN_WITNESSES]
    return best_first[:LINES_PER_RECIPE_FILE] + constant[:LINES_PER_RECIPE_FILE]
