"""Recipes and conventions from one history, with each thing said once."""

from collections.abc import Iterable, Sequence
from itertools import chain

from wellworn.cases.commits import mostly_commits
from wellworn.mining.claims import file
from wellworn.mining.conventions.choice import choose
from wellworn.mining.conventions.joining import join
from wellworn.mining.conventions.proving import Court, proved
from wellworn.mining.conventions.trial import with_trial
from wellworn.mining.conventions.weighed import Weighed
from wellworn.mining.ledger import Ledger
from wellworn.mining.recipes.anchors import anchors
from wellworn.mining.recipes.checks import only_repeats, with_check
from wellworn.mining.recipes.completion import completed
from wellworn.mining.recipes.often import often_also, without_vague_steps
from wellworn.mining.recipes.standing import by_its_thing, hedged, made, unless_said, unless_stale, with_standing
from wellworn.mining.recipes.titles import retitled
from wellworn.mining.selection.distinct import best_few, distinct
from wellworn.mining.triggers import Gathering, anchor
from wellworn.model.duty import When
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status
from wellworn.model.trigger import Trigger


def anchored(sensible: Sequence[Weighed], court: Court, fewest: int) -> list[Gathering]:
    return [
        Gathering(
            Trigger(kind=anchor.KIND.name, path=one.when.path, adds=one.when.adds, text=one.title),
            court.witnesses(one.changes),
        )
        for one in anchors(sensible, choose(sensible), court.ledger, fewest)
    ]


def whole(recipe: Pattern, gathering: Gathering, sensible: Sequence[Weighed], court: Court) -> Pattern:
    """A recipe from commits gets the steps that history's rules add. One from sessions stays as it is."""
    if not _is_from_history(gathering):
        return recipe
    place = _anchor_of(gathering)
    return retitled(completed(recipe, place, sensible, court), place)


def together(
    weighed: Iterable[tuple[Gathering, Pattern]], sensible: Sequence[Weighed], court: Court, fewest: int
) -> list[Pattern]:
    """Best first. A trigger needs the `fewest` cases, as a cluster does."""
    ledger, pairs = court.ledger, list(weighed)
    by_place = [one for gathering, one in pairs if _is_anchored(gathering) and one.status is Status.DETECTED]
    recipes = distinct(
        _standing(one, gathering)
        for gathering, one in pairs
        if _is_anchored(gathering) or not (_is_all_history(gathering) and _makes_the_same(one, by_place, ledger))
    )
    recipes = [_finished(one, court) if one.status is Status.DETECTED and not one.aside else one for one in recipes]
    conventions: list[Pattern] = []
    for one in join(choose(sensible), sensible, ledger):
        pattern = proved(one, court) if max(rule.fired.bit_count() for rule in one.rules) >= fewest else None
        if pattern and not any(only_repeats(one, pattern.held, recipe, ledger) for recipe in recipes):
            named = [recipe for gathering, recipe in pairs if _anchor_of(gathering) == one.rules[0].trigger]
            pattern = by_its_thing(pattern, one.rules[0], named)
            conventions.append(unless_said(pattern, [*recipes, *conventions], ledger))
    return [with_trial(unless_stale(pattern, ledger), ledger) for pattern in best_few([*recipes, *conventions])]


def _finished(recipe: Pattern, court: Court) -> Pattern:
    if court.ledger.changes_of(recipe.cases):
        recipe = hedged(recipe)
    return without_vague_steps(with_check(recipe.but(often=tuple(often_also(recipe, court))), court.ledger))


def _standing(recipe: Pattern, gathering: Gathering) -> Pattern:
    if recipe.lacks or not _is_from_history(gathering):
        return recipe
    return with_standing(recipe, list(chain(*gathering.groups)), anchor=_anchor_of(gathering))


def _anchor_of(gathering: Gathering) -> When | None:
    return gathering.trigger.when if _is_anchored(gathering) else None


def _is_anchored(gathering: Gathering) -> bool:
    return gathering.trigger.kind == anchor.KIND.name


def _is_from_history(gathering: Gathering) -> bool:
    return mostly_commits(case for cases in gathering.groups for case in cases)


def _is_all_history(gathering: Gathering) -> bool:
    """With sessions it may have commands, which no commit shows."""
    return all(case.origin == "history" for cases in gathering.groups for case in cases)


def _makes_the_same(recipe: Pattern, by_place: Sequence[Pattern], ledger: Ledger) -> bool:
    """A cluster of titles holds only some of the changes that make a thing."""

    def created(pattern: Pattern) -> set[str]:
        new = (step for step in made(file.KIND.of(pattern.steps)) if step.action == "add")
        return {path for step in new for path in ledger.files_of(step.path or "")}

    own = created(recipe)
    return any(2 * len(own & created(other)) > len(own) for other in by_place)
