"""The words of a pull request that adds conventions or lessons: each in a few lines, with its evidence folded below."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from wellworn.entries.render import heading
from wellworn.forge.body import ROWS, choices, first_that_fits, place_of, small_print, who_loads
from wellworn.forge.convention_body import convention_blocks, conventions_opening
from wellworn.forge.evidence import Evidence, details, folded, summary
from wellworn.forge.lesson_body import lesson_blocks, lessons_opening
from wellworn.forge.marker import Marker
from wellworn.model.pattern import Pattern
from wellworn.model.trigger import Family
from wellworn.skills.listings import LISTINGS
from wellworn.skills.target import Target
from wellworn.text.markdown import code
from wellworn.wording import listed

MOST_WITNESSES = 5


class Voice(NamedTuple):
    opening: Callable[[int, str, str], str]
    blocks: Callable[[Evidence, int], Iterator[str]]
    cues: str
    """What the skill's description names."""
    in_time: str


VOICES: dict[Family, Voice] = {
    "convention": Voice(conventions_opening, convention_blocks, "paths", "when they edit those files"),
    "lesson": Voice(lessons_opening, lesson_blocks, "errors and moments", "when one comes up"),
}


def bundle_body(carried: Sequence[Evidence], target: Target, text: str, marker: Marker, introduction: str = "") -> str:
    """`text` is the skill's, with the new entries."""
    are_many, voice = len(carried) > 1, VOICES[carried[0].pattern.trigger.family]
    closing = [_undescribed(carried, text), choices(are_many=are_many), introduction]

    def blocks(rows: int) -> Iterator[str]:
        yield voice.opening(len(carried), place_of(target), who_loads(target))
        for number, evidence in enumerate(carried, 1):
            yield f"### {f'{number}. ' * are_many}{_heading(evidence.pattern)}"
            yield from voice.blocks(evidence, rows)
        yield from closing
        parts = (block for one in carried for block in _folded_part(one, rows))
        yield folded("The evidence", "\n\n".join(filter(None, parts)))
        yield small_print(_restoring(carried), _placing(carried, target, text))

    return first_that_fits(map(blocks, ROWS), marker)


def _restoring(carried: Sequence[Evidence]) -> str:
    if len(carried) > 1:
        return "`wellworn restore ID`, then `wellworn propose ID`. The ids are in the evidence above"
    return f"`wellworn restore {carried[0].pattern.id}`, then `wellworn propose {carried[0].pattern.id}`"


def _undescribed(carried: Sequence[Evidence], text: str) -> str:
    listing = LISTINGS[carried[0].pattern.trigger.family]
    cues = listing.cues("\n".join(one.pattern.markdown for one in carried))
    if unnamed := [code(cue.removesuffix(";")) for cue in cues if cue not in listing.described(text)]:
        return f"Name {listed(unnamed)} in the skill's description, so that agents load it in time."
    return ""


def _placing(carried: Sequence[Evidence], target: Target, text: str) -> str:
    why, family = f"This skill was chosen because {target.why}.", carried[0].pattern.trigger.family
    listing, (_, _, cues, in_time) = LISTINGS[family], VOICES[family]
    if _undescribed(carried, text):
        return why
    if target.is_new or listing.described(text) == listing.described(target.file.text):
        return f"{why} Its description names the {cues}, so that agents load it {in_time}."
    return f"{why} The new {cues} are added to its description, so that agents load it {in_time}."


def _folded_part(evidence: Evidence, rows: int) -> Iterator[str]:
    yield f"#### {_heading(evidence.pattern)} (`{evidence.pattern.id}`)"
    yield f"{summary(evidence.pattern)} {evidence.on_authors}".strip()
    yield from details(evidence, min(rows, MOST_WITNESSES))


def _heading(pattern: Pattern) -> str:
    return heading(pattern.title, pattern.when, pattern.steps)
