"""Finds recipes by a place: the changes that add a file of one shape, or that add to one list, however titled."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from posixpath import basename, dirname, splitext
from typing import NamedTuple

from wellworn.mining.conventions.sense import TESTING, Kind, may_be_a_cause
from wellworn.mining.conventions.weighed import Weighed
from wellworn.mining.ledger import Changes, Ledger, rows
from wellworn.mining.obligation import type_of
from wellworn.mining.path_shapes import is_plain
from wellworn.mining.selection.nouns import adds_something, listed_in, may_list, thing_of, words_of
from wellworn.mining.thresholds import ALWAYS, CROWD, EXPLAINED, FEWEST_WEEKS, MOST_MADE, RECENT, TRIED_CHANGES
from wellworn.model.duty import FIX, When
from wellworn.model.file_roles import DOCS, PROSE, TEST, VIEW
from wellworn.model.shapes import ANY_DEPTH, covers, is_open, unnamed
from wellworn.text.subjects import action_of
from wellworn.text.words import word_key
from wellworn.wording import one

TIDYING = frozenset(
    "refactor refactored chore style build ci test tests move moved rename split extract cleanup clean convert "
    "reorganize restructure simplify revert release bump upgrade remove drop delete".split()
)
UPKEEP = TIDYING | {FIX, "docs", "doc", "perf", "update", "improve", "use", "replace", "avoid"}
MAKING = (Kind.REGISTRATION, Kind.BOOKKEEPING, Kind.TWIN, Kind.GENERATED, Kind.OWN_TEST)
"""A new file with one of these is a thing of some kind, and more than a piece of another file."""


class Anchor(NamedTuple):
    title: str
    when: When
    changes: Changes


def anchors(sensible: Sequence[Weighed], chosen: Sequence[Weighed], ledger: Ledger, fewest: int) -> list[Anchor]:
    """`chosen` are the rules that became conventions."""
    triggers = dict.fromkeys(rule.trigger for rule in chosen if rule.trigger.adds and rule.kind in MAKING)
    made = [anchor for when in triggers for anchor in _making(when, sensible, ledger)]
    found = [
        *made,
        *(edit for anchor in made for edit in _editing(anchor, chosen, ledger)),
        *_listing(ledger),
    ]
    weeks = min(FEWEST_WEEKS, ledger.length // 2)
    return [own for own in found if own.changes.bit_count() >= fewest and ledger.spans_weeks(own.changes, weeks)]


def _making(when: When, sensible: Sequence[Weighed], ledger: Ledger) -> Iterator[Anchor]:
    """After a convention has moved, only the changes since then show how it is done."""
    others = dict.fromkeys(rule.trigger for rule in sensible if rule.trigger.adds and rule.kind in MAKING)
    when = _at_one_depth(when, others, ledger)
    since = [rule.rule.tried for rule in sensible if rule.trigger == when and rule.rule.replaces]
    changes = _titled(when, ledger, without=UPKEEP - {"docs", "doc"}) & (since[0] if since else ledger.all)
    changes = _adding(changes, ledger)
    # A thing may have a file in two places, of which one has the fuller name.
    places = [when, *(other for other in others if _are_the_same(ledger.causing(other), ledger.causing(when)))]
    places.sort(key=lambda place: ("down." in place.path, -ledger.causing(place).bit_count()))
    titles = _titles(changes, ledger)
    named = [(place, thing_of(place.path, titles)) for place in places if _may_be_a_thing(place.path)]
    place, thing = max(named, key=lambda pair: len((pair[1] or "").split()), default=(when, None))
    if thing:
        thing += " page" * bool(PROSE.search(place.path) and not thing.endswith("page") and DOCS.search(place.path))
        yield Anchor(f"Add {one(thing)}", place, changes & ledger.causing(place))


def _at_one_depth(when: When, others: Iterable[When], ledger: Ledger) -> When:
    """A step must say where the file goes, so `**` gives way to the depth that most new files have."""
    flat = (other for other in others if ANY_DEPTH not in other.path and covers(when.path, other.path))
    best = max(flat, key=lambda other: ledger.causing(other).bit_count(), default=when)
    is_most = 2 * ledger.causing(best).bit_count() > ledger.causing(when).bit_count()
    return best if ANY_DEPTH in when.path and is_most else when


def _adding(changes: Changes, ledger: Ledger) -> Changes:
    """Those whose titles say that they add something, if enough do."""
    adding = sum(1 << row for row in rows(changes) if adds_something(ledger.cases[row].task))
    return adding if adding.bit_count() >= RECENT // 2 else changes


def _are_the_same(first: Changes, second: Changes) -> bool:
    return (first & second).bit_count() >= ALWAYS.sure * (first | second).bit_count()


def _may_be_a_thing(shape: str) -> bool:
    return is_plain(shape) and not TEST.search(shape)


def _editing(made: Anchor, chosen: Sequence[Weighed], ledger: Ledger) -> Iterator[Anchor]:
    """Things that are added in one way are mostly mended in one way too, where their tests have a place."""
    when = made.when._replace(adds=False)
    edits = ledger.causing(when) & ~ledger.causing(made.when)
    tested = (rule.fired & edits for rule in chosen if rule.kind in TESTING and not rule.trigger.adds)
    if any(changes.bit_count() >= EXPLAINED * edits.bit_count() for changes in tested):
        fixes = edits & _titled(when._replace(titled=(FIX,)), ledger)
        others = edits & _titled(when, ledger, without=UPKEEP)
        verb, changes = max(("Fix", fixes), ("Extend", others), key=lambda pair: pair[1].bit_count())
        yield Anchor(f"{verb} {made.title.partition(' ')[2]}", when, changes)


def _listing(ledger: Ledger) -> Iterator[Anchor]:
    """A file such as `options.go` holds many of a kind. It changes for other reasons too, which their titles tell."""
    for when in ledger.triggers(RECENT):
        path, name = when.path, splitext(basename(when.path))[0]
        if (
            is_open(path)
            or TEST.search(path)
            or PROSE.search(path)
            or not (may_be_a_cause(path) and ledger.exists(path))
        ):
            continue
        if word_key(name) == word_key("deprecate"):
            deprecating = (
                row for row in rows(_titled(when, ledger)) if action_of(ledger.cases[row].task) == word_key(name)
            )
            yield Anchor("Deprecate a feature", when, sum(1 << row for row in deprecating))
        elif may_list(path) and not VIEW.search(path) and not _is_one_of_many(path, ledger):
            changes = _titled(when, ledger, without=UPKEEP)
            if thing := listed_in(path, _titles(changes, ledger)):
                noun = thing.rpartition(" ")[2].lower()
                naming = sum(1 << row for row in rows(changes) if noun in words_of(ledger.cases[row].task))
                adding = _adding(changes, ledger)
                yield Anchor(f"Add {one(thing)}", when, naming if naming.bit_count() >= RECENT // 2 else adding)


def _is_one_of_many(path: str, ledger: Ledger) -> bool:
    """Each language has its own `errors.php`, and none of them is the project's list of errors."""
    return len(ledger.tree.matching(f"{dirname(dirname(path))}/*/{basename(path)}".lstrip("/"))) >= CROWD


def _titled(when: When, ledger: Ledger, without: frozenset[str] = frozenset()) -> Changes:
    """A change with many such files at once moves or sweeps them."""
    newest = islice(rows(ledger.causing(when._replace(path=unnamed(when.path)))), 3 * TRIED_CHANGES)
    own = (row for row in newest if type_of(ledger.cases[row].task) not in without)
    return sum(1 << row for row in own if len(ledger.causes(when, row)) <= MOST_MADE)


def _titles(changes: Changes, ledger: Ledger) -> list[str]:
    return [ledger.cases[row].task for row in islice(rows(changes), TRIED_CHANGES)]
