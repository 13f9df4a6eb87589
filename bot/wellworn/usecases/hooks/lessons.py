"""Tells a session the default branch's lessons, each once. They are kept ready, so that most calls start no git."""

from pathlib import Path
from typing import Any

from wellworn import __version__
from wellworn.model.told import AT_AN_ERROR, AT_THE_START, Lesson, told_lessons
from wellworn.sources.hooks.events import Event
from wellworn.sources.hooks.notes import Marks, read_note, write_note
from wellworn.sources.refs import refs_stamp

NOTE = "lessons"
FORM = f"{__version__} 1"
"""Raise its number when the same entries give other lessons."""
MOST_AT_AN_ERROR = 2
MOST_CHARACTERS = 6000
"""Claude Code and Codex cut short what is much longer."""


def lessons_at_start(event: Event, checkout: Path, git_folder: Path, marks: Marks) -> str:
    """Those that need no error. At a commit, a hook could speak in time only by refusing it."""
    lessons = _lessons(checkout, git_folder, afresh=True)
    if event.has_forgotten and marks.claim_anew("forgot"):
        for lesson in lessons:
            marks.drop(_mark(lesson, event))
    return _once(AT_THE_START, [lesson for lesson in lessons if not lesson.error], event, marks)


def lessons_for_output(event: Event, checkout: Path, git_folder: Path, marks: Marks) -> str:
    if event.passed and not any(sign in event.command for sign in "|;&\n()`"):
        return ""
    output = event.output.lower()
    if not (possible := [lesson for lesson in _lessons(checkout, git_folder) if lesson.may_be_in(output)]):
        return ""
    from wellworn.recall.failures import lessons_met

    # The stamp is only a hint, and nothing is told on a hint.
    current = [lesson for lesson in _lessons(checkout, git_folder, verified=True) if lesson in possible]
    met = lessons_met(current, event.command, event.output, event.passed)
    return _once(AT_AN_ERROR, met[:MOST_AT_AN_ERROR], event, marks)


def _once(lead: str, lessons: list[Lesson], event: Event, marks: Marks) -> str:
    new, room = [], MOST_CHARACTERS
    for lesson in lessons:
        if len(lesson.text) <= room:
            room -= len(lesson.text)
            new.append(lesson)
    new = [lesson for lesson in new if marks.claim(_mark(lesson, event))]
    return told_lessons(lead, new) if new else ""


def _mark(lesson: Lesson, event: Event) -> str:
    """A sub-agent has not heard what its session was told."""
    return f"{lesson.id} {event.sub_agent}"


def _lessons(checkout: Path, git_folder: Path, *, verified: bool = False, afresh: bool = False) -> list[Lesson]:
    note, stamp = read_note(git_folder, NOTE), list(refs_stamp(git_folder))
    note = note if note.get("form") == FORM else {}
    if afresh or verified or note.get("stamp") != stamp:
        current = {**_current(checkout, note, afresh=afresh), "form": FORM, "stamp": stamp}
        if current != note:
            write_note(git_folder, NOTE, note := current)
    return [Lesson(*fields) for fields in note["entries"].values() if fields]


def _current(checkout: Path, note: dict[str, Any], *, afresh: bool) -> dict[str, Any]:
    """`entries` has each entry's lesson or None, by the hash of its text. To read a new one is the slow part."""
    from wellworn.sources.git import Git
    from wellworn.sources.reviewed import reviewed_tip

    git = Git(checkout).offline
    if not (tip := reviewed_tip(git)):
        return {"entries": {}}
    if tip.commit == note.get("commit") and not afresh:
        return note
    from wellworn.model.hashes import digest
    from wellworn.usecases.checks.rulebook import reviewed_entries

    known, entries = note.get("entries", {}), {}
    for entry in reviewed_entries(git, tip):
        if (key := digest(entry.markdown)) in known:
            entries[key] = known[key]
        else:
            from wellworn.entries.lessons import lesson_in

            entries[key] = (lesson := lesson_in(entry)) and list(lesson)
    return {"commit": tip.commit, "entries": entries}
