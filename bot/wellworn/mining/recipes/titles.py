"""Holds a recipe's title against its proved steps, which show better than a folder's name what it makes."""

from collections import Counter
from collections.abc import Sequence
from posixpath import basename

from wellworn.mining.claims import file
from wellworn.mining.selection.main_file import main_of
from wellworn.mining.selection.nouns import is_called, may_name, thing_of, words_of
from wellworn.mining.thresholds import MIN_WITNESSES, NAMED_BY, NAMED_BY_IF_IN_PATH
from wellworn.model.duty import When
from wellworn.model.file_roles import MIGRATION, PROSE, TEST
from wellworn.model.pattern import Pattern
from wellworn.model.shapes import PLACEHOLDER, fixed_folder, unnamed
from wellworn.model.templates import WORD_BREAK
from wellworn.text.words import singular
from wellworn.wording import one

LOCALE = "<locale>"
LANGUAGES = ("locale", "language", "translation")


def retitled(recipe: Pattern, anchor: When | None) -> Pattern:
    main = main_of(recipe.steps, anchor.path if anchor else None)
    if not main or not recipe.title.startswith("Add ") or (anchor and not anchor.adds):
        return recipe
    path, titles = main.path or "", [witness.task for witness in recipe.witnesses]
    called = recipe.title.split(" ", 2)[-1]
    if anchor:
        thing: str | None = _as_people_say(called, path, recipe, titles)
    else:
        thing = called if is_called(recipe.title, [path]) else _by_its_place(recipe.title, path, titles)
    is_localised = PLACEHOLDER.findall(path)[1:][-1:] == [LOCALE] and not (thing or "").endswith(LANGUAGES)
    if not thing or (thing == called and not is_localised and recipe.title.count(" ") > 1):
        return recipe
    task = f"a locale to {one(thing)}" if is_localised else one(thing)
    return recipe.but(title=f"Add {task}", when=f"asked to add {task}.")


def _as_people_say(thing: str, path: str, recipe: Pattern, titles: Sequence[str]) -> str:
    """Files in `queries/` make a language, if titles say so and each is listed in `languages.toml`."""
    thing = thing if PROSE.search(path) else thing.removesuffix(" page")
    said = Counter(word for title in titles for word in set(words_of(title)))
    if MIGRATION.search(path) or said[thing.rpartition(" ")[2].lower()] >= NAMED_BY_IF_IN_PATH * len(titles):
        return thing
    edited = (s.path or "" for s in file.KIND.of(recipe.steps) if s.action == "modify" and not s.generated)
    names = (basename(one).partition(".")[0] for one in edited if not (TEST.search(one) or PROSE.search(one)))
    nouns = (singular(WORD_BREAK.split(name)[-1].lower()) for name in names)
    usual = (noun for noun in nouns if may_name(noun) and said[noun] >= max(MIN_WITNESSES, NAMED_BY * len(titles)))
    return next(usual, thing)


def _by_its_place(title: str, path: str, titles: Sequence[str]) -> str | None:
    """For a cluster whose titles share some other word, as in "Add backend fixes"."""
    folder = singular(basename(fixed_folder(path)))
    return folder if may_name(folder) and folder in words_of(title) else thing_of(unnamed(path), titles)
