"""Codex CLI: `~/.codex/sessions/YEAR/MONTH/DAY/rollout-*.jsonl`."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import chain
from pathlib import Path

from wellworn.model.hashes import digest
from wellworn.sources.lines import Record
from wellworn.sources.transcripts.activity import (
    Activity,
    Interrupted,
    Loaded,
    Prompt,
    Read,
    Rewound,
    Session,
    Unknown,
)
from wellworn.sources.transcripts.codex_tools import Tools
from wellworn.sources.transcripts.typed import unwrapped
from wellworn.sources.transcripts.values import between, parts_of, record, text, time_of, whole_number, words_in

CALLS = ("function_call", "custom_tool_call", "local_shell_call")
OUTPUTS = ("function_call_output", "custom_tool_call_output")
HOLDS_NO_WORK = (
    *("reasoning", "web_search_call", "ghost_snapshot", "compaction", "image_generation_call"),
    *("tool_search_call", "tool_search_output", "additional_tools", "inter_agent_communication_metadata"),
)
IMAGE = re.compile(r"</?image[ >]")
IDE_REQUEST = "## My request for Codex:"
TIME_ORDERED_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-7")


def config_folder() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex").expanduser()


def files() -> Iterator[Path]:
    folders = (config_folder() / name for name in ("sessions", "archived_sessions"))
    return chain.from_iterable(folder.rglob("rollout-*") for folder in folders)


def personal_instructions() -> Path:
    return config_folder() / "AGENTS.md"


def recognises(entry: Record) -> bool:
    wrapped = entry.get("type") in ("session_meta", "response_item", "event_msg", "turn_context") and "payload" in entry
    return wrapped or _is_early_header(entry)


def _is_early_header(entry: Record) -> bool:
    """The first versions wrote the header and the items bare."""
    return {"id", "timestamp"} <= entry.keys() <= {"id", "timestamp", "instructions", "git"}


class Reader:
    def __init__(self, path: Path) -> None:
        self.session = Session(path.stem)
        self.announced = False
        self.started: datetime | None = None
        self.ancestors: list[str] = []
        self.first_session = path.stem
        """The one in which the conversation began."""
        self.tools = Tools()
        self.turn, self.prompts_in_turn, self.prompt_count = "", 0, 0
        self.last_said: tuple[str, str] | None = None

    def __call__(self, entry: Record) -> Iterator[Activity]:
        kind, payload = text(entry.get("type")), record(entry.get("payload"))
        if kind == "session_meta" or _is_early_header(entry):
            self._header(payload or entry)
            return
        if not self.announced and "record_type" not in entry:
            folder = self.session.folder or text(payload.get("cwd")) or between(words_in(entry), "cwd")
            self.announced = bool(folder) or "<user_instructions>" not in words_in(entry)
            if self.announced:
                self.session, self.tools.folder = replace(self.session, folder=folder), folder
                yield self.session
        time = time_of(entry.get("timestamp")) or self.started
        if kind == "event_msg":
            yield from self._event(payload, time)
        elif kind == "turn_context":
            self.tools.folder = text(payload.get("cwd")) or self.tools.folder
            self._start_turn(payload)
            yield Read("AGENTS.md", text(payload.get("user_instructions")), "instructions")
        elif kind == "world_state":
            yield Read("AGENTS.md", words_in(record(payload.get("state")).get("agents_md")), "instructions")
        elif kind == "compacted":
            yield Read("a summary of the session so far", text(payload.get("message")))
        elif "record_type" not in entry:
            yield from self._item(payload if kind == "response_item" else entry, time)

    def _header(self, header: Record) -> None:
        """A fork has its own header first, and then its ancestors' among the history that it copied."""
        name = text(header.get("id"))
        spawned = record(header.get("source")).get("subagent")
        parent = text(
            header.get("forked_from_id")
            or header.get("parent_thread_id")
            or record(record(spawned).get("thread_spawn")).get("parent_thread_id")
            or record(header.get("history_base")).get("thread_id")
        )
        if name in self.ancestors:
            self.ancestors += [parent] if parent else []
            self.first_session = name
        elif name and name != self.session.id:
            git = record(header.get("git"))
            self.session = Session(
                name,
                text(header.get("cwd")),
                parent=parent if parent not in ("", name) else None,
                sub_agent=bool(spawned),
                scripted=header.get("source") == "exec" or header.get("originator") == "codex_exec",
                branch=text(git.get("branch")),
                remote=text(git.get("repository_url")),
            )
            self.ancestors = [parent] if parent else []
            self.first_session = text(header.get("forked_from_id")) or name
            self.announced, self.started = False, time_of(header.get("timestamp"))
            self.turn, self.prompt_count, self.last_said = "", 0, None

    def _start_turn(self, payload: Record) -> None:
        if (turn := text(payload.get("turn_id"))) and turn != self.turn:
            self.turn, self.prompts_in_turn = turn, 0

    def _event(self, event: Record, time: datetime | None) -> Iterator[Activity]:
        kind, item = event.get("type"), record(event.get("item"))
        if kind in ("task_started", "turn_started"):
            self._start_turn(event)
        elif kind == "user_message":
            yield from self._said([text(event.get("message"))], "event", time)
        elif kind == "item_completed" and item.get("type") == "UserMessage":
            yield from self._said(parts_of(item.get("content")), "event", time)
        elif kind == "turn_aborted" and event.get("reason") in ("interrupted", None):
            yield Interrupted()
        elif kind == "thread_rolled_back":
            yield Rewound(whole_number(event.get("num_turns")) or 0)
        elif kind == "item_completed":
            yield from self.tools.ended(text(item.get("type")), text(item.get("id")), item)
        else:
            yield from self.tools.ended(text(kind), text(event.get("call_id")), event)

    def _item(self, item: Record, time: datetime | None) -> Iterator[Activity]:
        kind, role = text(item.get("type")), item.get("role")
        if kind == "message" and role == "user":
            yield from self._said(parts_of(item.get("content")), "item", time)
        elif kind == "message" and role != "assistant":
            yield Read("context from Codex", words_in(item.get("content")), "instructions")
        elif kind == "agent_message":
            message = words_in(item.get("content"))
            if self.session.sub_agent and message.startswith("Message Type: NEW_TASK"):
                yield from self._said([message.partition("Payload:")[2] or message], "item", time)
            else:
                yield Read("another agent's message", message)
        elif kind in CALLS or kind == "message":
            self.last_said = None
            if kind in CALLS:
                self.tools.called(item)
        elif kind in OUTPUTS:
            yield from self.tools.answered(text(item.get("call_id")), item.get("output"))
        elif kind not in HOLDS_NO_WORK:
            yield Unknown(kind)

    def _said(self, parts: list[str], channel: str, time: datetime | None) -> Iterator[Activity]:
        """Most versions record a prompt twice: as the model got it, and as an event."""
        words = []
        for part in map(str.strip, parts):
            if part.startswith(("# AGENTS.md", "<user_instructions>")):
                yield Read("AGENTS.md", part, "instructions")
            elif part.startswith("<skill>"):
                yield Loaded(between(part, "name"))
                yield Read(between(part, "path") or f"the skill {between(part, 'name')}", part, "instructions")
            elif IMAGE.match(part) or (part and not unwrapped(part).words):
                yield Read("context from Codex", part)
            elif part.startswith("# ") and IDE_REQUEST in part:
                context, _, request = part.rpartition(IDE_REQUEST)
                yield Read("context from the editor", context)
                words.append(request.strip() or context)
            elif part:
                words.append(part)
        said = "\n".join(words)
        if said and self.last_said and self.last_said[0] != channel and self.last_said[1] == "".join(said.split()):
            self.last_said = None
        elif said:
            self.last_said = (channel, "".join(said.split()))
            yield self._prompt(said, time)

    def _prompt(self, said: str, time: datetime | None) -> Prompt:
        self.prompt_count += 1
        self.prompts_in_turn += 1
        if not TIME_ORDERED_ID.match(self.turn):
            return Prompt(digest(self.first_session, str(self.prompt_count), said), said, time)
        # Copied records get new timestamps, but a turn's id still tells when it began.
        copied = (
            bool(self.ancestors and TIME_ORDERED_ID.match(self.session.id)) and self.turn[:13] < self.session.id[:13]
        )
        return Prompt(digest(self.turn, str(self.prompts_in_turn), said), said, time, copied=copied)
