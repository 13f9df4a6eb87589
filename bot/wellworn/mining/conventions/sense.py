"""What kind of convention a rule is. One whose trigger is not the cause is of no kind."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from enum import Enum
from itertools import islice
from posixpath import basename, dirname, splitext
from statistics import median_low
from typing import NamedTuple

from wellworn.mining.conventions.registers import is_no_list, lists_its_causes
from wellworn.mining.conventions.rule import Rule
from wellworn.mining.ledger import Ledger, newest, rows
from wellworn.mining.path_shapes import NAME
from wellworn.mining.thresholds import (
    CROWD,
    FEWEST_WEEKS,
    MOST_RELEASES,
    RECENT,
    SWEEP,
    TRIED_CHANGES,
)
from wellworn.model.file_roles import (
    BUILT,
    CHANGELOG,
    DATA,
    FRAGMENT,
    LOCK_FILE,
    MANIFEST,
    MIGRATION,
    PROSE,
    SOURCE_LOCALE,
    TEST,
)
from wellworn.model.shapes import ANY_DEPTH, covers, is_open, unnamed
from wellworn.safety.risk import AUTOMATION_FILE, risk_of_file
from wellworn.text.tasks import VERSION

RELEASE = re.compile(
    r"\b(?:(?:releas|bump|upgrad)(?:e?[sd]?|ing)|auto(?:mat\w+)?[- ]?(?:updat|generat)\w+)\b", re.IGNORECASE
)
MODELS = re.compile(r"(^|/)(models?|entit(y|ies))[/.]", re.IGNORECASE)
LANGUAGES = ((".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx"), (".c", ".h", ".cc", ".cpp", ".hpp"), (".py", ".pyi"))


class Kind(Enum):
    """The value is its news: how likely a newcomer is to miss it."""

    GENERATED = 2.2
    REGISTRATION = 2.0
    CHANGELOG = 1.8
    BOOKKEEPING = 1.7
    """A file that changes for little else than new ones, such as a counter of migrations."""
    SET = 1.6
    TWIN = 1.4
    MIGRATION = 1.2
    OWN_TEST = 0.9
    COMPANION = 0.8
    TESTS = 0.6
    COUPLING = 0.4
    ATTENDANT = 0.3
    """A file that changes when others are added, but does not list them."""


TESTING = (Kind.TESTS, Kind.OWN_TEST)


class Facts(NamedTuple):
    """What the tree says, besides which files it has."""

    outputs: Set[str]
    """The shapes whose files are all generated."""
    mostly_outputs: Set[str]
    texts: Mapping[str, str]
    """Of each file that may list new ones."""


def kind_of(rule: Rule, ledger: Ledger, facts: Facts) -> Kind | None:
    kind = _by_roles(rule, ledger, facts)
    if kind is None or is_a_release(rule, ledger):
        return None
    if kind is Kind.GENERATED or rule.replaces:
        return kind
    together = newest(ledger.together(rule.when, rule.need.path), 5 * TRIED_CHANGES)
    return kind if ledger.spans_weeks(together, min(FEWEST_WEEKS, ledger.length // 2)) else None


def _by_roles(rule: Rule, ledger: Ledger, facts: Facts) -> Kind | None:
    cause, need = unnamed(rule.when.path), unnamed(rule.need.path)
    is_output = need in facts.outputs
    if LOCK_FILE.search(need) or (cause in facts.mostly_outputs and not (is_output and _is_rendered_from(need, cause))):
        return None
    if rule.need.every:
        return None if is_output else Kind.SET if covers(need, cause) and _is_text(cause) else Kind.ATTENDANT
    if _is_met_by_its_cause(rule, ledger) or _only_describes(cause, need):
        return None
    if is_output:
        is_by_chance = not is_open(cause) and _is_swept_along(rule, ledger)
        return None if rule.when.titled or is_by_chance else Kind.GENERATED
    if AUTOMATION_FILE.search(cause):
        return None
    if TEST.search(cause):
        return Kind.TWIN if BUILT.search(need) and not BUILT.search(cause) else None
    if CHANGELOG.search(need) or FRAGMENT.search(need):
        return Kind.CHANGELOG if is_open(cause) and not PROSE.search(cause) and not need.endswith(ANY_DEPTH) else None
    if TEST.search(need):
        return None if PROSE.search(cause) or rule.when.titled else _of_tests(rule)
    return None if rule.when.titled else _of_sources(rule, cause, need, ledger, facts)


def _only_describes(cause: str, need: str) -> bool:
    """A page is the cause of what lists or renders it, and never of the code that it is about."""
    is_elsewhere = cause.partition("/")[0] != need.partition("/")[0]
    return bool(PROSE.search(cause)) and is_elsewhere and not (PROSE.search(need) or BUILT.search(need))


def _is_text(path: str) -> bool:
    """Modules that all change at once were swept. Translations and fixtures are kept alike."""
    return bool(SOURCE_LOCALE.search(path) or DATA.search(path))


def _is_rendered_from(need: str, cause: str) -> bool:
    """One output is the cause of others only if it is a specification, and they are not."""
    return not is_open(cause) and bool(DATA.search(cause)) and not DATA.search(need)


def _of_tests(rule: Rule) -> Kind | None:
    """Anyone finds the one test of the one file that they changed."""
    if rule.is_bound and "*" not in basename(rule.need.path):
        return Kind.OWN_TEST
    if is_open(rule.need.path):
        return Kind.TESTS if is_open(rule.when.path) else None
    return Kind.OWN_TEST if rule.when.adds else None


def _of_sources(rule: Rule, cause: str, need: str, ledger: Ledger, facts: Facts) -> Kind | None:
    """Between files of one language a hub goes with everything, so each must call for the other."""
    is_one_language = _language(cause) == _language(need) and splitext(cause)[0] != splitext(need)[0]
    if rule.is_bound and NAME in rule.need.path:
        is_doubtful = is_one_language and not rule.when.adds and not _are_a_pair(rule, ledger)
        return None if is_doubtful else Kind.TWIN
    if is_open(need) and not rule.is_bound:
        if _are_parallel(cause, need):
            return Kind.TWIN
        return Kind.MIGRATION if MIGRATION.search(need) and not MIGRATION.search(cause) else None
    if MODELS.search(need) and all(map(MIGRATION.search, ledger.causes(rule.when, next(rows(rule.kept))))):
        return None  # The models call for the migration.
    if rule.when.adds and lists_its_causes(rule, ledger, facts.texts):
        return Kind.ATTENDANT if is_no_list(rule, ledger) else Kind.REGISTRATION
    if rule.when.adds and MIGRATION.search(cause) and not rule.is_bound and rule.always_holds:
        return Kind.BOOKKEEPING  # However large the feature around it.
    if PROSE.search(cause) or MANIFEST.search(need) or _is_swept_along(rule, ledger):
        return None
    if rule.when.adds:
        changes = ledger.touched(need) & ledger.span_of(rule.tried)
        is_its_own = 2 * rule.kept.bit_count() > changes.bit_count() and not is_no_list(rule, ledger)
        return Kind.BOOKKEEPING if is_its_own and rule.always_holds else Kind.ATTENDANT
    if is_one_language:
        return Kind.COUPLING if rule.always_holds and _are_a_pair(rule, ledger) else None
    return Kind.COMPANION


def _is_swept_along(rule: Rule, ledger: Ledger) -> bool:
    """Whether its changes mostly do much else, such as a new year in every header. One whole set is not much."""
    folders = (Counter(map(dirname, ledger.changes[row].files)) for row in islice(rows(rule.kept), RECENT))
    return median_low(own.total() - max(own.values()) for own in folders) > SWEEP // 2


def _language(path: str) -> str:
    ending = splitext(path)[1]
    return next((family[0] for family in LANGUAGES if ending in family), ending)


def _are_a_pair(rule: Rule, ledger: Ledger) -> bool:
    """Whether most changes to what it needs have its trigger too, and few others of their kind."""
    changes = newest(ledger.touched(rule.need.path), TRIED_CHANGES)
    if 2 * (changes & ledger.touched(rule.when.path)).bit_count() <= changes.bit_count():
        return False
    part = basename if NAME in rule.need.path else dirname
    crowds = (
        sum(part(path) == part(cause) for path in ledger.changes[row].files)
        for row in islice(rows(rule.kept), RECENT)
        for cause in ledger.causes(rule.when, row)[:1]
    )
    return median_low(crowds) < CROWD


def may_be_a_cause(path: str) -> bool:
    """These follow from other changes, and a manifest's lock file looks after itself."""
    is_effect = any(role.search(path) for role in (LOCK_FILE, MANIFEST, CHANGELOG, FRAGMENT))
    return not is_effect and not risk_of_file(path, "modify")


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
    return mostly_releases([ledger.cases[row].task for row in islice(rows(rule.kept), RECENT)])


def mostly_releases(titles: Sequence[str]) -> bool:
    return sum(bool(VERSION.search(title) or RELEASE.search(title)) for title in titles) > MOST_RELEASES * len(titles)
