"""How strongly one piece of a task's work points to one generated file."""

import re
from dataclasses import dataclass
from functools import cached_property

from wellworn.mining.cited.calls import RUNNERS
from wellworn.mining.cited.files import FOREIGN, Files, folder_of, is_within, name_of
from wellworn.mining.cited.header import Header
from wellworn.mining.cited.quoting import Quote, commands_in
from wellworn.mining.cited.task import sounds_like_generating
from wellworn.mining.cited.writes.work import Work
from wellworn.mining.cited.writes.write import Extent, Write

# Tools whose output does not name them: what such a file looks like, and what runs the tool.
KNOWN_TOOLS = {
    r"protoc-gen|protocol buffer compiler|\.pb(?:\.gw)?\.\w+ |_pb2?(?:_grpc)?\.\w+ ": (
        r"\bprotoc\b(?!-)|\bbuf\S* generate\b"
    ),
    r"\.snap ": r"(?:jest|vitest|ava)\b.* (?:-u|--update\S*)(?: |$)|\binsta (?:accept|test.* --accept)",
    r"\.pot? ": r"\b(?:makemessages|xgettext|pybabel extract|extract_messages)\b",
    r"\.mo ": r"\b(?:compilemessages|msgfmt|pybabel compile|compile_catalog)\b",
    r"\[\[\[cog": r"\bcog(?:app)? (?:\S+ )*-\w*r",
    r"START doctoc": r"\bdoctoc\b",
}
NO_TOOL = frozenset("a an the go run script tool code hand python node cargo bash sh generate gen build".split())
NAMES_ITS_SCRIPT, NAMES_ITS_TOOL, HOLDS_ITS_NOTICE = 5, 3, 3
SHORTEST_NOTICE = 25


@dataclass(frozen=True)
class Output:
    """A generated file."""

    path: str
    header: Header
    mark: str = ""
    """The line that opens its generated part."""

    @cached_property
    def tool(self) -> re.Pattern[str] | None:
        """Fits a command line that runs its generator."""
        told = f"{self.path} {self.mark} {' '.join(self.header.tools)} {(self.header.notice or (0, ''))[1]}"
        known = [runs for looks, runs in KNOWN_TOOLS.items() if re.search(looks, told)]
        names = {name_of(re.sub(r"(?:/v\d+|-cli)?(?:@[\w.]+)?$", "", tool)).lower() for tool in self.header.tools}
        named = [
            rf"(?:^|[ /]){re.escape(name)}(?:[ @]|$|-v?\d|/v\d)"
            for name in sorted(names - NO_TOOL - set(RUNNERS))
            if name
        ]
        return re.compile("|".join(known + named)) if known or named else None

    @cached_property
    def commands(self) -> list[Quote]:
        return commands_in(self.header)

    @cached_property
    def paths_named(self) -> set[str]:
        return {word.strip("./") for word in re.findall(r"[\w./-]+", self.header.text)} - {
            self.path,
            name_of(self.path),
        }


def strength(work: Work, output: Output, files: Files) -> int:
    """0 if nothing does."""
    extent = max((write.extent for write in work.writes if _covers(write, output.path)), default=0)
    named = (
        NAMES_ITS_SCRIPT * _runs_what_is_named(work, output)
        + NAMES_ITS_TOOL * (_runs_its_tool(work, output) and (bool(extent) or _may_reach(work, output)))
        + HOLDS_ITS_NOTICE * (bool(extent) and _holds_its_notice(work, output, files))
    )
    if named or extent >= Extent.FILE:
        return extent + named
    if not extent or output.mark:
        return 0
    # A file that is only mentioned may be the input, and one in an output folder may be another tool's.
    is_generator = bool(work.scripts) and sounds_like_generating(f"{work.task.name} {work.scripts[0]}")
    if extent == Extent.MENTION:
        return extent if is_generator and not output.tool else 0
    return extent if is_generator or not output.tool else 0


def _covers(write: Write, path: str) -> bool:
    """The mention of a folder says little of the files far below it."""
    if write.extent == Extent.MENTION and "*" not in write.place:
        return write.place in (path, folder_of(path))
    return write.covers(path)


def _runs_what_is_named(work: Work, output: Output) -> bool:
    """The header gives its script, or its whole command line."""
    programs = {folder_of(script) for script in work.scripts if script.endswith(".go")} - {"", folder_of(output.path)}
    return not output.paths_named.isdisjoint(work.script_names | programs) or any(
        " " in command and f" {line}".endswith(f" {command}")
        for _, command, _ in output.commands
        for line in work.lines
    )


def _runs_its_tool(work: Work, output: Output) -> bool:
    return output.tool is not None and any(map(output.tool.search, work.lines))


def _holds_its_notice(work: Work, output: Output, files: Files) -> bool:
    notice = (output.header.notice or (0, ""))[1]
    return len(notice) >= SHORTEST_NOTICE and any(notice in files.text(script) for script in work.scripts)


def _may_reach(work: Work, output: Output) -> bool:
    """For a run of the right tool that does not name this file."""
    path, folder = output.path, work.task.folder
    if output.mark or not is_within(path, folder) or FOREIGN.search(path.removeprefix(folder)):
        return False
    if work.task.runner == "go" and folder != folder_of(path) and not work.configurations:
        return False
    # A shell script runs many things, so what else it writes rules nothing out.
    return len(work.runs) > 1 or not any(write.extent > Extent.MENTION for write in work.writes)
