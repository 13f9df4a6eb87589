"""Which lessons a command's result calls for. Nobody asked, so a doubt means silence."""

from collections.abc import Sequence

from wellworn.cases.shell.errors import ends
from wellworn.cases.shell.programs import only_looks
from wellworn.cases.shell.signs import shows_exactly
from wellworn.cases.shell.syntax import parse
from wellworn.model.told import Lesson
from wellworn.text.shared_words import GAP


def lessons_met(lessons: Sequence[Lesson], line: str, output: str, passed: bool | None) -> list[Lesson]:
    """The likeliest first: that which names the command, then that which quotes more of the error."""
    if not _may_have_failed(line, passed):
        return []
    # A skill that is printed quotes its errors.
    output = "\n".join(one for one in ends(output).splitlines() if "When:" not in one and " fails with `" not in one)
    met = [lesson for lesson in lessons if _may_be_its_program(lesson, line) and shows_exactly(output, lesson.error)]
    return sorted(met, key=lambda one: (not _names(one.command, line), -len(one.clues)))


def _may_have_failed(line: str, passed: bool | None) -> bool:
    """The exit code speaks only for the line's last program, and those that `&&` joins to it."""
    if not (parts := parse(line)):
        return not passed
    if all(only_looks(stage.words) for part in parts for stage in part.stages):
        return False
    return not passed or any(len(part.stages) > 1 for part in parts) or any(part.then != "&&" for part in parts[:-1])


def _may_be_its_program(lesson: Lesson, line: str) -> bool:
    """Many programs print an error that has gaps, such as `unexpected argument … found`. A whole one is sign enough."""
    program = next((word for word in lesson.command.split() if "=" not in word), "")
    return GAP not in lesson.error or program in line


def _names(command: str, line: str) -> bool:
    return bool(command) and set(command.split()) - {GAP} <= set(line.split())
