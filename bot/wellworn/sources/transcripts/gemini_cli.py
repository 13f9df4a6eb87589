"""Gemini CLI: `~/.gemini/tmp/PROJECT/chats/session-*.jsonl`, or one `.json` document in earlier versions."""

import html
import os
import re
from collections.abc import Iterator
from pathlib import Path

from wellworn.model.told import OPENING
from wellworn.sources.lines import Record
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
from wellworn.sources.transcripts.hunks import KnownFiles, of_diff
from wellworn.sources.transcripts.values import ends_of, parts_of, record, records, text, texts, time_of, words_in

WORKSPACE = re.compile(r"\*\*Workspace Directories:\*\*\s+- (.+)|I'm currently working in the directory: (.+)")
CONTEXT = ("<session_context>", "This is the Gemini CLI.")
HOOK_CONTEXT = re.compile(r"<hook_context>([^<]*+)</hook_context>")
NOT_A_PROMPT = (
    "<hook_context>",
    f"{OPENING} ",
    "<state_snapshot>",
    "<scratchpad>",
    "I ran the following shell command",
    "System: ",
)
REFERENCED_FILES = "--- Content from referenced files ---"
STATUS_LINE = re.compile(r"(Exit Code|Signal|Background PIDs|Process Group PGID): (.*)|Error: \(none\)")
UNFINISHED = ("Command is running in background", "Command moved to background", "Command was ")
URL = re.compile(r"https?://\S+")


def config_folder() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini"


def files() -> Iterator[Path]:
    found = {path for path in config_folder().glob("tmp/*/chats/**/*") if path.suffix in (".json", ".jsonl")}
    # Resuming an old session copies it to the new form, and leaves the old file.
    return (path for path in found if path.suffix == ".jsonl" or path.with_suffix(".jsonl") not in found)


def personal_instructions() -> Path:
    return config_folder() / "GEMINI.md"


def recognises(entry: Record) -> bool:
    return "sessionId" in entry and ("projectHash" in entry or "messages" in entry)


class Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.header: Record = {}
        self.announced = False
        self.known_files = KnownFiles()
        self.turns_before: dict[str, int] = {}
        """For each message so far, how many prompts stood before it. A message is written again as it grows."""
        self.turn_count = 0
        self.finished_calls: set[str] = set()

    def __call__(self, entry: Record) -> Iterator[Activity]:
        if "$rewindTo" in entry:
            before = self.turns_before.get(text(entry["$rewindTo"]), self.turn_count)
            if before < self.turn_count:
                yield Rewound(self.turn_count - before)
                self.turn_count = before
            return
        if recognises(entry):
            self.announced &= entry["sessionId"] == self.header.get("sessionId")
            self.header = {key: value for key, value in entry.items() if key != "messages"}
        elif "$set" not in entry and "id" not in entry:
            yield Unknown(next(iter(entry), "{}"))
        messages = [entry] if "id" in entry else records(record(entry.get("$set", entry)).get("messages"))
        for message in messages:
            if not self.announced:
                self.announced = True
                yield self._session("\n".join(parts_of(message.get("content"))))
            yield from self._message(message)

    def _session(self, first_message: str) -> Session:
        sub_agent = self.header.get("kind") == "subagent"
        workspace = WORKSPACE.search(first_message) if first_message.startswith(CONTEXT) else None
        folders = [workspace[1] or workspace[2]] if workspace else texts(self.header.get("directories"))
        return Session(
            text(self.header.get("sessionId")) or self.path.stem,
            folders[0].strip() if folders else "",
            # Only the folder that holds the file names a sub-agent's parent.
            parent=self.path.parent.name if sub_agent else None,
            sub_agent=sub_agent,
            folder_hash=text(self.header.get("projectHash")),
        )

    def _message(self, message: Record) -> Iterator[Activity]:
        message_id, kind = text(message.get("id")), message.get("type")
        is_new = message_id not in self.turns_before
        self.turns_before.setdefault(message_id, self.turn_count)
        if kind == "gemini":
            for call in records(message.get("toolCalls")):
                key = text(call.get("id")) or f"{message_id} {call.get('timestamp')}"
                if call.get("status") in ("success", "error", "cancelled") and key not in self.finished_calls:
                    self.finished_calls.add(key)
                    yield from self._call(call)
        elif kind == "user" and is_new:
            yield from self._prompt(message)
        elif kind not in ("user", "info", "error", "warning"):
            yield Unknown(text(kind))

    def _prompt(self, message: Record) -> Iterator[Activity]:
        content, from_hooks = _apart("\n".join(parts_of(message.get("content"))).strip())
        said, _, attached = content.partition(REFERENCED_FILES)
        if content.startswith(CONTEXT):
            yield Read("Gemini CLI's session context", content, "instructions")
        elif content.startswith(NOT_A_PROMPT):
            yield Read("context from Gemini CLI", content)
        elif content:
            typed, _ = _apart("\n".join(parts_of(message.get("displayContent"))).strip())
            self.turn_count += 1
            yield Prompt(text(message.get("id")), typed or said.strip(), time_of(message.get("timestamp")))
            yield Read("files named in the prompt", content if typed else attached)
        yield from from_hooks

    def _call(self, call: Record) -> Iterator[Activity]:
        tool, given = text(call.get("name")), record(call.get("args"))
        responses = [record(part.get("functionResponse")).get("response") for part in records(call.get("result"))]
        output, from_hooks = _apart(words_in(responses) or "\n".join(parts_of(call.get("result"))))
        yield from from_hooks
        output = output.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
        path = text(given.get("file_path") or given.get("absolute_path"))
        if call["status"] == "cancelled":
            yield Interrupted()
            return
        yield Used(tool)
        if tool == "run_shell_command":
            command = text(given.get("command"))
            if ran := _command(command, output, errored=call["status"] == "error"):
                ran.folder = text(given.get("dir_path") or given.get("directory"))
                yield ran
                yield Read(command, output, "command")
        elif call["status"] == "error":
            return
        elif tool in ("write_file", "replace", "edit"):
            yield self._edit(path, given, output, record(call.get("resultDisplay")))
        elif tool == "read_file":
            if not output.lstrip().startswith("IMPORTANT: The file content has been truncated"):
                self.known_files.saw(path, output)
            yield Read(path, output, "file")
        elif tool == "activate_skill":
            yield Loaded(text(given.get("name")))
            yield Read(f"the skill {text(given.get('name'))}", output, "instructions")
        elif tool == "web_fetch" and (url := URL.search(words_in(given))):
            yield Read(url[0], output, "page")
        elif tool != "ask_user":
            yield Read(f"the output of {tool}", output)

    def _edit(self, path: str, given: Record, output: str, display: Record) -> Edited:
        if "content" in given:
            edit = self.known_files.write(path, text(given["content"]), created="created" in output[:40].lower())
        else:
            old, new = text(given.get("old_string")), text(given.get("new_string"))
            everywhere = bool(given.get("allow_multiple") or given.get("expected_replacements"))
            edit = self.known_files.replace(path, old, new, everywhere=everywhere)
        # Gemini CLI repairs edits that do not quite match, so its own diff is the better record.
        return Edited(path, edit.action, of_diff(text(display.get("fileDiff"))) or edit.hunks)


def _apart(content: str) -> tuple[str, list[Read]]:
    """Without what hooks added, which stands around a prompt or after a tool's result, and that."""
    if "<hook_context>" not in content:
        return content, []
    added = [Read("context from Gemini CLI", html.unescape(one)) for one in HOOK_CONTEXT.findall(content)]
    return HOOK_CONTEXT.sub("", content).strip(), added


def _command(command: str, output: str, *, errored: bool) -> Ran | None:
    """`status` is `success` whatever the command's exit code, which follows its output unless it is 0."""
    lines, status = output.split("\n"), {}
    while len(lines) > 1 and (found := STATUS_LINE.fullmatch(lines[-1])):
        status[found[1]] = found[2]
        lines.pop()
    body = "\n".join(lines)
    if body.startswith("Command: "):
        body = "Output: " + body.partition("\nOutput: ")[2] if "\nOutput: " in body else body
    finished = body.startswith("Output: ") or bool(status)
    if not finished:
        return None if errored and not body.startswith(UNFINISHED) else Ran(command, None, ends_of(body))
    code = status.get("Exit Code", "0" if "Signal" not in status and not errored else "")
    body = body.removeprefix("Output: ")
    exit_code = int(code) if re.fullmatch(r"-?\d{1,10}", code) else None
    return Ran(command, exit_code, "" if body == "(empty)" else ends_of(body))
