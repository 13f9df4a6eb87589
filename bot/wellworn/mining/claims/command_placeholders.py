"""Placeholders for the parts of a command that vary with the task.

A placeholder stands for a value, never for what is run: `make <name>` or `sh <file>` would let unlike commands
pass as one. It holds no text of its own, so all that is published of a command was typed by each witness.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache

from wellworn.cases.shell.invocations import key_of
from wellworn.cases.shell.programs import DISPATCHERS, INTERPRETER, TASK_RUNNERS, program_at, verifies
from wellworn.mining.thresholds import MIN_SHARE, MIN_WITNESSES
from wellworn.model.case import Case
from wellworn.safety.risk import risk_of_text

Words = tuple[str, ...]

VALUE = re.compile(
    r"<tmp>|(?P<date>\d{4}-\d\d-\d\d)|(?P<version>(?:(?<![A-Za-z\d])|(?<=\bv))\d+(?:\.\d+){1,3}(?:-?(?:a|b|rc|alpha|beta)\.?\d+)?)"
    r"|(?P<commit>(?=[a-f]{0,39}\d)[0-9a-f]{7,40}(?![^\W_]))|(?P<number>\d+(?![^\W_]))|v(?=\d+\.\d)|(?P<name>[^\W_]+)"
)
NAME = re.compile(r"[^\W_]{2,}")
NAME_RUN = re.compile(r"<name>(?:[-_ ]<(?:name|number)>)+")
PLACEHOLDER = re.compile(r"<(?:date|version|commit|number|name|path)>")
PATH = re.compile(r"(?!.*\.\./)(?:\./)?\w[\w.-]*(?:/[\w.-]*|\.[a-z]{1,4})+(?:::[\w:]+)?")
WRAPPERS = frozenset(("env", "nice", "ssh", "timeout", "watch", "xargs", "-exec"))
"""Any word after one of these may be a program."""
FIXED = re.compile(r"[$`]|^-[^=]*$")
HOST = re.compile(r"(?:[^/]*://|[^/@]+@(?=[A-Za-z]))[^/]*|[^=]*=")


def key_with_placeholders(words: Words) -> str:
    return PLACEHOLDER.sub("<>", key_of(words))


def generalise(cases: Sequence[Case], commands: Sequence[Collection[Words]]) -> list[dict[Words, Words]]:
    """For each case, each of its commands in the most literal form that the other cases share."""
    enough = MIN_SHARE * sum(map(bool, commands))
    used = Counter(value for own in commands for value in {value for words in own for value in _values(words)})
    usual = {value for value, count in used.items() if count >= enough}
    literal = Counter(key for own in commands for key in set(map(key_of, own)))
    forms = [
        {words: [words] if literal[key_of(words)] >= enough else _forms(words, case, usual) for words in own}
        for case, own in zip(cases, commands, strict=True)
    ]
    holders: dict[str, set[int]] = defaultdict(set)
    for number, own_forms in enumerate(forms):
        for form in (form for found in own_forms.values() for form in found):
            holders[key_with_placeholders(form)].add(number)

    def support(form: Words) -> float:
        count = len(holders[key_with_placeholders(form)])
        return min(count, enough) if count >= MIN_WITNESSES else 0

    return [{words: max(found, key=support) for words, found in own_forms.items()} for own_forms in forms]


@lru_cache(maxsize=50_000)
def _values(words: Words) -> frozenset[str]:
    return frozenset(value[0].lower() for word in words for value in VALUE.finditer(word))


@lru_cache(maxsize=1024)
def _names(task: str, paths: tuple[str, ...]) -> frozenset[str]:
    return frozenset(NAME.findall(" ".join([task[:2000], *paths]).lower()))


def _forms(words: Words, case: Case, usual: Collection[str]) -> list[Words]:
    """From the most literal to the least."""
    names = _names(case.task, tuple(file.path.rpartition(".")[0] or file.path for file in case.files[:200]))

    def placeholder(value: re.Match[str]) -> str:
        text, kind = value[0].lower(), value.lastgroup
        return value[0] if not kind or text in usual or (kind == "name" and text not in names) else f"<{kind}>"

    def with_values(word: str) -> str:
        kept = host.end() if (host := HOST.match(word)) else 0
        return word[:kept] + NAME_RUN.sub("<name>", VALUE.sub(placeholder, word[kept:]))

    free = _free_places(words)
    named = tuple(with_values(word) if place in free else word for place, word in enumerate(words))
    forms = [named] if _still_says_what_runs(named) else []
    if verifies(" ".join(words)):
        targets = {
            place for place in free if PATH.fullmatch(words[place]) and not _values((words[place],)) <= set(usual)
        }
        loose = ["<path>" if place in targets else word for place, word in enumerate(named)]
        forms.append(tuple(word for at, word in enumerate(loose) if word != "<path>" or loose[at - 1] != word))
    text = " ".join(words)
    return [words, *(form for form in forms if form != words and _risk(" ".join(form)) == _risk(text))]


_risk = lru_cache(maxsize=50_000)(risk_of_text)


@lru_cache(maxsize=50_000)
def _free_places(words: Words) -> frozenset[int]:
    """The words that are values: not a program, a script, a subcommand, a flag or an expansion."""
    if WRAPPERS & set(words):
        return frozenset()
    free, names_code = set(), True
    for place, word in enumerate(words):
        if word == "|":
            names_code = True
        elif FIXED.search(word):
            continue
        elif not names_code or "=" in word:
            free.add(place)
        elif word != "sudo":
            names_code = word in DISPATCHERS or word == "run" or bool(INTERPRETER.fullmatch(word))
    return frozenset(free)


def _still_says_what_runs(words: Words) -> bool:
    program, *arguments = words[program_at(words) :] or ("",)
    return program not in TASK_RUNNERS or not any(map(PLACEHOLDER.fullmatch, arguments))
