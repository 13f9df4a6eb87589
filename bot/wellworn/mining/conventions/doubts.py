"""Why a proved convention is proposed only when a person asks."""

from collections import Counter
from itertools import islice
from posixpath import basename, commonpath
from string import ascii_lowercase

from wellworn.mining.cited.files import upwards
from wellworn.mining.conventions.joining import Convention
from wellworn.mining.conventions.sense import Kind
from wellworn.mining.conventions.weighed import Weighed
from wellworn.mining.ledger import Changes, Ledger, newest, rows
from wellworn.mining.thresholds import (
    CLEARLY_NEW,
    MIN_SHARE,
    MIN_WITNESSES,
    PROPOSED_FROM,
    RECENT,
    TRIED_CHANGES,
)
from wellworn.model.claim import Step
from wellworn.model.file_roles import INDEX
from wellworn.model.shapes import fixed_folder, is_open
from wellworn.text.subjects import subject_of

FEW_CASES = "too few cases show it to rule out chance"
PLAIN = "anyone who works on these files would see it"
EXCEPTIONS = "some changes did without it, and wellworn cannot say when it applies"
TOGETHER = "these files often change together, but nothing shows that one needs the other"
A_PART = "it is one step of a larger task, and would pass for the whole"
A_SLICE = "it names only some of the files that it holds for"
SCRIPTED = "most of its changes have the same title, so a script makes them"


def why_aside(convention: Convention, best: Weighed, step: Step, ledger: Ledger) -> str | None:
    if _is_scripted(best.rule.kept, ledger):
        return SCRIPTED
    is_a_slice = _is_one_shard(convention, ledger) or _has_other_causes(convention, best, ledger)
    is_a_slice = is_a_slice or (convention.is_mutual and _has_another_twin(convention, ledger))
    return _why_unwanted(best, step, convention.is_mutual) or (A_SLICE if is_a_slice else None)


def _why_unwanted(best: Weighed, step: Step, is_mutual: bool) -> str | None:
    """Where tests go and what an index exports are plain to see. A rule with exceptions needs a person's words."""
    unsure = EXCEPTIONS if step.witnesses < step.of else FEW_CASES
    if best.kind is Kind.COMPANION:
        is_far = best.trigger.path.partition("/")[0] != (step.path or "").partition("/")[0]
        if not is_far or is_open(best.trigger.path):
            return TOGETHER
        return unsure if step.usually else FEW_CASES if step.witnesses < RECENT else None
    if best.kind is Kind.TWIN and best.trigger.adds and not is_mutual:
        return A_PART
    if best.kind in (Kind.COUPLING, Kind.ATTENDANT):
        return TOGETHER
    if best.kind.value <= 1 or (best.kind is Kind.REGISTRATION and INDEX.match(basename(step.path or ""))):
        return PLAIN
    if step.witnesses < PROPOSED_FROM:
        return FEW_CASES
    is_usual = step.share >= CLEARLY_NEW and (is_mutual or best.kind is Kind.REGISTRATION)
    # Everyone knows a changelog's exception: a change that users do not notice.
    return unsure if step.usually and not (is_usual or step.always_for or best.kind is Kind.CHANGELOG) else None


def _is_scripted(kept: Changes, ledger: Ledger) -> bool:
    titles = Counter(subject_of(ledger.cases[row].task) for row in islice(rows(kept), RECENT))
    return max(titles.values()) >= max(MIN_WITNESSES, MIN_SHARE * titles.total())


def _is_one_shard(convention: Convention, ledger: Ledger) -> bool:
    """Of several folders named by one letter, each holds the things that start with it."""
    folders = (folder for when in convention.whens for folder in upwards(fixed_folder(when.path)))
    starts = (folder[:-1] for folder in folders if len(basename(folder)) == 1)
    return any(
        sum(start + letter in ledger.tree.folders for letter in ascii_lowercase) >= MIN_WITNESSES for start in starts
    )


def _has_other_causes(convention: Convention, best: Weighed, ledger: Ledger) -> bool:
    """Where most regenerations came without its triggers, those are a few of the sources, or only go along."""
    if best.kind is not Kind.GENERATED:
        return False
    regenerations = newest(ledger.touched(best.rule.need.path), TRIED_CHANGES)
    caused = sum(any(ledger.causing(when) >> row & 1 for when in convention.whens) for row in rows(regenerations))
    return 2 * caused < regenerations.bit_count()


def _has_another_twin(convention: Convention, ledger: Ledger) -> bool:
    """Such as a third driver beside the two that it names."""
    folders = {fixed_folder(when.path) for when in convention.whens if is_open(when.path)}
    if len(folders) < len(convention.whens) or not (parent := commonpath(list(folders))):
        return False
    names = set.intersection(*({basename(path) for path in ledger.tree.matching(one.path)} for one in convention.whens))
    homes = Counter(path.rpartition("/")[0] for name in names for path in ledger.tree.matching(f"{parent}/*/{name}"))
    return any(
        home not in folders and count >= max(MIN_WITNESSES, MIN_SHARE * len(names)) for home, count in homes.items()
    )
