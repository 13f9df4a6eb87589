"""Where a recipe is given, though no guide has a section that spells it out: in a paragraph, a README or a page."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from posixpath import basename, dirname

from wellworn.gates.guides import OVERVIEW, Guide, guide_sections, naming, paths_in, written_files
from wellworn.gates.passages import Passage
from wellworn.model.claim import Step
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import fixed_folder
from wellworn.skills.entry import blanking_entries
from wellworn.text.asking import ADD, action_in, is_named_for, speaks_of, things_in
from wellworn.text.mentions import prose
from wellworn.text.sentences import paragraphs, sentences

MAX_ORDER = 800
ORDER = re.compile(r"[*_]*(?:(?:always|then) )?(?:add|create)\b", re.IGNORECASE)
FOR_EACH = re.compile(r"\b(?:for|to|in) [*_]*(?:all|each|every|both)\b")


def find_remark(recipe: Pattern, guides: Sequence[Passage], pages: Iterable[Passage]) -> Guide | None:
    """`pages` are the other docs that may be about it. Most are for users, so only the files that they name count."""
    made = [step for step in written_files(recipe) if step.action == "add"]
    if not made or not things_in(recipe.title) or recipe.trigger.kind != "task":
        return None
    return next(filter(None, _tried(recipe, made, guides, pages)), None)


def _tried(
    recipe: Pattern, made: Sequence[Step], guides: Sequence[Passage], pages: Iterable[Passage]
) -> Iterator[Guide | None]:
    for guide in guides:
        if things_in(recipe.title)[-1] in guide.text.lower():
            yield from _beside_the_files(recipe, made, guide)
            yield from _orders(recipe, made, guide)
    for page in pages:
        yield from _procedures(recipe, page)


def _beside_the_files(recipe: Pattern, made: Sequence[Step], file: Passage) -> Iterator[Guide | None]:
    """A folder's README need not say which folder a new file goes in."""
    here = [step for step in made if "/" in file.path and fixed_folder(step.path or "") == dirname(file.path)]
    for section in guide_sections(file) if here else ():
        if speaks_of(recipe.title, section.heading):
            yield _naming_most(recipe, Passage(file.path, section.line, section.whole), here)


def _orders(recipe: Pattern, made: Sequence[Step], file: Passage) -> Iterator[Guide | None]:
    """Instruction files give a whole recipe in an item: "Add migrations for all drivers, and update `all.sql`"."""
    twins = [step for step in made if basename(step.path or "") == basename(made[0].path or "")]
    for line, text in paragraphs(blanking_entries(file.text)):
        if len(text) > MAX_ORDER or not is_named_for(recipe.title, prose(text)):
            continue
        if orders := [sentence for _, sentence in sentences(text) if ORDER.match(sentence)]:
            is_of_each = any(speaks_of(recipe.title, one) and FOR_EACH.search(one) for one in orders)
            implied = twins if is_of_each and len(twins) > 1 and any(paths_in(text)) else ()
            yield _naming_most(recipe, Passage(file.path, file.line and line, text), implied)


def _procedures(recipe: Pattern, page: Passage) -> Iterator[Guide | None]:
    for section in guide_sections(page):
        is_a_how_to = action_in(section.heading) == ADD and is_named_for(recipe.title, section.heading)
        if is_a_how_to or speaks_of(recipe.title, section.heading):
            yield _naming_most(recipe, Passage(page.path, section.line, section.whole))
    name = basename(page.path)
    if is_named_for(recipe.title, name) and not OVERVIEW.search(name) and speaks_of(recipe.title, prose(page.text)):
        yield _naming_most(recipe, page)


def _naming_most(recipe: Pattern, passage: Passage, implied: Collection[Step] = ()) -> Guide | None:
    steps, said = written_files(recipe), list(paths_in(passage.text))
    named = [step for step in steps if step in implied or naming(step, said, steps)]
    is_enough = len(named) > 1 and 2 * len(named) > len(steps) and any(step.action == "add" for step in named)
    return Guide(passage, len(named), len(steps)) if is_enough else None
