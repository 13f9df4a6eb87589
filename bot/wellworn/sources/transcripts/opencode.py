"""OpenCode: what `opencode export` prints. `opencode_database` and `opencode_files` give its own storage that shape."""

import os
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from wellworn.sources.lines import Record
from wellworn.sources.transcripts import opencode_database
from wellworn.sources.transcripts.activity import (
    Activity,
    Edited,
    Interrupted,
    Loaded,
    Prompt,
    Ran,
    Read,
    Rewound,
    Session,
    Unknown,
    Used,
)
from wellworn.sources.transcripts.hunks import KnownFiles, of_change, of_diff, of_patch
from wellworn.sources.transcripts.layout import resolved
from wellworn.sources.transcripts.values import ends_of, record, records, text, whole_number

HOLDS_NO_WORK = (
    *("text", "reasoning", "file", "agent", "subtask", "step-start", "step-finish"),
    *("snapshot", "patch", "retry", "compaction"),
)
NOBODY_TO_ASK = {"permission": "question", "pattern": "*", "action": "deny"}
"""`opencode run` gives its sessions this rule."""
RUN_BY_THE_PERSON = "The following tool was executed by the user"
REFUSED = ("The user rejected permission", "The user dismissed this question")
NUMBERED_LINE = re.compile(r"^\d{1,9}[|:] ?(.*)", re.MULTILINE)
WHOLE_FILE = re.compile(r"^\(End of file - total \d{1,9} lines\)$", re.MULTILINE)


def files() -> Iterator[Path]:
    folder = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "opencode"
    chosen = [folder / name] if (name := os.environ.get("OPENCODE_DB")) else []
    databases = [path for path in sorted({*folder.glob(opencode_database.NAME), *chosen}) if path.is_file()]
    # On moving to a database, it copies the old files in and leaves them.
    return iter(databases) if databases else folder.glob("storage/session/*/*.json")


def personal_instructions() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "opencode/AGENTS.md"


def recognises(entry: Record) -> bool:
    return ("info" in entry and "messages" in entry) or _is_bare_message(entry)


def _is_bare_message(entry: Record) -> bool:
    """Entire's first plug-in saved only the messages, one to a line."""
    return {"id", "role", "content"} <= entry.keys() and "created" in record(entry.get("time"))


