"""What Claude Code, Codex and Gemini CLI send to a hook, and what they take for an answer."""

import json
import re
from enum import Enum, auto
from typing import Any, NamedTuple


class Moment(Enum):
    START = auto()
    PROMPT = auto()
    COMMAND = auto()
    STOP = auto()
    END = auto()


MOMENTS = {
    "SessionStart": Moment.START,
    **dict.fromkeys(("UserPromptSubmit", "BeforeAgent"), Moment.PROMPT),
    **dict.fromkeys(("PostToolUse", "PostToolUseFailure", "AfterTool"), Moment.COMMAND),
    **dict.fromkeys(("Stop", "AfterAgent"), Moment.STOP),
    "SessionEnd": Moment.END,
}
GEMINIS_EXIT = re.compile(r"^Exit Code: -?[1-9]", re.MULTILINE)


class Event(NamedTuple):
    name: str
    folder: str
    session: str
    sub_agent: str = ""
    has_forgotten: bool = False
    """Whether the session goes on without what it was told before."""
    was_sent_back: bool = False
    """Whether a hook has already refused this stop."""
    command: str = ""
    output: str = ""
    passed: bool | None = None
    """By the exit code, which Codex does not give."""

    @property
    def moment(self) -> Moment:
        return MOMENTS[self.name]


def read_event(sent: bytes) -> Event | None:
    """None for anything that is not an event that we answer."""
    try:
        fields = json.loads(sent)
    except (ValueError, RecursionError):
        return None
    # The first release had only this hook, and asked for no name.
    name = _text(fields, "hook_event_name") or "SessionEnd"
    if name not in MOMENTS or not _text(fields, "cwd") or fields.get("is_interrupt"):
        return None
    return Event(
        name,
        _text(fields, "cwd"),
        _text(fields, "session_id"),
        _text(fields, "agent_id"),
        _text(fields, "source") in ("compact", "clear"),
        bool(fields.get("stop_hook_active")),
        _text(fields.get("tool_input"), "command"),
        *_result(name, fields),
    )


def reply(event: Event, words: str) -> str:
    if event.moment is Moment.STOP:
        return json.dumps({"decision": "block", "reason": words})
    return json.dumps({"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": words}})


def _result(name: str, fields: dict[str, Any]) -> tuple[str, bool | None]:
    response = fields.get("tool_response")
    if name == "PostToolUseFailure":
        return _text(fields, "error"), False
    if name == "AfterTool":
        output = _text(response, "llmContent").replace("\nOutput: ", "\n", 1)
        return output, not GEMINIS_EXIT.search(output[-500:])
    if isinstance(response, str):
        return response, None
    # Claude Code takes some exit codes for no error, such as the 1 of `diff`, and then says so.
    passed = None if _text(response, "returnCodeInterpretation") else True
    return f"{_text(response, 'stdout')}\n{_text(response, 'stderr')}", passed


def _text(fields: object, key: str) -> str:
    value = fields.get(key) if isinstance(fields, dict) else None
    return value if isinstance(value, str) else ""
