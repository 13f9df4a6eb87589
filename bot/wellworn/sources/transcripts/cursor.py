"""Cursor: `~/.cursor/projects/FOLDER/agent-transcripts/`. It records what the agent asked for, and never a result."""

import os
import re
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from pathlib import Path

from wellworn.model.base import as_utc
from wellworn.sources.lines import Record
from wellworn.sources.transcripts.activity import (
    Activity,
    Edited,
    Interrupted,
    Prompt,
    Ran,
    Read,
    Session,
    Unknown,
    Used,
)
from wellworn.sources.transcripts.hunks import KnownFiles, of_patch
from wellworn.sources.transcripts.layout import portable
from wellworn.sources.transcripts.values import between, embedded, parts_of, record, records, text, words_in

TRANSCRIPTS = "agent-transcripts"
NOT_RECORDED = "…"
"""Stands for the text of what was read, so that at least its name is kept."""
ITS_OWN_FILES = re.compile(r".*/(?=\.cursor/(?:plans|projects|skills-cursor)/)")
CONTEXT = re.compile(r"<(timestamp|(?:[a-z]+_)+[a-z]+)>.*?(?:</\1>|\Z)", re.DOTALL)
CLOCK = re.compile(
    r"\w+, (?P<month>\w{3})\w* (?P<day>\d\d?), (?P<year>\d{4}), (?P<hour>\d\d?):(?P<minute>\d\d)\s(?P<half>[AP])M"
    r" \(UTC(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::(?P<minutes>\d\d))?)?\)"
)
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def config_folder() -> Path:
    return Path.home() / ".cursor"


def files() -> Iterator[Path]:
    return config_folder().glob(f"projects/*/{TRANSCRIPTS}/**/*.jsonl")


def personal_instructions() -> Path | None:
    """A person's own rules are kept in their account."""
    return None


def recognises(entry: Record) -> bool:
    is_message = entry.get("role") in ("user", "assistant") and "content" in record(entry.get("message"))
    return is_message or entry.get("type") == "turn_ended"


class Reader:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.session: Session | None = None
        self.known_files = KnownFiles()
        self.existing: set[str] = set()
        self.prompt_count = 0

    def __call__(self, entry: Record) -> Iterator[Activity]:
        if not self.session:
            self.session = _session(self.path)
            yield self.session
        role, content = entry.get("role"), record(entry.get("message")).get("content")
        if role == "user":
            yield from self._prompt("\n".join(parts_of(content)))
        elif role == "assistant":
            for call in records(content):
                if call.get("type") == "tool_use":
                    yield from self._call(text(call.get("name")), call.get("input"), self.session.folder)
        elif entry.get("type") == "turn_ended":
            if entry.get("status") == "aborted":
                yield Interrupted()
        elif entry.get("type") != "metadata":
            yield Unknown(text(role or entry.get("type")))

    def _prompt(self, content: str) -> Iterator[Activity]:
        context, tag, rest = content.partition("<user_query>")
        said = (rest.rpartition("</user_query>")[0] or rest if tag else CONTEXT.sub("", content)).strip()
        clock = between(context, "timestamp")
        if said:
            self.prompt_count += 1
            # Nothing has an id. A fork's copy has the same words, place and minute.
            yield Prompt(f"{self.prompt_count} {clock}" if clock else "", said, _time(clock))
        # Only its own place is cut out: "go" is also in `cargo`.
        around = context + rest.replace(said, "", 1) if tag else "\n".join(m[0] for m in CONTEXT.finditer(content))
        yield Read("context from Cursor", around.replace(f"<timestamp>{clock}</timestamp>", ""))

    def _call(self, tool: str, arguments: object, folder: str) -> Iterator[Activity]:
        given = embedded(arguments)
        path = ITS_OWN_FILES.sub("~/", portable(text(given.get("path") or given.get("file_path"))), count=1)
        yield Used(tool) if tool else Unknown("a tool call with no name")
        if tool == "Shell":
            yield Ran(text(given.get("command")), folder=text(given.get("working_directory")) or folder)
        elif tool == "Write":
            # Its agent reads a file before it overwrites it.
            yield self.known_files.write(path, text(given.get("contents")), created=path not in self.existing)
        elif tool == "StrReplace":
            old, new = text(given.get("old_string")), text(given.get("new_string"))
            yield self.known_files.replace(path, old, new, everywhere=given.get("replace_all") is True)
        elif tool == "ApplyPatch":
            yield from of_patch(words_in(arguments))
        elif tool == "Delete":
            yield Edited(path, "delete")
        elif tool in ("Read", "ReadFile"):
            yield Read(path, NOT_RECORDED, "file")
        elif url := text(given.get("url")):
            yield Read(url, NOT_RECORDED, "page")
        if tool == "Delete":
            self.existing.discard(path)
        elif tool in ("Write", "StrReplace", "Read", "ReadFile"):
            self.existing.add(path)


def _session(path: Path) -> Session:
    """Only the file's place tells its session, its parent and its folder."""
    project = next((folder.parent.name for folder in path.parents if folder.name == TRANSCRIPTS), "")
    folders = list(_folders_named(project.strip("-"), _top(project))) if project else []
    parent = path.parent.parent.name if path.parent.name == "subagents" else None
    return Session(path.stem, str(folders[0]) if len(folders) == 1 else "", parent=parent, sub_agent=bool(parent))


def _top(project: str) -> Path:
    return Path(f"{project[0]}:/" if os.name == "nt" else "/")


def _folders_named(name: str, folder: Path) -> Iterator[Path]:
    """`a-b` may be `/a/b`, `/a-b` or `/a_b`, so the disk must tell."""
    name, own = _slug(name), _slug(str(folder))
    if own == name:
        yield folder
    elif not own or name.startswith(f"{own}-"):
        try:
            inside = [Path(item) for item in os.scandir(folder) if name.startswith(_slug(item.path)) and item.is_dir()]
        except OSError:
            return
        for child in inside:
            # A link can lead back up, and a name with no letters brings the search no nearer its end.
            if _slug(child.name) or not child.is_symlink():
                yield from _folders_named(name, child)


def _slug(path: str) -> str:
    return re.sub(r"[^a-zA-Z0-9]+", "-", path).strip("-")


def _time(clock: str) -> datetime | None:
    """Like `Monday, Aug 24, 2026, 3:01 PM (UTC-5)`, in English whatever the locale here."""
    if not (found := CLOCK.fullmatch(clock)):
        return None
    offset = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
    hour = int(found["hour"]) % 12 + (12 if found["half"] == "P" else 0)
    try:
        day = int(found["year"]), MONTHS.index(found["month"]) + 1, int(found["day"])
        zone = timezone(-offset if found["sign"] == "-" else offset)
        return as_utc(datetime(*day, hour, int(found["minute"]), tzinfo=zone))
    except (ValueError, OverflowError):
        return None
