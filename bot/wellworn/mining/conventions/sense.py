"""What kind of convention a rule is. One whose trigger is not the cause is of no kind."""

import re
from collections.abc import Callable
from enum import Enum
from itertools import islice
from posixpath import splitext

from wellworn.mining.conventions.ledger import Ledger, newest, rows
from wellworn.mining.conventions.rule import Rule
from wellworn.mining.conventions.shapes import NAME
from wellworn.mining.thresholds import FEWEST_WEEKS, MOST_RELEASES, RECENT, TRIED_CHANGES
from wellworn.model.duty import When
from wellworn.model.file_roles import CHANGELOG, FRAGMENT, LOCK_FILE, MANIFEST, MIGRATION, PROSE, TEST
from wellworn.model.shapes import is_open, unnamed
from wellworn.text.tasks import VERSION

RELEASE = re.compile(r"\b(?:release[sd]?|bump(?:s|ed)?|upgrade[sd]?)\b", re.IGNORECASE)
LANGUAGES = ((".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx"), (".c", ".h", ".cc", ".cpp", ".hpp"), (".py", ".pyi"))


class Kind(Enum):
    """The value is its news: how likely a newcomer is to miss it."""

    GENERATED = 2.2
    REGISTRATION = 2.0
    CHANGELOG = 1.8
    SET = 1.6
    TWIN = 1.4
    MIGRATION = 1.2
    OWN_TEST = 0.9
    COMPANION = 0.8
    TESTS = 0.6
    COUPLING = 0.4


def kind_of(rule: Rule, ledger: Ledger, is_generated: Callable[[str], bool]) -> Kind | None:
    cause, need = unnamed(rule.when.path), unnamed(rule.need.path)
    if LOCK_FILE.search(need) or is_a_release(rule, ledger):
        return None
    if is_generated(cause) and (is_open(cause) or not is_generated(need)):
        return None
    if rule.need.every:
        return None if is_generated(need) else Kind.SET
    if _is_met_by_its_cause(rule, ledger):
        return None
    if is_generated(need):
        return None if rule.when.titled else Kind.GENERATED
    if ledger.weeks(newest(ledger.together(rule.when, need), 5 * TRIED_CHANGES)) < min(
        FEWEST_WEEKS, ledger.length // 2
    ):
        return None
    if CHANGELOG.search(need) or FRAGMENT.search(need):
        return None if PROSE.search(cause) else Kind.CHANGELOG
    if rule.when.titled and not TEST.search(need):
        return None
    if TEST.search(need) and not TEST.search(cause):
        return None if PROSE.search(cause) else _of_tests(rule)
    return _of_sources(rule, cause, need, ledger)


def _of_tests(rule: Rule) -> Kind | None:
    """Anyone finds the one test of the one file that they changed."""
    if rule.is_bound:
        return Kind.OWN_TEST
    if is_open(rule.need.path):
        return Kind.TESTS if is_open(rule.when.path) else None
    return Kind.OWN_TEST if rule.when.adds else None


def _of_sources(rule: Rule, cause: str, need: str, ledger: Ledger) -> Kind | None:
    """Between files of one language a hub goes with everything, so each must call for the other."""
    is_one_language = _language(cause) == _language(need) and splitext(cause)[0] != splitext(need)[0]
    if rule.is_bound and NAME in rule.need.path:
        return Kind.TWIN if rule.when.adds or not is_one_language or _is_returned(rule, ledger) else None
    if is_open(need) and not rule.is_bound:
        if _are_parallel(cause, need):
            return Kind.TWIN
        return Kind.MIGRATION if MIGRATION.search(need) and not MIGRATION.search(cause) else None
    if rule.when.adds:
        return Kind.COMPANION if ledger.causing(When(need, adds=True)) & rule.kept == rule.kept else Kind.REGISTRATION
    if PROSE.search(cause) or MANIFEST.search(need):
        return None
    if is_one_language:
        return Kind.COUPLING if rule.always_holds and _is_returned(rule, ledger) else None
    return Kind.COMPANION


def _language(path: str) -> str:
    ending = splitext(path)[1]
    return next((family[0] for family in LANGUAGES if ending in family), ending)


def _is_returned(rule: Rule, ledger: Ledger) -> bool:
    """Whether most changes to what it needs have its trigger too."""
    changes = newest(ledger.touched(rule.need.path), TRIED_CHANGES)
    return 2 * (changes & ledger.touched(rule.when.path)).bit_count() > changes.bit_count()


def may_be_a_cause(path: str) -> bool:
    """These follow from other changes, and a manifest's lock file looks after itself."""
    return not any(role.search(path) for role in (LOCK_FILE, MANIFEST, CHANGELOG, FRAGMENT))


def _are_parallel(cause: str, need: str) -> bool:
    """Such as `migrations/mysql/*.sql` and `migrations/sqlite/*.sql`."""
    first, second = cause.split("/"), need.split("/")
    differing = [pair for pair in zip(first, second, strict=False) if pair[0] != pair[1]]
    is_one_folder = len(first) == len(second) and len(differing) == 1 and not is_open("".join(differing[0]))
    return is_one_folder and bool(MIGRATION.search(cause) and MIGRATION.search(need))


def _is_met_by_its_cause(rule: Rule, ledger: Ledger) -> bool:
    """A file that lists the new ones may be of their shape itself, and so may a test."""
    need = rule.need.path
    if (rule.when.adds and (rule.is_bound or not is_open(need))) or (
        TEST.search(need) and not TEST.search(rule.when.path)
    ):
        return False
    return not ledger.files_of(rule.when.path).isdisjoint(ledger.files_of(need))


def is_a_release(rule: Rule, ledger: Ledger) -> bool:
    titles = [ledger.cases[row].task for row in islice(rows(rule.kept), RECENT)]
    return sum(bool(VERSION.search(title) or RELEASE.search(title)) for title in titles) > MOST_RELEASES * len(titles)
