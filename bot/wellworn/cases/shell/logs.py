"""A command's output may go to a file that a later command shows: `make > t.log 2>&1`, then `tail t.log`."""

import re
from collections.abc import Sequence
from posixpath import basename

from wellworn.cases.shell.invocations import invocations, pipelines_of
from wellworn.cases.shell.syntax import Pipeline
from wellworn.model.case import Command

READERS = frozenset("cat tail head grep egrep rg sed awk less nl".split())
LOG = re.compile(r"(?!/dev/).*(?:\.(?:log|out|output|err|txt)|\blog)\"?|.*/tmp/[^.]*", re.IGNORECASE)
MOST_CARRIED = 6000


def written_by(part: Pipeline) -> set[str]:
    """Logs go by their names alone, since the two commands may run in different folders."""
    targets = [target for stage in part.stages for sign, target in stage.redirects if ">" in sign]
    targets += [word for stage in part.stages if stage.words[0] == "tee" for word in stage.words[1:]]
    return {basename(target.strip('"')) for target in targets if LOG.fullmatch(target)}


def read_by(part: Pipeline) -> set[str]:
    program, *arguments = part.stages[0].words
    return {basename(word.strip('"')) for word in arguments} if program in READERS else set()


def with_logs(commands: Sequence[Command]) -> list[Command]:
    """What a command that only looks showed of a log is added to the output of the one that last wrote it."""
    found = list(commands)
    writers: dict[str, int] = {}
    for at, command in enumerate(commands):
        if not (">" in command.run or "tee " in command.run or any(name in command.run for name in writers)):
            continue
        parts = pipelines_of(command.run)
        if work := invocations(command.run):
            writers |= {name: at for one in work for name in written_by(parts[one.place])}
            continue
        shown = {writers.get(min(read & writers.keys(), default="")) for read in map(read_by, parts) if read}
        if len(shown) == 1 and (writer := shown.pop()) is not None and not command.exit:
            before = found[writer].output
            if command.output not in before and len(before) + len(command.output) <= MOST_CARRIED:
                found[writer] = found[writer].but(output=f"{before}\n{command.output}".lstrip("\n"))
    return found
