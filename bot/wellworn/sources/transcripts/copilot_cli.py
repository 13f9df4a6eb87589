"""GitHub Copilot CLI: `~/.copilot/session-state/SESSION/events.jsonl`, or `SESSION.jsonl` in earlier versions."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from wellworn.sources.lines import Record
from wellworn.sources.transcripts.activity import Activity, Interrupted, Loaded, Prompt, Read, Session, Unknown
from wellworn.sources.transcripts.copilot_tools import Tools
from wellworn.sources.transcripts.values import record, text, time_of, words_in

FAMILIES = ("session.", "user.", "assistant.", "tool.", "subagent.", "skill.", "system.", "hook.", "permission.")
HOLDS_NO_WORK = (
    *("session.", "assistant.", "subagent.", "hook.", "permission.", "external_tool.", "tool_search."),
    *("tool.user_requested", "tool.execution_partial_result", "tool.execution_progress"),
)
GIVES_CONTEXT = ("session.start", "session.resume", "session.context_changed")


def config_folder() -> Path:
    return Path(os.environ.get("COPILOT_HOME") or Path.home() / ".copilot").expanduser()


def files() -> Iterator[Path]:
    folder = config_folder() / "session-state"
    return chain(folder.glob("*/events.jsonl"), folder.glob("*.jsonl"))


def personal_instructions() -> Path:
    return config_folder() / "copilot-instructions.md"


def recognises(entry: Record) -> bool:
    return text(entry.get("type")).startswith(FAMILIES) and {"data", "parentId"} <= entry.keys()


class Reader:
    def __init__(self, path: Path) -> None:
        self.session = Session(path.parent.name if path.stem == "events" else path.stem)
        self.announced: Session | None = None
        self.tools = Tools()
        self.started_by: dict[str, str] = {}
        """By a sub-agent's id, the call that started it, which is all that earlier versions name it by."""
        self.held: dict[str, list[Activity]] = {}
        """The work of sub-agents that are running. Many write at once, and each is told in one piece."""

    def __call__(self, entry: Record) -> Iterator[Activity]:
        kind, event, agent = text(entry.get("type")), record(entry.get("data")), text(entry.get("agentId"))
        call_id = text(event.get("toolCallId"))
        if kind in GIVES_CONTEXT and not agent:
            self._place(event if kind == "session.start" else {}, record(event.get("context", event)))
        elif kind == "subagent.started":
            self.started_by[agent or call_id] = call_id
            orders = self.tools.orders.pop(call_id, "") or text(event.get("agentDescription"))
            self.held[call_id] = [Prompt(call_id, orders, time_of(entry.get("timestamp")))] if orders else []
        elif kind in ("subagent.completed", "subagent.failed"):
            yield from self._told(call_id, self.held.pop(call_id, ()))
        elif kind == "session.shutdown":
            for name in list(self.held):
                yield from self._told(name, self.held.pop(name))
        else:
            name = self.started_by.get(agent) or text(event.get("parentToolCallId")) or agent
            activities = list(self._event(kind, event, entry))
            if name in self.held:
                self.held[name] += activities
            else:
                yield from self._told(name, activities)

    def _place(self, start: Record, context: Record) -> None:
        if name := text(start.get("sessionId")):
            self.session = Session(name, parent=text(start.get("detachedFromSpawningParentSessionId")) or None)
        if folder := text(context.get("cwd")):
            self.tools.folder = folder
            host, repository = text(context.get("repositoryHost")) or "github.com", text(context.get("repository"))
            self.session = replace(
                self.session,
                folder=self.session.folder or folder,
                branch=text(context.get("branch")),
                remote=f"https://{host}/{repository}" if repository else "",
            )

    def _told(self, sub_agent: str, activities: Iterable[Activity]) -> Iterator[Activity]:
        session = self.session
        if sub_agent:
            session = replace(session, id=f"{session.id}/{sub_agent}", parent=session.id, sub_agent=True)
        for activity in activities:
            if session != self.announced:
                self.announced = session
                yield session
            yield activity

    def _event(self, kind: str, event: Record, entry: Record) -> Iterator[Activity]:
        content = text(event.get("content"))
        if kind == "user.message":
            yield from self._message(event, entry)
        elif kind == "tool.execution_start":
            self.tools.called(event)
        elif kind == "tool.execution_complete":
            yield from self.tools.answered(event)
        elif kind == "permission.completed":
            self.tools.decided(text(event.get("toolCallId")), record(event.get("result")))
        elif kind == "abort":
            if event.get("reason") != "autopilot_credit_limit":
                yield Interrupted()
        elif kind == "skill.invoked":
            yield Loaded(text(event.get("name")))
            yield Read(text(event.get("path")) or f"the skill {text(event.get('name'))}", content, "instructions")
        elif kind == "system.message":
            yield Read("context from Copilot CLI", content, "instructions")
        elif kind == "system.notification":
            self.tools.notified(record(event.get("kind")))
            yield Read("context from Copilot CLI", content)
        elif kind == "session.compaction_complete":
            yield Read("a summary of the session so far", text(event.get("summaryContent")))
        elif not kind.startswith(HOLDS_NO_WORK):
            yield Unknown(kind)

    def _message(self, event: Record, entry: Record) -> Iterator[Activity]:
        """Skills, other agents and autopilot speak as the user too."""
        said = text(event.get("content")).strip()
        if event.get("source") not in (None, "", "user") or event.get("isAutopilotContinuation") or "agentId" in entry:
            yield Read("context from Copilot CLI", said)
        elif said:
            mid_turn = event.get("delivery") == "steering"
            yield Prompt(text(entry.get("id")), said, time_of(entry.get("timestamp")), mid_turn=mid_turn)
            yield Read("files named in the prompt", words_in(event.get("attachments")))
