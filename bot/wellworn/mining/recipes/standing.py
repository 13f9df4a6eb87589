"""Which patterns from history are only candidates, and which are proposed only when a person asks."""

import re
from collections.abc import Iterable, Sequence
from datetime import timedelta
from itertools import takewhile
from posixpath import basename

from wellworn.mining.claims import file, line
from wellworn.mining.conventions.doubts import FEW_CASES
from wellworn.mining.conventions.sense import Kind, mostly_releases
from wellworn.mining.conventions.weighed import Weighed
from wellworn.mining.ledger import Ledger
from wellworn.mining.match import match
from wellworn.mining.recipes.often import bare_edits
from wellworn.mining.selection.nouns import is_called
from wellworn.mining.thresholds import (
    CHORE_RANK,
    CLEARLY_NEW,
    MIN_WITNESSES,
    MOST_DOUBTFUL,
    MOST_FOR_A_LIST,
    MOST_OF_FEW_CASES,
    MOST_PLACEHOLDERS,
    PROPOSED_FROM,
    USUALLY,
)
from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case
from wellworn.model.claim import Step
from wellworn.model.duty import When
from wellworn.model.file_roles import CONTENTS, DOCS, DOCUMENT, FRAGMENT, PROSE, TEST, VIEW
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import PLACEHOLDER, is_open, matcher
from wellworn.model.status import Status

A_YEAR = timedelta(days=365)
CHORES = ("Release", "Cut", "Prepare", "Publish", "Tag", "Bump", "Upgrade", "Update", "Refresh", "Regenerate", "Sync")
BY_LETTER = re.compile(r"/[a-z]/<")
ONE_LETTER = "its files are filed by letter, and it covers only one"
A_CHORE = "it is a routine chore, and whoever does it knows how"
NOTHING_MADE = "it only edits or deletes files, and cannot say what to write in them"
SAID = "a better pattern asks for the same files"
NO_COMMAND = "wellworn found no command that writes its generated files"
STALE = "no change in the last year of history followed it"
FEW_STEPS = "it has too few steps to be worth a review"
NO_LIST = "it is unclear that every new file must be listed there"
UNNAMED = "its title does not name what it creates"
LOOSE = "so much varies in its paths that a reader could not fill them in"
MOVED = "its files have been moved since, and too few changes show how it is done now"
A_SUBMODULE = "it adds a git submodule, and history does not show what must then be built from it"
A_TOPIC = "its cases edit the same files, but make no one kind of thing and share too few lines"


def with_standing(recipe: Pattern, cases: Sequence[Case], *, anchor: When | None) -> Pattern:
    if recipe.title.partition(" ")[0] in CHORES or mostly_releases([witness.task for witness in recipe.witnesses]):
        return recipe.but(aside=A_CHORE, rank=round(recipe.rank * CHORE_RANK, 3))
    files = file.KIND.of(recipe.steps)
    if anchor and not anchor.adds and _adds_to_a_documented_list(recipe, anchor.path):
        return recipe.but(steps=tuple(_in_a_documented_list(step, anchor.path) for step in recipe.steps))
    if anchor and not anchor.adds:
        is_a_task = is_open(anchor.path) or _is_documented(anchor.path, files)
        return recipe.but(aside=NOTHING_MADE) if is_a_task else recipe.but(status=Status.CANDIDATE, lacks=A_TOPIC)
    if new := [step for step in made(files) if step.action == "add"]:
        return recipe.but(aside=MOVED if _has_moved(new[0], cases) else _why_unclear(recipe, new, anchor))
    if not anchor and made(files):
        return recipe.but(aside=NOTHING_MADE)
    is_one_edit = len(line.KIND.of(recipe.steps)) > 1 and not any(is_open(step.path or "") for step in files)
    is_one_edit = is_one_edit or not files
    return recipe if is_one_edit and not anchor else recipe.but(status=Status.CANDIDATE, lacks=A_TOPIC)


def _why_unclear(recipe: Pattern, new: list[Step], anchor: When | None) -> str | None:
    paths = " ".join(step.path or "" for step in file.KIND.of(recipe.steps))
    if not anchor and not is_called(recipe.title, [step.path or "" for step in new]):
        return UNNAMED
    # A page that comes with a new test is about something else that is new.
    is_tested = any(step.action == "add" and TEST.search(step.path or "") for step in file.KIND.of(recipe.steps))
    if is_tested and recipe.title.endswith(" page") and PROSE.search(new[0].path or ""):
        return UNNAMED
    if BY_LETTER.search(new[0].path or ""):
        return ONE_LETTER
    if _doubtful(recipe) and not _has_a_sure_core(recipe):
        return FEW_CASES
    if len(set(PLACEHOLDER.findall(paths.lower()))) > MOST_PLACEHOLDERS:
        return LOOSE
    # A page and its place in the navigation are a convention, which is proposed even where a guide states it.
    told = file.KIND.of(recipe.steps) if PROSE.search(new[0].path or "") else recipe.steps
    return FEW_STEPS if len(told) < MIN_WITNESSES else None


def _doubtful(recipe: Pattern) -> list[Step]:
    """Among few cases, one exception may be the rule."""
    return [step for step in file.KIND.of(recipe.steps) if step.witnesses < step.of < PROPOSED_FROM]


