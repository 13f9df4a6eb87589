"""Whether the file that changes with each new one is a list of them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from posixpath import basename

from wellworn.mining.conventions.rule import Rule
from wellworn.mining.ledger import Ledger, rows
from wellworn.mining.path_shapes import NAME
from wellworn.mining.thresholds import (
    ITS_OWN_CHANGES,
    MIN_SHARE,
    MIN_WITNESSES,
    RECENT,
)
from wellworn.model.duty import When
from wellworn.model.file_roles import (
    INDEX,
    PROSE,
)
from wellworn.model.shapes import filled, fixed_folder, is_open, values_in
from wellworn.text.words import letters

TEMPLATE = re.compile(r"(^|/)templates/.*\.html$")
_letters_of = lru_cache(maxsize=256)(letters)


def registers_of(rule: Rule, ledger: Ledger) -> dict[str, str]:
    """For some of the newest files that set the rule off, the one file in which each would be listed."""
    if not rule.when.adds or NAME in rule.need.path or "*" in rule.need.path:
        return {}
    added = [path for row in islice(rows(rule.kept), RECENT) for path in ledger.causes(rule.when, row)[:1]]
    lists = {path: filled(rule.need.path, values_in(rule.when.path, path) or {}) for path in added}
    return {path: own for path, own in lists.items() if path in ledger.tree.files and own in ledger.tree.files}


def lists_its_causes(rule: Rule, ledger: Ledger, texts: Mapping[str, str]) -> bool:
    """Whether the file names them today, by what varies in their paths."""
    lists, start = registers_of(rule, ledger), len(fixed_folder(rule.when.path))
    naming = 0
    for path, own in lists.items():
        *folders, name = path[start:].strip("/").split("/")
        is_a_package = folders and (not is_open(basename(rule.when.path)) or INDEX.match(name))
        # A framework may find a template by the name of a class, which is then no mention of the file.
        stem = name if TEMPLATE.search(path) else name.partition(".")[0]
        naming += letters(folders[-1] if is_a_package else stem) in _letters_of(texts.get(own, ""))
    return len(lists) >= MIN_WITNESSES and naming >= MIN_SHARE * len(lists)


def is_no_list(rule: Rule, ledger: Ledger) -> bool:
    """It is a hub that changes for many other reasons, or it is as new as the files that it names."""
    changes, kept = ledger.touched(rule.need.path) & ledger.span_of(rule.tried), rule.kept.bit_count()
    created = ledger.causing(When(rule.need.path, adds=True)) & rule.kept
    is_a_hub = kept < ITS_OWN_CHANGES * changes.bit_count() and not PROSE.search(rule.when.path)
    return is_a_hub or 2 * created.bit_count() > kept
