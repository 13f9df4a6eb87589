"""What hooks tell an agent. Transcripts are read by its opening word and its ids, which no client changes."""

from collections.abc import Sequence
from typing import NamedTuple

OPENING = "[wellworn]"
AT_THE_START = "This repository's skills hold these lessons for any task"
AT_AN_ERROR = "That output has an error that is known in this repository. Its skills say"


class Lesson(NamedTuple):
    id: str
    text: str
    error: str = ""
    """Empty if it needs none."""
    command: str = ""
    clues: str = ""
    """Words in lower case, which any output with the error has."""

    def may_be_in(self, lowered_output: str) -> bool:
        return bool(self.error) and all(clue in lowered_output for clue in self.clues.split())


def told_lessons(lead: str, lessons: Sequence[Lesson]) -> str:
    return "\n\n".join([f"{OPENING} {lead}:", *(f"{lesson.text}\n(Entry {lesson.id})" for lesson in lessons)])


def told_warnings(warnings: str, more: int) -> str:
    rest = f"\nAnd {more:,} more, which `wellworn check` lists." if more else ""
    return (
        f"{OPENING} Going by this repository's skills, your change lacks something:\n{warnings}{rest}\n"
        "Do what is missing. If a rule does not fit this change, say why and stop. You will not be told again."
    )