def _has_a_sure_core(recipe: Pattern) -> bool:
    """Several people made the same few files and edits, and differed only in the odd one."""
    files, doubtful = file.KIND.of(recipe.steps), _doubtful(recipe)
    sure = [step for step in files if step.witnesses == step.of]
    authors = {witness.actor for witness in recipe.witnesses}
    is_brief = len(doubtful) <= MOST_DOUBTFUL and len(files) <= MOST_OF_FEW_CASES
    is_clear = not any(step in doubtful for step in bare_edits(recipe))
    has_a_model = bool(recipe.example and recipe.example.commit)
    return is_brief and is_clear and has_a_model and files[0] in sure and min(len(sure), len(authors)) >= MIN_WITNESSES


def hedged(recipe: Pattern) -> Pattern:
    doubtful = [step for step in _doubtful(recipe) if step.share < CLEARLY_NEW]
    return recipe.but(steps=tuple(step.but(usually=True) if step in doubtful else step for step in recipe.steps))


def _is_documented(path: str, files: list[Step]) -> bool:
    """Options and hooks are each written up somewhere."""
    by_hand = any(step.path == path and not step.generated for step in files)
    others = (step for step in files if step.path != path and not TEST.search(step.path or ""))
    return by_hand and any(step.generated or DOCUMENT.search(step.path or "") for step in others)


def _adds_to_a_documented_list(recipe: Pattern, path: str) -> bool:
    """Such as an option and its place in the manual. The example shows what to write, so it must take every step."""
    files = file.KIND.of(recipe.steps)
    is_brief = len(files) <= MOST_FOR_A_LIST and all(step.share >= USUALLY.share for step in files)
    has_a_model = bool(recipe.example and recipe.example.commit) and len(recipe.witnesses) >= PROPOSED_FROM
    is_plain = all(one.path == path or one.routine or _is_a_manual(one) or TEST.search(one.path or "") for one in files)
    is_documented = _is_documented(path, files) and any(map(_is_a_manual, files))
    return recipe.title.startswith("Add ") and is_brief and has_a_model and is_plain and is_documented


def _in_a_documented_list(step: Step, path: str) -> Step:
    if step.kind != file.KIND.name:
        return step
    return step.but(registers=True) if step.path == path else step.but(documents=_is_a_manual(step))


def _is_a_manual(step: Step) -> bool:
    is_a_page = bool(DOCUMENT.search(step.path or "")) and not is_open(step.path or "")
    return is_a_page and not (step.generated or step.routine)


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


def by_its_thing(convention: Pattern, best: Weighed, recipes: Sequence[Pattern]) -> Pattern:
    """A module that imports its own parts is no register. One is known by the name that its entries have."""
    if best.kind is not Kind.REGISTRATION:
        return convention
    if PROSE.search(best.trigger.path) and DOCS.search(best.trigger.path):
        name = basename(best.rule.need.path)
        if PROSE.search(name) and not CONTENTS.match(name):
            return convention.but(aside=NO_LIST)  # A page that links to its neighbours is not the navigation.
        return convention.but(title=f"Add each new docs page to {name}")
    if recipes and not VIEW.search(best.rule.need.path):
        return convention.but(title=f"Register each new {recipes[0].title.split(' ', 2)[2]}")
    return convention.but(aside=NO_LIST)


def unless_said(convention: Pattern, better: Sequence[Pattern], ledger: Ledger) -> Pattern:
    """It may catch a few more changes, but a reader would see the same entry twice."""

    def files(steps: Iterable[Step]) -> set[str]:
        return {path for step in steps for path in ledger.files_of(step.path or "")}

    causes = ledger.files_of(convention.trigger.path or "")
    is_particular = convention.trigger.adds or not is_open(convention.trigger.path or "")
    for other in (one for one in better if one.status is Status.DETECTED and not one.aside):
        named = files(file.KIND.of(other.steps))
        is_about_it = other.is_convention or (is_particular and not named.isdisjoint(causes))
        if is_about_it and all(not named.isdisjoint(files([step])) for step in convention.steps):
            return convention.but(aside=convention.aside or SAID)
    return convention


def unless_unsaid_how(pattern: Pattern) -> Pattern:
    """A maintainer would have to add the command before merging it."""
    is_bare = pattern.is_convention and all(step.generated and not step.made_with for step in pattern.steps)
    if any(step.documents and step.made_with for step in pattern.steps):
        return pattern.but(aside=pattern.aside or NOTHING_MADE)  # It cannot say which part of the manual to write.
    return pattern.but(aside=pattern.aside or NO_COMMAND) if is_bare else pattern


def unless_stale(pattern: Pattern, ledger: Ledger) -> Pattern:
    """Its cases were the rule once, and nothing shows that they still are.

    A cluster holds only some of the changes that take a recipe's steps, so the others are asked too.
    """
    is_old = pattern.last_seen and ledger.today - pattern.last_seen >= A_YEAR and ledger.changes_of(pattern.cases)
    if pattern.aside or pattern.lacks or not is_old:
        return pattern
    lately = takewhile(lambda case: ledger.today - (case.time or LONG_AGO) < A_YEAR, ledger.cases)
    is_followed = pattern.is_recipe and any(match(file.KIND.of(pattern.steps), case).followed for case in lately)
    return pattern if is_followed else pattern.but(aside=STALE)
