"""What to call something that a session read, and whether it was a skill or came from wellworn."""

import re

from wellworn.cases.shell.syntax import parse, value_of
from wellworn.model.told import OPENING
from wellworn.sources.transcripts.activity import Read
from wellworn.sources.transcripts.layout import Paths, portable
from wellworn.sources.transcripts.values import start_of

PRINTS_A_FILE = frozenset({"cat", "head", "tail", "sed", "nl", "bat", "less", "type", "get-content"})
FILE = re.compile(r"(?!-)(?!\d+$)[\w~./\\:@+ -]+")
SKILL_FILE = re.compile(r"(?:^|/)([^/]{1,100})/SKILL\.md$")
ENTRY_MARKER = re.compile(r"<!-- wellworn v\d{1,3} ([\w-]{1,64})")
TOLD_ID = re.compile(r"\((?:Entry )?([0-9a-f]{8})[:)]")
PATTERN_ID = re.compile(r"(?<![\w-])[0-9a-f]{8}(?![\w-])")
WELLWORN = re.compile(r"(?:uvx |pipx run |python3? -m |\S{0,200}/)?wellworn(?: |$)")
CALLS_WELLWORN = re.compile(r"(?:^|[;&|(] ?|\n)" + WELLWORN.pattern + r"|mcp_{1,2}\w{0,40}wellworn")
MAX_NAME_CHARACTERS = 300


def source_name(read: Read, paths: Paths) -> str:
    """A path in the repository or a URL where there is one, since the proof treats some files apart."""
    name = read.name
    if read.kind == "command":
        name = _printed_file(read.name) or ""
        if not name:
            line = read.name.strip()
            start = start_of(line.partition("\n")[0], 80)
            return f"the output of `{start}`" if start == line else f"the output of `{start} …`"
    is_path = read.kind in ("file", "command") or (read.kind == "instructions" and portable(name).startswith("/"))
    name = (paths.in_repository(name) or portable(name)) if is_path and name else name
    if read.kind == "page":
        name = name.partition("?")[0]  # A query can be long, and can hold a key.
    return name[:MAX_NAME_CHARACTERS]


def skill_of(name: str) -> str | None:
    """Codex loads a skill by reading its file."""
    return found[1] if (found := SKILL_FILE.search(name)) else None


def patterns_in(name: str, text: str) -> list[str]:
    """The ids in entries' markers, and in what wellworn's own commands, tools and hooks said."""
    from_wellworn = CALLS_WELLWORN.search(name) or (name.startswith("context from ") and "wellworn" in text.lower())
    told = TOLD_ID.findall(text) if OPENING in text else ()
    return [*ENTRY_MARKER.findall(text), *told, *(PATTERN_ID.findall(text)[:200] if from_wellworn else ())]


def runs_wellworn(line: str) -> bool:
    """Its own runs are no part of the work that it learns from."""
    if "wellworn" not in line:
        return False
    programs = [" ".join(pipeline.stages[0].words) for pipeline in parse(line)]
    return any(map(WELLWORN.match, programs)) and all(WELLWORN.match(one) or one.startswith("cd ") for one in programs)


def _printed_file(line: str) -> str | None:
    """The one file that the line prints all or part of."""
    files = set()
    for pipeline in parse(line):
        program, *arguments = pipeline.stages[0].words or [""]
        if program == "cd" and arguments[:1] and arguments[0].startswith("/"):
            continue
        if program.lower() not in PRINTS_A_FILE:
            return None
        operands = [value_of(word) or word for word in arguments if not word.startswith("-") and not word.isdigit()]
        files |= set(operands[1:] if program == "sed" else operands)
    return file if len(files) == 1 and FILE.fullmatch(file := files.pop()) else None
