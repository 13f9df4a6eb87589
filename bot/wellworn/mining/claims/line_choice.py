"""Which of a pattern's proved lines are worth their place in its entry."""

import re

from wellworn.cases.commits import mostly_commits
from wellworn.mining.claims import file
from wellworn.mining.claims.kind import Proved
from wellworn.mining.claims.line_forms import OPEN_VALUE, is_whole
from wellworn.mining.thresholds import LINES_PER_FIX, LINES_PER_RECIPE_FILE, MIN_WITNESSES
from wellworn.model.claim import Step
from wellworn.model.shapes import PLACEHOLDER

DECLARATION = re.compile(
    r"((export|pub|public|default|final|abstract|async) )*(class|def|func|fn|function|type|struct|module|interface) "
    r"|((const|let|var) )?[\w<>]+ ?(:?=|: ) ?\S"
)
VAGUE = re.compile(r"<(text|local\d*|file|folder)>|(<version>.*){4}|^\"\"\"|^\w+$", re.IGNORECASE)


def chosen_lines(lines: list[Step], proved: Proved) -> list[Step]:
    files = {step.path: step for step in file.KIND.arranged(file.KIND.of(proved.steps), proved)}
    from_commits = mostly_commits(proved.witnesses)
    is_recipe = from_commits or any("<" in (path or "") for path in files)
    chosen = []
    for step in files.values():
        own = [] if step.generated or step.action == "delete" else [line for line in lines if line.path == step.path]
        kept = _of_recipe(step, own, from_commits) if is_recipe else _of_one_fix(own)
        chosen += [line.but(routine=step.routine) for line in own if line in kept]
    return chosen


def _of_one_fix(lines: list[Step]) -> list[Step]:
    """Cases that made the same edit: its lines are the lesson."""
    return sorted(lines, key=lambda line: (line.action != "add", -line.share))[:LINES_PER_FIX]


def _of_recipe(step: Step, lines: list[Step], from_commits: bool) -> list[Step]:
    """Cases that each made their own thing share pages of boilerplate. A few lines that name it say more."""
    whole = [line for line in lines if line.action == "add" and is_whole(line.text or "")]
    sound = [line for line in whole if not VAGUE.search(line.text or "")]
    named = [line for line in sound if OPEN_VALUE.search(line.text or "")]
    best_first = sorted(named, key=lambda line: -line.share)
    if step.action == "add":
        return [line for line in best_first if DECLARATION.match(line.text or "")][:LINES_PER_RECIPE_FILE]
    is_small_edit = len(lines) <= LINES_PER_RECIPE_FILE * 2 and not PLACEHOLDER.search(step.path or "")
    constant = [line for line in sound if line not in named] if is_small_edit else []
    if from_commits:
        # Commits are grouped by their files, and a few of them can share a stock line by chance.
        constant = [] if named else [one for one in constant if one.share == 1 and one.witnesses >= 2 * MIN_WITNESSES]
    return best_first[:LINES_PER_RECIPE_FILE] + constant[:LINES_PER_RECIPE_FILE]