class Reader:
    def __init__(self, path: Path) -> None:
        self.file_name = path.stem
        self.session: Session | None = None
        self.known_files = KnownFiles()
        self.busy_until = 0
        self.by_the_person = False
        self.turns_before: dict[str, int] = {}
        self.turn_count = 0

    def __call__(self, entry: Record) -> Iterator[Activity]:
        about = record(entry.get("info")) if "messages" in entry else {}
        if about or not self.session:
            self.session = self._session(about)
            yield self.session
        if "messages" in entry:
            for message in records(entry["messages"]):
                yield from self._message(message, self.session.folder)
        elif "revert" not in entry:
            yield from self._message(entry, self.session.folder)
        undone_from = text(record((about or entry).get("revert")).get("messageID"))
        if undone_from in self.turns_before:
            yield Rewound(self.turn_count - self.turns_before[undone_from])

    def _session(self, about: Record) -> Session:
        parent = text(about.get("parentID")) or None
        return Session(
            text(about.get("id")) or self.file_name,
            text(about.get("directory")),
            parent=parent,
            sub_agent=bool(parent),
            scripted=NOBODY_TO_ASK in records(about.get("permission")),
        )

    def _message(self, message: Record, folder: str) -> Iterator[Activity]:
        about, parts = record(message.get("info")) or message, records(message.get("parts"))
        if name := text(about.get("id")):
            self.turns_before[name] = self.turn_count
        if about.get("role") == "user":
            yield from self._prompt(about, parts or [{"type": "text", "text": about.get("content")}])
        elif about.get("role") == "assistant":
            self.busy_until = whole_number(record(about.get("time")).get("completed")) or 0
            for part in parts:
                if part.get("type") == "tool":
                    yield from self._call(text(part.get("tool")), record(part.get("state")), folder)
                elif part.get("type") == "text" and about.get("summary") is True:
                    yield Read("a summary of the session so far", text(part.get("text")))
                elif part.get("type") not in HOLDS_NO_WORK:
                    yield Unknown(text(part.get("type")))
            if record(about.get("error")).get("name") == "MessageAbortedError" and not self.by_the_person:
                yield Interrupted()
        else:
            yield Unknown(text(about.get("role") or about.get("type")))

    def _prompt(self, about: Record, parts: list[Record]) -> Iterator[Activity]:
        written = [part for part in parts if part.get("type") == "text" and not part.get("ignored")]
        typed = [text(part.get("text")) for part in written if not part.get("synthetic")]
        added = [text(part.get("text")) for part in written if part.get("synthetic")]
        commands = [f"/{text(part.get('command'))}" for part in parts if part.get("type") == "subtask"]
        self.by_the_person = RUN_BY_THE_PERSON in added
        if said := "\n".join([*commands, *typed]).strip():
            created = whole_number(record(about.get("time")).get("created"))
            mid_turn = bool(created and created < self.busy_until)
            self.turn_count += not mid_turn
            # A fork gives its copies new ids, but keeps their times.
            yield Prompt(str(created or ""), said, _time(created), mid_turn=mid_turn)
        yield Read("context from OpenCode", "\n".join(added))

    def _call(self, tool: str, state: Record, folder: str) -> Iterator[Activity]:
        given, details, output = record(state.get("input")), record(state.get("metadata")), text(state.get("output"))
        error, path = text(state.get("error")).removeprefix("Error: "), text(given.get("filePath"))
        if error.startswith(REFUSED):
            yield Interrupted(error.partition("feedback:")[2].strip())
        elif self.by_the_person:
            yield Read(text(given.get("command")), output, "command")
        elif state.get("status") == "error":
            yield Used(tool)
        elif state.get("status") == "completed":
            yield Used(tool)
            yield from self._result(tool, resolved(path, folder), given, details, output, folder)

    def _result(
        self, tool: str, path: str, given: Record, details: Record, output: str, folder: str
    ) -> Iterator[Activity]:
        if tool in ("bash", "shell"):
            command, printed = text(given.get("command")), "" if output == "(no output)" else ends_of(output)
            started_in = resolved(text(given.get("workdir")) or folder, folder)
            yield Ran(command, whole_number(details.get("exit")), printed, folder=started_in)
            yield Read(command, output, "command")
        elif tool == "write":
            yield self.known_files.write(path, text(given.get("content")), created=details.get("exists") is False)
        elif tool in ("edit", "multiedit"):
            yield from (self._edit(path, edit, details) for edit in records(given.get("edits")) or [given])
        elif tool in ("apply_patch", "patch"):
            for edit in of_patch(text(given.get("patchText"))):
                self.known_files.forget(resolved(edit.path, folder))
                yield edit
        elif tool == "read":
            yield from self._file(path, output, from_start=given.get("offset") in (None, 0))
        elif tool == "skill":
            yield Loaded(name := text(given.get("name")))
            place = text(details.get("dir"))
            yield Read(f"{place}/SKILL.md" if place else f"the skill {name}", output, "instructions")
        elif tool != "question":
            url = text(given.get("url"))
            yield Read(url, output, "page") if url else Read(f"the output of {tool}", output)

    def _file(self, path: str, output: str, *, from_start: bool) -> Iterator[Read]:
        listing, _, reminders = output.partition("\n<system-reminder>")
        content = "\n".join(NUMBERED_LINE.findall(listing))
        if from_start and WHOLE_FILE.search(listing):
            self.known_files.saw(path, f"{content}\n")
        yield Read(path, content or listing, "file")
        yield Read("context from OpenCode", reminders, "instructions")

    def _edit(self, path: str, given: Record, details: Record) -> Edited:
        """Its own diff has lost the lines' indentation, so it serves only where the file's text is not known."""
        old, new, both = text(given.get("oldString")), text(given.get("newString")), record(details.get("filediff"))
        if old and "after" in both:
            self.known_files.saw(path, text(both["after"]))
            return Edited(path, "modify", of_change(text(both.get("before")), text(both["after"])))
        is_known = old in self.known_files.contents.get(path, "")
        edit = self.known_files.replace(path, old, new, everywhere=given.get("replaceAll") is True)
        return edit if is_known else Edited(path, "modify", of_diff(text(details.get("diff"))) or edit.hunks)


def _time(milliseconds: int | None) -> datetime | None:
    try:
        return datetime.fromtimestamp(milliseconds / 1000, UTC) if milliseconds else None
    except (ValueError, OverflowError, OSError):
        return None
