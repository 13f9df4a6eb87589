"""Draws a convention's trigger as a maintainer would. History shows only the files that happened to change."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from posixpath import basename, commonpath

from wellworn.mining.conventions.joining import Convention, leaving_out
from wellworn.mining.conventions.pages import listed_among, mostly, nearly_all, unlisted_folders
from wellworn.mining.conventions.rule import tried_out
from wellworn.mining.conventions.sense import Kind
from wellworn.mining.ledger import Ledger, newest
from wellworn.mining.thresholds import MIN_WITNESSES, MOST_EXCEPTIONS, TRIED_CHANGES
from wellworn.model.duty import When
from wellworn.model.file_roles import PROSE
from wellworn.model.shapes import ANY_DEPTH, covers, fixed_folder


def redrawn(convention: Convention, ledger: Ledger, texts: Mapping[str, str]) -> Convention:
    """`texts` has the files that may list new ones."""
    best = convention.rules[0]
    if folder := commonpath([fixed_folder(when.path) for when in convention.whens]):
        whole = convention.whens[0]._replace(path=f"{folder}/{ANY_DEPTH}")
        is_changelog = best.kind is Kind.CHANGELOG and len(convention.rules) == 1
        if is_changelog and (len(convention.whens) > 1 or _leaves_out_code(convention, whole, ledger)):
            return _for_all_of_the_code(convention, whole, ledger)
        if best.kind is Kind.GENERATED and len(convention.whens) > 1:
            return _for_all_sources(convention, whole, ledger)
    if lists_pages(convention) and (text := texts.get(best.rule.need.path)):
        return _without_unlisted(_at_any_depth(convention, ledger, text), ledger, text)
    return convention


def lists_pages(convention: Convention) -> bool:
    (when, *others), best = convention.whens, convention.rules[0]
    return best.kind is Kind.REGISTRATION and not others and bool(PROSE.search(when.path))


def lists_nearly_all(convention: Convention, ledger: Ledger, texts: Mapping[str, str]) -> bool:
    when, text = convention.whens[0], texts.get(convention.rules[0].rule.need.path, "")
    pages = pages_of(when, ledger) if lists_pages(convention) else ()
    return nearly_all(listed_among(pages, fixed_folder(when.path), text), pages)


def _for_all_of_the_code(convention: Convention, when: When, ledger: Ledger) -> Convention:
    """Any change to a package wants a changelog entry, whatever kinds of file the latest ones had."""
    best = convention.rules[0]
    for_users = when._replace(titled=when.titled or best.always_for)
    # A release deletes the fragments, which is not to write one.
    writing = ledger.causing(When(best.rule.need.path))
    releases = ledger.touched(best.rule.need.path) & ~writing
    rule, for_its_types = (
        tried_out(one, best.rule.need, ledger, ledger.to_try(ledger.causing(one) & ~releases))
        for one in (when, for_users)
    )
    if rule.holds:
        always_for = best.always_for if for_its_types.always_holds else ()
        return Convention((when,), (replace(best, rule=rule, always_for=always_for),))
    if for_its_types.holds:
        return Convention((for_users,), (replace(best, rule=for_its_types, always_for=()),))
    return convention


def _leaves_out_code(convention: Convention, whole: When, ledger: Ledger) -> bool:
    """Whether several changes to the folder kept the rule and did not set it off, as with `.tsx` beside `.ts`."""
    kept = newest(ledger.causing(whole) & ledger.causing(When(convention.rules[0].rule.need.path)), TRIED_CHANGES)
    return (kept & ~ledger.causing(convention.whens[0])).bit_count() >= MIN_WITNESSES


def _for_all_sources(convention: Convention, when: When, ledger: Ledger) -> Convention:
    """A folder of sources, unless the outputs are in it too, or a warning would be lost."""
    if any(covers(when.path, one.rule.need.path) for one in convention.rules):
        return convention
    rules = tuple(replace(one, rule=tried_out(when, one.rule.need, ledger)) for one in convention.rules)
    return Convention((when,), rules) if all(one.rule.always_holds for one in rules) else convention


def _at_any_depth(convention: Convention, ledger: Ledger, text: str) -> Convention:
    when, root = convention.whens[0], fixed_folder(convention.whens[0].path)
    if ANY_DEPTH in when.path or any(one.rule.is_bound for one in convention.rules):
        return convention
    wider = when._replace(path=f"{root}/{ANY_DEPTH}/{basename(when.path)}")
    others = [page for page in ledger.tree.matching(wider.path) if not covers(when.path, page)]
    if len(listed_among(others, root, text)) < MIN_WITNESSES:
        return convention
    rules = tuple(replace(one, rule=tried_out(wider, one.rule.need, ledger)) for one in convention.rules)
    found = _without_unlisted(Convention((wider,), rules), ledger, text)
    pages = pages_of(found.whens[0], ledger)
    is_borne_out = mostly(listed_among(pages, root, text), pages) and all(one.rule.holds for one in found.rules)
    return found if is_borne_out else convention


def _without_unlisted(convention: Convention, ledger: Ledger, text: str) -> Convention:
    when, root = convention.whens[0], fixed_folder(convention.whens[0].path)
    pages = pages_of(when, ledger)
    listed = listed_among(pages, root, text)
    folders = unlisted_folders(pages, listed, root)[: MOST_EXCEPTIONS - len(when.excepting)]
    narrower = leaving_out(convention, folders, ledger)
    # A list that spells its pages in some other way tells nothing.
    is_understood = mostly(listed, pages_of(narrower.whens[0], ledger))
    return narrower if is_understood and all(one.rule.holds for one in narrower.rules) else convention


def pages_of(when: When, ledger: Ledger) -> Sequence[str]:
    return [page for page in ledger.tree.matching(when.path) if not any(covers(one, page) for one in when.excepting)]
