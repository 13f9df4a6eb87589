"""Whether each part of a shell line passed. The line's exit code often does not say."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache

from wellworn.cases.shell.failures import blamed, failures_in, is_all_clear, lines_of
from wellworn.cases.shell.invocations import Invocation, invocations, pipelines_of
from wellworn.cases.shell.logs import read_by, written_by
from wellworn.cases.shell.programs import is_filter, only_looks
from wellworn.cases.shell.statuses import Chain, chains
from wellworn.cases.shell.syntax import Pipeline
from wellworn.model.case import Command

SURE = re.compile(r"(?:cd|pushd|popd|echo|printf|export|unset|set|true|:|pwd|sleep|date|git status)(?: |$)|\w+=\S*$")
QUOTES_TEXT = re.compile(r"(?:cat|sed|head|tail|nl|rg|grep|jq|gh|git (?:-C \S+ )?(?:diff|show|log|grep)) ")
SEARCHES = ("grep", "egrep", "rg", "jq")


class Ending(Enum):
    PASSED = auto()
    FAILED = auto()
    SUSPECT = auto()
    """Something failed, and it may have been this."""
    SKIPPED = auto()
    """It did not run, or may not have."""
    UNKNOWN = auto()
    """No exit code was recorded, and nothing looks wrong."""


def outcomes(command: Command) -> list[tuple[Invocation, bool | None]]:
    """Each invocation, and whether it passed. None if that cannot be told, or it never ran."""
    return [(one, {Ending.PASSED: True, Ending.FAILED: False}.get(ending)) for one, ending in endings(command)]


def endings(command: Command) -> Sequence[tuple[Invocation, Ending]]:
    return _endings(command.run, command.exit, command.output) if invocations(command.run) else ()


def shows_failure(output: str) -> bool:
    return bool(failures_in(lines_of(output)))


@lru_cache(maxsize=4096)
def _endings(run: str, exit: int | None, output: str) -> tuple[tuple[Invocation, Ending], ...]:
    parts, lines = pipelines_of(run), lines_of(output)
    failures = failures_in(lines)
    words = [part.stages[0].words for part in parts]
    speakers = [() if SURE.match(_text(part)) else part.stages[0].words for part in parts]
    blames = [blamed(failure, speakers) for failure in failures]
    named = {place for place in blames if place is not None}
    linked = list(chains(parts, exit, lines))
    known = {place: ending for chain in linked for place, ending in _by_code(chain, parts, named).items()}

    # The output decides for the rest. A failure that is already somebody's says nothing of them.
    hidden = [place for place, part in enumerate(parts) if place not in known and not _is_quiet(part, parts)]
    unexplained = bool(failures) and not named and Ending.FAILED not in known.values()
    for place in hidden:
        if place in named or (unexplained and len(hidden) == 1 and Ending.SUSPECT not in known.values()):
            known[place] = Ending.FAILED
        elif unexplained or (None in blames and not (only_looks(words[place]) or is_all_clear(lines))):
            known[place] = Ending.SUSPECT
        elif _has_other_way(place, parts):
            known[place] = Ending.SKIPPED
        else:
            ended = exit is not None or (len(hidden) == 1 and is_all_clear(lines[-8:]))
            known[place] = Ending.PASSED if ended and parts[place].then != "&" else Ending.UNKNOWN
    for chain in linked:
        failed = [at for at in chain.places if known.get(at) is Ending.FAILED and not _is_piped(parts[at], chain)]
        if failed and chain.exit is None:
            known |= {at: Ending.SKIPPED if at > failed[0] else Ending.PASSED for at in chain.places if at != failed[0]}
    return tuple((one, known.get(one.place, Ending.UNKNOWN)) for one in invocations(run))


def _by_code(chain: Chain, parts: Sequence[Pipeline], named: set[int]) -> dict[int, Ending]:
    """What the chain's exit code settles. After `| tail`, the code is tail's."""
    if chain.exit is None:
        return {}
    plain = [place for place in chain.places if not _is_piped(parts[place], chain)]
    if chain.exit == 0:
        return dict.fromkeys(plain, Ending.PASSED)
    searches = [at for at in chain.places if at not in plain and parts[at].stages[-1].words[0] in SEARCHES]
    able = [place for place in plain if not SURE.match(_text(parts[place]))] + searches
    culprits = [place for place in plain if place in named][-1:] or sorted(able) or chain.places
    first, last = culprits[0], culprits[-1]
    settled = {place: Ending.PASSED for place in plain if place < first}
    settled |= {place: Ending.SKIPPED for place in chain.places if place > last}
    if culprits == searches[:1]:
        return settled  # `make | grep error` exits with 1 when all is well.
    if first == last:
        return settled | {first: Ending.FAILED}
    return settled | {place: Ending.SUSPECT for place in chain.places if first <= place <= last}


def _is_piped(part: Pipeline, chain: Chain) -> bool:
    return len(part.stages) > 1 and is_filter(part.stages[-1].words) and not chain.through_pipes


def _is_quiet(part: Pipeline, parts: Sequence[Pipeline]) -> bool:
    """Whether no failure in the output can be its own, or come from a file that it shows."""
    if not only_looks(part.stages[0].words) or written_by(part):
        return part.stages[0].words[0] in ("cd", "pushd", "popd")
    if any(read_by(part) & written_by(other) for other in parts):
        return True
    return all(only_looks(stage.words) for stage in part.stages) and not QUOTES_TEXT.match(_text(part) + " ")


def _has_other_way(place: int, parts: Sequence[Pipeline]) -> bool:
    """In `make a || make b`, either may have done the work."""
    return parts[place].then == "||" and place + 1 < len(parts) and not only_looks(parts[place + 1].stages[0].words)


def _text(part: Pipeline) -> str:
    return " ".join(part.stages[0].words)
