"""How strongly one piece of a task's work points to one generated file."""

import re
from dataclasses import dataclass
from functools import cached_property

from wellworn.mining.cited.calls import RUNNERS
from wellworn.mining.cited.files import Files, folder_of, is_within, name_of
from wellworn.mining.cited.header import Header
from wellworn.mining.cited.quoting import commands_in
from wellworn.mining.cited.task import sounds_like_making
from wellworn.mining.cited.writes.work import Work
from wellworn.mining.cited.writes.write import Extent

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
    def commands(self) -> list[tuple[int, str]]:
        return commands_in(self.header)

    @cached_property
    def paths_named(self) -> set[str]:
        return {word.strip("./") for word in re.findall(r"[\w./-]+", self.header.text)}


def strength(work: Work, output: Output, files: Files) -> int:
    """0 if nothing does."""
    path = output.path
    extent = max(
        (write.extent for write in work.writes if write.covers(path) and _counts(write.extent, write.place, path)),
        default=0,
    )
    by_tool = output.tool is not None and any(
        output.tool.search(" ".join(run.words)) for run in work.runs if run.may_write
    )
    by_script = any({script, name_of(script)} & output.paths_named - {"main.go", "index.js"} for script in work.scripts)
    notice = (output.header.notice or (0, ""))[1]
    holds_notice = len(notice) >= SHORTEST_NOTICE and any(
        notice in files.text(script) for script in work.scripts if script != path
    )
    if by_tool and not extent:
        by_tool = not output.mark and _may_reach(work, path)
    if extent == Extent.MENTION and not (by_tool or by_script or holds_notice):
        # It could as well be the input, unless a script that is meant to generate names it.
        return int(bool(work.scripts) and sounds_like_making(f"{work.task.name} {name_of(work.scripts[0])}"))
    if extent == Extent.FOLDER and output.tool and not (by_tool or work.scripts or work.configurations):
        return 0
    return (
        extent
        + NAMES_ITS_TOOL * by_tool
        + NAMES_ITS_SCRIPT * by_script
        + HOLDS_ITS_NOTICE * (holds_notice and bool(extent))
    )


def _counts(extent: Extent, place: str, path: str) -> bool:
    """The mention of a folder says little of the files far below it."""
    return extent > Extent.MENTION or "*" in place or place in (path, folder_of(path))


def _may_reach(work: Work, path: str) -> bool:
    """For a run of the right tool that does not name this file."""
    if work.task.runner == "go":
        is_near = work.task.folder == folder_of(path) or (
            bool(work.configurations) and is_within(path, work.task.folder)
        )
    else:
        is_near = is_within(path, work.task.folder)
    return is_near and not any(write.extent > Extent.MENTION for write in work.writes)
