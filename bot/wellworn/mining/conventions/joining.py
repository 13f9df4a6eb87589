"""Joins the chosen rules into conventions: all that a trigger needs, and all triggers that need the same."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from posixpath import commonpath, dirname

from wellworn.mining.conventions.rule import Rule, tried_out
from wellworn.mining.conventions.sense import Kind, may_be_a_cause
from wellworn.mining.conventions.weighed import Weighed
from wellworn.mining.ledger import Changes, Ledger, newest, rows
from wellworn.mining.thresholds import EXPLAINED, MIN_WITNESSES, MOST_NEEDS, TRIED_CHANGES
from wellworn.model.duty import Need, When
from wellworn.model.file_roles import PROSE, TEST
from wellworn.model.shapes import ANY_DEPTH, fixed_folder, is_open, unnamed

BY_HAND = (
    Kind.BOOKKEEPING,
    Kind.REGISTRATION,
    Kind.SET,
    Kind.TWIN,
    Kind.MIGRATION,
    Kind.COMPANION,
    Kind.COUPLING,
    Kind.ATTENDANT,
)
"""The others hold for much of a repository, or have a cause of their own, and are said once."""
MUTUAL = (Kind.TWIN, Kind.COUPLING, Kind.COMPANION)


@dataclass(frozen=True)
class Convention:
    whens: tuple[When, ...]
    rules: tuple[Weighed, ...]
    """Best first, each tried on the changes of all its triggers."""
    is_mutual: bool = False
    """Whether its triggers are its needs: any of them calls for the others."""


def join(chosen: Sequence[Weighed], sensible: Sequence[Weighed], ledger: Ledger) -> list[Convention]:
    """Both are best first."""
    of_trigger: dict[When, list[Weighed]] = defaultdict(list)
    for one in sensible:
        of_trigger[one.trigger].append(one)
    groups: dict[tuple[When, bool], list[Weighed]] = {}
    for one in chosen:
        if not any(_says_it_too(other, one) for group in groups.values() for other in group):
            _add(groups.setdefault((one.trigger, one.kind is Kind.TESTS), []), one, of_trigger[one.trigger])
    found: list[Convention] = []
    for group in groups.values():
        convention = _with_exception(_with_mutual(_of_one_trigger(group), ledger), ledger)
        if any(_is_one_side_of(convention, other) for other in found):
            continue
        if same := [number for number, other in enumerate(found) if _has_same_needs(other, convention)]:
            found[same[0]] = _with_trigger(found[same[0]], convention)
        else:
            found.append(convention)
    return found


def _says_it_too(other: Weighed, one: Weighed) -> bool:
    is_alike = other.kind is one.kind and not other.needed.isdisjoint(one.needed)
    return is_alike and (other.fired & one.rule.kept).bit_count() >= EXPLAINED * one.rule.kept.bit_count()


def _add(group: list[Weighed], chosen_one: Weighed, same_trigger: list[Weighed]) -> None:
    """With the rest of what its trigger needs, since a reader takes the list to be whole."""
    rest = (one for one in same_trigger if one.kind in BY_HAND and chosen_one.kind in BY_HAND)
    for one in (chosen_one, *rest):
        if len(group) < MOST_NEEDS and all(one.needed.isdisjoint(other.needed) for other in group):
            group.append(one)


def _of_one_trigger(group: list[Weighed]) -> Convention:
    when = max((one.rule.when for one in group), key=lambda when: "<" in when.path)
    return Convention((when,), tuple(sorted(group, key=lambda one: one.order)))


def _with_mutual(convention: Convention, ledger: Ledger) -> Convention:
    """Where history shows no direction, a change to any of the files calls for the others."""
    when, first = convention.whens[0], convention.rules[0]
    if first.kind not in MUTUAL or first.is_from_source or TEST.search(when.path):
        return convention
    own = [(Need(when.path), first), *((one.rule.need, one) for one in convention.rules)]
    # The names of new files need not be the same in each place.
    needs = {need._replace(path=unnamed(need.path)) if when.adds else need: one for need, one in own}
    sides: dict[str, tuple[When, list[Rule]]] = {}
    for need, one in needs.items():
        if one.kind in MUTUAL and may_be_a_cause(need.path) and not PROSE.search(need.path):
            cause = when._replace(path=need.path)
            rules = [tried_out(cause, other, ledger) for other in needs if other != need]
            if all(rule.holds for rule in rules):
                sides.setdefault(fixed_folder(need.path) if is_open(need.path) else need.path, (cause, rules))
    whens = tuple(cause for cause, _ in sides.values())
    if len(whens) <= 1 or unnamed(whens[0].path) != unnamed(when.path):
        return convention
    tried = [rule for _, rules in sides.values() for rule in rules]
    pooled = (replace(one, rule=_pooled([r for r in tried if r.need == need])) for need, one in needs.items())
    return Convention(whens, tuple(pooled), is_mutual=True)


def _with_exception(convention: Convention, ledger: Ledger) -> Convention:
    """Where the new files that were not registered all lie in one folder, such as a blog, it is left out."""
    when, rule = convention.whens[0], convention.rules[0].rule
    if convention.rules[0].kind is not Kind.REGISTRATION or ANY_DEPTH not in when.path:
        return convention
    missed = {row: ledger.causes(when, row) for row in rows(rule.tried ^ rule.kept)}
    folders = Counter(commonpath([dirname(path) for path in paths]) for paths in missed.values() if paths)
    folder, count = max(folders.items(), key=lambda pair: (pair[1], pair[0]), default=("", 0))
    narrower = leaving_out(convention, [folder], ledger)
    is_kept_there = (rule.kept ^ narrower.rules[0].rule.kept).bit_count() > 1
    return convention if count < MIN_WITNESSES or is_kept_there or folder == fixed_folder(when.path) else narrower


def leaving_out(convention: Convention, folders: Sequence[str], ledger: Ledger) -> Convention:
    """Without the changes that set it off only in these folders."""
    when, starts = convention.whens[0], tuple(f"{folder}/" for folder in folders)

    def outside(rule: Rule) -> Rule:
        own = (row for row in rows(rule.tried) if not all(path.startswith(starts) for path in ledger.causes(when, row)))
        tried = sum(1 << row for row in own)
        return replace(rule, tried=tried, kept=rule.kept & tried)

    excepting = (*when.excepting, *(f"{start}{ANY_DEPTH}" for start in sorted(starts)))
    rules = tuple(replace(one, rule=outside(one.rule)) for one in convention.rules)
    return Convention((when._replace(excepting=excepting),), rules)


def _is_one_side_of(convention: Convention, mutual: Convention) -> bool:
    own = convention.rules[0]
    if not mutual.is_mutual or convention.whens[0].adds < mutual.whens[0].adds:
        return False
    return own.kind in (*MUTUAL, Kind.ATTENDANT) and any(not own.causes.isdisjoint(one.needed) for one in mutual.rules)


def _has_same_needs(first: Convention, second: Convention) -> bool:
    """Rules narrowed by title may each have seen only some of the types."""
    if first.is_mutual or second.is_mutual or any(one.rule.is_bound for one in first.rules):
        return False
    ours, theirs = first.whens[0], second.whens[0]
    if (ours.adds, bool(ours.titled)) != (theirs.adds, bool(theirs.titled)) or len(first.rules) != len(second.rules):
        return False
    pairs = zip(*(sorted(one.rules, key=lambda one: one.rule.need) for one in (first, second)), strict=True)
    return all(own.kind is other.kind and other.needed <= own.needed for own, other in pairs)


def _with_trigger(first: Convention, second: Convention) -> Convention:
    whens = (*first.whens, first.whens[0]._replace(path=unnamed(second.whens[0].path)))
    rules = (
        replace(own, rule=_pooled([own.rule, *(one.rule for one in second.rules if one.needed <= own.needed)]))
        for own in first.rules
    )
    return Convention(whens, tuple(rules))


def _pooled(rules: Sequence[Rule]) -> Rule:
    """A change keeps it only if it does so under each of the triggers."""
    tried: Changes = 0
    missed: Changes = 0
    for rule in rules:
        tried, missed = tried | rule.tried, missed | (rule.tried ^ rule.kept)
    tried = newest(tried, TRIED_CHANGES)
    return replace(rules[0], tried=tried, kept=tried & ~missed)
