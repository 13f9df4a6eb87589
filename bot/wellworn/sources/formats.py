"""Tells which format a file has, and reads its cases."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from wellworn.errors import InputError
from wellworn.model.case import Case
from wellworn.sources import casefile, events
from wellworn.sources.lines import Line, Record, read_records
from wellworn.sources.packed import plain_name
from wellworn.sources.transcripts.activity import Activity, Session
from wellworn.sources.transcripts.agents import AGENTS, storage_of
from wellworn.sources.transcripts.sessions import Surroundings, Transcript

CASES, EVENTS = "cases", "outcome events"
RECOGNISERS: dict[str, Callable[[Record], bool]] = {
    EVENTS: events.recognises,
    CASES: casefile.recognises,
    **{name: agent.recognises for name, agent in AGENTS.items()},
}
FORMATS_READ = f"wellworn reads JSONL of {CASES} or of {EVENTS}, and the transcripts of {', '.join(AGENTS)}."
LINES_SEARCHED = 100
MOST_PLACES = 20


class UnknownFormatError(InputError):
    """The file is in none of the formats, or in a form of one that cannot be read."""


@dataclass
class Remarks:
    """What could not be read."""

    skipped: int = 0
    places: list[str] = field(default_factory=list)
    """The file, line and cause of the first records that were skipped."""
    notes: list[str] = field(default_factory=list)

    def skip(self, path: Path, line: int, cause: object) -> None:
        self.skipped += 1
        if len(self.places) < MOST_PLACES:
            self.places.append(f"{path}, line {line}: {cause}")


def format_of(path: Path) -> str | None:
    """None if the file holds nothing."""
    with closing(_records(path)) as lines:
        first = None
        for line in islice(lines, LINES_SEARCHED):
            first = first or line
            for name, recognises in RECOGNISERS.items():
                if line.record and recognises(line.record):
                    return name
    if first is None:
        return None
    cause = first.fault or f"its keys are {', '.join(key[:20] for key in list(first.record or ())[:5]) or 'none'}"
    raise UnknownFormatError(f"{path} is in an unknown format (line {first.number}: {cause}). {FORMATS_READ}")


def first_session(path: Path, agent: str) -> Session | None:
    """Reads no more of the transcript than it takes to learn where it was recorded."""
    with closing(_records(path)) as lines:
        activities = _activities(path, agent, (line for line in lines if line.record), Remarks())
        return next((activity for activity in activities if isinstance(activity, Session)), None)


def read_cases(
    path: Path,
    kind: str,
    surroundings: Surroundings,
    remarks: Remarks,
    advance: Callable[[int], None] = lambda size: None,
) -> Iterator[Case]:
    """A broken line refuses a file of cases, which a person can mend. In a log it is skipped and counted."""
    lines = _records(path, advance)
    if kind in AGENTS:
        yield from _transcript(path, kind, lines, surroundings, remarks)
        return
    for line in lines:
        try:
            if line.record is None:
                raise InputError(line.fault)
            yield casefile.case_from_json(line.record) if kind == CASES else events.case_from_event(line.record)
        except InputError as error:
            if kind == CASES:
                raise InputError(f"{path}, line {line.number}: {error}. Nothing was stored.") from None
            remarks.skip(path, line.number, error)


def _records(path: Path, advance: Callable[[int], None] = lambda size: None) -> Generator[Line, None, None]:
    storage = storage_of(path)
    return storage.records(path, advance) if storage else read_records(path, advance)


def _activities(path: Path, agent: str, lines: Iterator[Line], remarks: Remarks) -> Iterator[Activity]:
    read = AGENTS[agent].Reader(plain_name(path))
    for line in lines:
        if line.record is None:
            remarks.skip(path, line.number, line.fault)
        else:
            yield from read(line.record)


def _transcript(
    path: Path, agent: str, lines: Iterator[Line], surroundings: Surroundings, remarks: Remarks
) -> Iterator[Case]:
    transcript = Transcript(agent, surroundings)
    yield from transcript.cases(_activities(path, agent, lines, remarks))
    if transcript.unknown:
        kinds = ", ".join(f"{count} of '{kind}'" for kind, count in transcript.unknown.most_common(5))
        if not transcript.prompts:
            raise UnknownFormatError(
                f"{path} is in an unknown form of {agent}'s format: it has no prompt that wellworn can read, "
                f"and records that it does not know ({kinds}). {FORMATS_READ}"
            )
        remarks.notes.append(f"{path} has records that wellworn does not know ({kinds}), so work may be missing.")
