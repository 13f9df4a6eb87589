"""Codex's tool calls. Each generation of them records commands, results and edits in its own way."""

import re
import shlex
from collections.abc import Iterator
from typing import Any

from wellworn.sources.lines import Record
from wellworn.sources.transcripts import codex_scripts
from wellworn.sources.transcripts.activity import Activity, Edited, Interrupted, Ran, Read, Used
from wellworn.sources.transcripts.codex_scripts import Result
from wellworn.sources.transcripts.hunks import all_new, of_diff, of_patch
from wellworn.sources.transcripts.layout import resolved
from wellworn.sources.transcripts.values import (
    embedded,
    ends_of,
    keep_latest,
    parts_of,
    record,
    text,
    texts,
    whole_number,
    words_in,
)

MOST_OPEN = 200
SHELL_TOOLS = ("shell", "shell_command", "exec_command", "local_shell", "container.exec")
NOT_THE_AGENTS_COMMANDS = ("user_shell", "unified_exec_interaction")
SHELL = re.compile(r"(?:.*[/\\])?(?:(?:ba|z|da)?sh|fish|pwsh|powershell|cmd)(?:\.exe)?", re.IGNORECASE)
EXITED = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})$", re.MULTILINE)
RUNNING = re.compile(r"^Process running with session ID (\d{1,10})$", re.MULTILINE)
DENIED_BY_SANDBOX = re.compile(
    r"(?:failed in sandbox|exec_command failed).{0,4000}?exit[ _]code: (-?\d{1,10})", re.DOTALL
)
REFUSED = re.compile(r"aborted|(?:exec command|patch) rejected by user|exec_command failed.{0,4000}rejected by user")
SCRIPT_RUNNING = re.compile(r"Script running with cell ID (\w{1,20})")
APPLIES_PATCH = re.compile(r"(?:cd (\S+) && )?apply_?patch\b")


