"""Which recipes from history are only candidates, and which are proposed only when a person asks."""

import re
from collections.abc import Sequence

from wellworn.mining.claims import file, line
from wellworn.mining.conventions.proving import SLIGHT
from wellworn.mining.conventions.sense import mostly_releases
from wellworn.mining.thresholds import CHORE_RANK, MIN_WITNESSES
from wellworn.model.case import Case
from wellworn.model.claim import Step
from wellworn.model.duty import When
from wellworn.model.file_roles import FRAGMENT, PROSE, TEST
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import is_open, matcher
from wellworn.model.status import Status

DOCUMENT = re.compile(rf"{PROSE.pattern}|\.[1-9]$|schema")
CHORES = ("Release", "Cut", "Prepare", "Publish", "Tag", "Bump", "Upgrade", "Update", "Refresh", "Regenerate", "Sync")
A_CHORE = "it is a chore, which whoever does it knows already"
NOTHING_MADE = "it makes nothing new, and conventions say what such an edit needs"
MOVED = "its files have been moved since, and too few changes show how it is done now"
A_TOPIC = "its cases edit the same files, but make no one kind of thing and share too few lines"


def with_standing(recipe: Pattern, cases: Sequence[Case], *, anchor: When | None) -> Pattern:
    if recipe.title.partition(" ")[0] in CHORES or mostly_releases([witness.task for witness in recipe.witnesses]):
        return recipe.but(aside=A_CHORE, rank=round(recipe.rank * CHORE_RANK, 3))
    files = file.KIND.of(recipe.steps)
    if anchor and not anchor.adds:
        is_borne_out = is_open(anchor.path) or _is_documented(anchor.path, files)
        return recipe.but(aside=NOTHING_MADE) if is_borne_out else recipe.but(status=Status.CANDIDATE, lacks=A_TOPIC)
    if new := [step for step in made(files) if step.action == "add"]:
        is_slight = len(recipe.steps) < MIN_WITNESSES
        return recipe.but(aside=MOVED if _has_moved(new[0], cases) else SLIGHT if is_slight else None)
    if not anchor and made(files):
        return recipe.but(aside=NOTHING_MADE)
    is_one_edit = len(line.KIND.of(recipe.steps)) > 1 and not any(is_open(step.path or "") for step in files)
    return recipe if is_one_edit and not anchor else recipe.but(status=Status.CANDIDATE, lacks=A_TOPIC)


def _is_documented(path: str, files: list[Step]) -> bool:
    """Options and hooks are each written up somewhere. A file named after orders or users lists no such things."""
    by_hand = any(step.path == path and not step.generated for step in files)
    others = (step for step in files if step.path != path and not TEST.search(step.path or ""))
    is_listed_twice = any(file.is_unlikely_test(step, files) for step in files)
    return by_hand and (is_listed_twice or any(step.generated or DOCUMENT.search(step.path or "") for step in others))


def _has_moved(step: Step, cases: Sequence[Case]) -> bool:
    """Whoever rearranged the files may well have changed how one is added."""
    fits = matcher(step.path or "").fullmatch
    created = [[one for one in case.files if one.action == "add" and fits(one.path)] for case in cases]
    return sum(any(one.was is None for one in own) for own in created) < MIN_WITNESSES


def made(files: list[Step]) -> list[Step]:
    """The things that it creates or deletes. A page or a test about code that it edits is not the thing."""
    own = [step for step in files if step.action != "modify" and is_open(step.path or "") and not step.generated]
    edits_code = sum(s.action == "modify" and not (s.generated or PROSE.search(s.path or "")) for s in files) > 1
    aside = (TEST, FRAGMENT, *[PROSE] * edits_code)
    return [step for step in own if not any(role.search(step.path or "") for role in aside)]
