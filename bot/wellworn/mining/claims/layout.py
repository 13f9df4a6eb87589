"""Lines up the files of a cluster's cases: which of them play the same part, and what to call what varies."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

from wellworn.mining.thresholds import (
    MIN_SHARE,
    MIN_WITNESSES,
    MOST_EDITED,
    MOST_WITH_ONE_VALUE,
    SAME_VALUE_SHARE,
    quorum,
)
from wellworn.model.case import Action, Case, FileChange
from wellworn.model.templates import SLOT, Template, specificity, templates_of

KINDS_OF_VALUE = {
    "version": re.compile(r"v?\d+([._]\d+)+\S*"),
    "date": re.compile(r"\d{4}-?\d\d-?\d\d[\d_T-]*"),
    "number": re.compile(r"\d+"),
    "locale": re.compile(r"[a-z]{2,3}[-_][A-Z]{2}|[a-z]{2}"),
}

Part = tuple[Action, str]
Owner = tuple[int, FileChange]
"""A file, with the index of its case."""
Files = dict[Owner, Template]
Values = dict[int, list[Template]]
"""For one part: the files that play it, by the index of their case."""


class Place(NamedTuple):
    """The part that one case's file plays."""

    action: Action
    key: str
    path: str
    """With named placeholders."""
    values: dict[str, str]


def lay_out(cases: Sequence[Case]) -> list[dict[FileChange, Place]]:
    """A path stays as it is if enough cases share it. Otherwise it takes the most specific template that they do."""
    chosen = _choose_templates(cases)
    parts: dict[Part, Values] = defaultdict(lambda: defaultdict(list))
    for (index, file), template in chosen.items():
        parts[file.action, template.text][index].append(template)
    names = _name_slots(parts)

    def place(index: int, file: FileChange) -> Place:
        if (template := chosen.get((index, file))) is None:
            return Place(file.action, file.path, file.path, {})
        slots, path = names[file.action, template.text], template.text
        for slot, name in enumerate(slots):
            is_capital = name == "name" and _starts_with_capitals(parts[file.action, template.text], slot)
            path = path.replace(SLOT, f"<{name.capitalize() if is_capital else name}>", 1)
        return Place(file.action, template.text, path, dict(zip(slots, template.values, strict=True)))

    return [{file: place(index, file) for file in case.files} for index, case in enumerate(cases)]


def _starts_with_capitals(values: Values, slot: int) -> bool:
    seen = [found[0].values[slot] for found in values.values()]
    return sum(value[0].isupper() and not value.isupper() for value in seen) >= MIN_SHARE * len(seen)


def _choose_templates(cases: Sequence[Case]) -> Files:
    needed = quorum(len(cases))
    literal = Counter(part for case in cases for part in {(file.action, file.path) for file in case.files})
    candidates: dict[Part, Files] = defaultdict(dict)
    for index, case in enumerate(cases):
        for file in case.files:
            if literal[file.action, file.path] < needed and "<" not in file.path:
                for template in templates_of(file.path):
                    candidates[file.action, template.text][index, file] = template

    chosen: Files = {}
    explained: set[Owner] = set()
    likely = [part for part, files in candidates.items() if len(files) >= needed]
    for part in sorted(likely, key=lambda part: (specificity(part[1]), part), reverse=True):
        files = {owner: template for owner, template in candidates[part].items() if owner not in explained}
        cases_with_it = len({index for index, _ in files})
        if cases_with_it >= needed and not _has_wider_form(part, files, candidates, explained):
            explained |= files.keys()
            is_sweep = part[0] == "modify" and len(files) > MOST_EDITED * cases_with_it
            if _really_varies(files) and not is_sweep:
                chosen |= files
    return chosen


def _has_wider_form(part: Part, files: Files, candidates: dict[Part, Files], explained: set[Owner]) -> bool:
    """`rules/prefer-<>.js` gives way to `rules/<>.js` if the other cases have just such a file instead."""
    folder, _, name = part[1].rpartition("/")
    wider = f"{folder}/{SLOT}{''.join(name.rpartition(SLOT)[2].partition('.')[1:])}".removeprefix("/")
    others = candidates.get((part[0], wider), {}).keys() - explained - files.keys() if SLOT in name else set()
    instead = {index for index, _ in others}
    return bool(instead) and instead.isdisjoint(index for index, _ in files)


def _really_varies(files: Files) -> bool:
    cases = len({index for index, _ in files})
    uses = {(index, slot, value) for (index, _), found in files.items() for slot, value in enumerate(found.values)}
    commonest = max(Counter((slot, value) for _, slot, value in uses).values())
    return len({found.values for found in files.values()}) >= MIN_WITNESSES and commonest <= MOST_WITH_ONE_VALUE * cases


def _name_slots(parts: dict[Part, Values]) -> dict[Part, list[str]]:
    """Slots that hold the same value in most cases get the same name."""
    variables: list[tuple[dict[int, set[str]], list[tuple[Part, int]]]] = []
    for part in sorted(parts, key=lambda part: (part[0] != "add", part[1].count(SLOT), len(part[1]), part)):
        for slot in range(part[1].count(SLOT)):
            values = {index: {found.values[slot] for found in files} for index, files in parts[part].items()}
            same = next((slots for known, slots in variables if _agree(known, values)), None)
            if same is None:
                variables.append((values, [(part, slot)]))
            else:
                same.append((part, slot))

    names = {part: [""] * part[1].count(SLOT) for part in parts}
    taken: set[str] = set()

    def order(variable: tuple[dict[int, set[str]], list[tuple[Part, int]]]) -> tuple[bool, int, bool]:
        """What is new in each case is the thing's name. A folder that many cases share is only where it goes."""
        values, slots = variable
        is_a_place = _is_folder(*slots[0]) and len(set().union(*values.values())) < len(values) - 1
        holds_names = any(len(own) > 1 and not _is_folder(*own[0]) and own[0][0] == slots[0][0] for _, own in variables)
        return (
            (is_a_place or (holds_names and _is_folder(*slots[0]))) and len(variables) > 1,
            -len(slots),
            _is_folder(*slots[0]),
        )

    for values, slots in sorted(variables, key=order):
        name = next(name for name in _names_for(values, _is_folder(*slots[0])) if name not in taken)
        taken.add(name)
        for part, slot in slots:
            names[part][slot] = name
    return names


def _agree(first: dict[int, set[str]], second: dict[int, set[str]]) -> bool:
    def spelt_alike(values: set[str]) -> set[str]:
        return {re.sub(r"[-_]", "", value.lower()) for value in values}

    both = first.keys() & second.keys()
    return sum(bool(spelt_alike(first[i]) & spelt_alike(second[i])) for i in both) >= SAME_VALUE_SHARE * len(both) > 0


def _is_folder(part: Part, slot: int) -> bool:
    return "/" in SLOT.join(part[1].split(SLOT)[slot + 1 :])


def _names_for(values: dict[int, set[str]], is_folder: bool) -> Iterator[str]:
    """Best first."""
    seen = [value for found in values.values() for value in found]
    kinds = [
        kind for kind, form in KINDS_OF_VALUE.items() if sum(map(bool, map(form.fullmatch, seen))) > 0.8 * len(seen)
    ]
    return chain(kinds, ("name", "folder" if is_folder else "file"), (f"name{number}" for number in count(2)))