class Tools:
    def __init__(self) -> None:
        self.folder = ""
        self.calls: dict[str, Record] = {}
        self.commands: dict[str, Ran] = {}
        """The latest commands: by call id, and by `process ID` while they run."""
        self.scripts: dict[str, list[Ran]] = {}
        """The commands of scripts that are still running, by cell."""
        self.patched: dict[str, None] = {}
        self.events_in_script: set[type] = set()

    def called(self, call: Record) -> None:
        call_id = text(call.get("call_id") or call.get("id"))
        keep_latest(self.calls, call_id, call, MOST_OPEN)
        # Some local models give every call the same id.
        self.commands.pop(call_id, None)
        self.patched.pop(call_id, None)
        self.events_in_script.clear()

    def answered(self, call_id: str, answer: Any) -> Iterator[Activity]:
        if not (call := self.calls.pop(call_id, None)):
            return
        tool = text(call.get("name")) or "local_shell"
        given = embedded(call.get("arguments") or call.get("action"))
        parts = parts_of(record(answer).get("content", answer))
        output = "\n".join(parts)
        if REFUSED.match(output):
            yield Interrupted()
            return
        yield Used(tool)
        if tool in SHELL_TOOLS:
            yield from self._shell(call_id, given, output)
        elif tool == "apply_patch":
            yield from self._patch(call_id, text(call.get("input") or given.get("input")), self.folder, output)
        elif tool == "write_stdin":
            if ran := self.commands.get(f"process {given.get('session_id')}"):
                yield self._progress(ran, output)
        elif tool == "exec":
            yield from self._script(text(call.get("input")), parts)
        elif tool == "wait" and (commands := self.scripts.pop(str(given.get("cell_id")), None)):
            yield self._script_progress(commands, parts)
        elif tool == "read_file":
            yield Read(text(given.get("file_path")), output, "file")
        elif tool != "request_user_input":
            yield Read(f"the output of {tool}", output)

    def ended(self, kind: str, call_id: str, event: Record) -> Iterator[Activity]:
        """Some versions repeat a result as an event. In others the event is the only record."""
        if kind in ("exec_command_end", "CommandExecution"):
            if event.get("status") != "declined" and event.get("source") not in NOT_THE_AGENTS_COMMANDS:
                yield from self._command_event(call_id, event)
        elif kind in ("patch_apply_end", "FileChange"):
            self.events_in_script.add(Edited)
            applied = event.get("success", event.get("status") in ("completed", None))
            if applied and (changes := record(event.get("changes"))) and call_id not in self.patched:
                keep_latest(self.patched, call_id, None, MOST_OPEN)
                yield Used("apply_patch")
                yield from (self._change(path, record(change)) for path, change in sorted(changes.items()))
        elif kind in ("mcp_tool_call_end", "McpToolCall"):
            invocation = record(event.get("invocation")) or event
            tool = f"mcp__{text(invocation.get('server'))}__{text(invocation.get('tool'))}"
            yield Used(tool)
            yield Read(f"the output of {tool}", words_in(event.get("result")))
        elif kind in ("web_search_end", "WebSearch"):
            yield Used("web_search")
            yield Read(text(record(event.get("action")).get("url")) or "a web search", words_in(event), "page")

    def _shell(self, call_id: str, given: Record, output: str) -> Iterator[Activity]:
        line = command_line(given.get("cmd") or given.get("command"))
        folder, patching = resolved(text(given.get("workdir")) or ".", self.folder), APPLIES_PATCH.match(line)
        if "*** Begin Patch" in line and (patching or "Success. Updated" in output):
            patch = next((word for word in texts(given.get("command")) if "*** Begin Patch" in word), line)
            yield from self._patch(call_id, patch, resolved((patching and patching[1]) or ".", folder), output)
        if not patching and call_id not in self.commands and _result(output):
            keep_latest(self.commands, call_id, ran := Ran(line, folder=folder), MOST_OPEN)
            yield ran
            yield self._progress(ran, output)

    def _progress(self, ran: Ran, output: str) -> Read:
        result = _result(output) or Result(None, "")
        self._note(ran, result)
        return Read(ran.run, result.output, "command")

    def _note(self, ran: Ran, result: Result) -> None:
        if result.process:
            keep_latest(self.commands, f"process {result.process}", ran, MOST_OPEN)
        if ran.exit is None:
            ran.exit, ran.output = result.exit, ends_of(ran.output + result.output)

    def _command_event(self, call_id: str, event: Record) -> Iterator[Activity]:
        line = command_line(event.get("command"))
        waiting = (
            ran for commands in self.scripts.values() for ran in commands if ran.run == line and ran.exit is None
        )
        ran = (
            self.commands.get(call_id) or self.commands.get(f"process {event.get('process_id')}") or next(waiting, None)
        )
        if ran is None or (line and ran.run != line and call_id not in self.commands):
            if not line or APPLIES_PATCH.match(line):
                return
            keep_latest(self.commands, call_id, ran := Ran(line, folder=text(event.get("cwd"))), MOST_OPEN)
            self.events_in_script.add(Ran)
            yield ran
        output = text(event.get("aggregated_output")) or text(event.get("stdout")) + text(event.get("stderr"))
        ran.exit, ran.output = whole_number(event.get("exit_code")), ends_of(output) or ran.output
        yield Read(ran.run, output, "command")

    def _patch(self, call_id: str, patch: str, folder: str, output: str) -> Iterator[Edited]:
        code = (_result(output) or Result(None, "")).exit
        if call_id not in self.patched and (code == 0 or output.startswith(("Success.", "Done!"))):
            keep_latest(self.patched, call_id, None, MOST_OPEN)
            for edit in of_patch(patch):
                moved_to = edit.moved_to and resolved(edit.moved_to, folder)
                yield Edited(resolved(edit.path, folder), edit.action, edit.hunks, moved_to)

    def _change(self, path: str, change: Record) -> Edited:
        path, kind = resolved(path, self.folder), change.get("type")
        if kind is None:
            # Before changes had a `type`, it was their only key.
            kind, details = next(iter(change.items()), ("update", None))
            change = record(details)
        if kind == "add":
            return Edited(path, "add", all_new(text(change.get("content"))))
        if kind == "delete":
            return Edited(path, "delete")
        return Edited(path, "modify", of_diff(text(change.get("unified_diff"))), text(change.get("move_path")) or None)

    def _script(self, script: str, parts: list[str]) -> Iterator[Activity]:
        """Events are the better record of what a script did. Without them, its source must do."""
        commands = []
        if Ran not in self.events_in_script:
            folder = codex_scripts.folder_in(script)
            commands = [Ran(line, folder=folder) for line in codex_scripts.commands_in(script)]
            yield from commands
        polled = (self.commands.get(f"process {process}") for process in codex_scripts.processes_in(script))
        commands += filter(None, polled)
        if Edited not in self.events_in_script and "".join(parts[:1]).startswith("Script completed"):
            for patch in codex_scripts.patches_in(script):
                yield from of_patch(patch)
        yield self._script_progress(commands, parts)

    def _script_progress(self, commands: list[Ran], parts: list[str]) -> Read:
        status, _, first = "".join(parts[:1]).partition("Output:\n")
        printed = [first, *parts[1:]] if first else parts[1:]
        if running := SCRIPT_RUNNING.match(status):
            keep_latest(self.scripts, running[1], commands, MOST_OPEN)
        if not running or (printed and len(commands) == 1):
            for ran, result in zip(commands, codex_scripts.results_in(printed, len(commands)), strict=False):
                self._note(ran, result)
        everything = "\n".join(map(codex_scripts.as_plain_text, printed))
        return (
            Read(commands[0].run, everything, "command")
            if len(commands) == 1
            else Read("a script's output", everything)
        )


def command_line(command: Any) -> str:
    """The line as a person would type it, without the shell that Codex wraps it in."""
    if isinstance(command, str):
        return command
    argv = texts(command)
    if len(argv) >= 3 and SHELL.fullmatch(argv[0]) and argv[-2].lower() in ("-c", "-lc", "-command", "/c"):
        return argv[-1]
    return shlex.join(argv)


def _result(output: str) -> Result | None:
    """None if it never ran."""
    if "metadata" in (early := embedded(output)):
        return Result(whole_number(record(early["metadata"]).get("exit_code")), text(early.get("output")))
    if denied := DENIED_BY_SANDBOX.match(output):
        return Result(int(denied[1]), output[denied.end() :].removeprefix(", "))
    # What the command printed may look like a status, so only the lines above it are searched.
    status, separator, body = output.partition("\nOutput:")
    exited, running = EXITED.search(status), RUNNING.search(status)
    if not (separator or exited or running):
        return Result(None, output) if output.startswith("command timed out") else None
    return Result(int(exited[1]) if exited else None, body.removeprefix("\n"), running[1] if running else None)
