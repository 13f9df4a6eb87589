"""Copilot CLI's tool calls. `success` says that the tool worked, whatever a command's exit code."""

import re
from collections.abc import Iterator

from wellworn.sources.lines import Record
from wellworn.sources.transcripts.activity import Activity, Edited, Interrupted, Loaded, Ran, Read, Used
from wellworn.sources.transcripts.hunks import KnownFiles, all_new, of_diff, of_patch
from wellworn.sources.transcripts.layout import resolved
from wellworn.sources.transcripts.values import embedded, ends_of, keep_latest, record, text, whole_number, words_in

MOST_OPEN = 200
SHELLS = ("bash", "powershell")
POLLS = tuple(f"{verb}_{shell}" for verb in ("read", "write") for shell in SHELLS)
EDITS = ("create", "edit", "str_replace", "insert")
EXITED = re.compile(r"<[^<>]{0,200}(?:exited|completed) with exit code (-?\d{1,10})>")
RUNNING = re.compile(r"<command [^<>]{0,200}?(?:shell|session)Id: ([^\s<>]{1,100})[^<>]{0,400}>")
LINE_NUMBER = re.compile(r"^\d{1,9}\. ?", re.MULTILINE)
REFUSED = "The user rejected"


class Tools:
    def __init__(self) -> None:
        self.folder = ""
        self.calls: dict[str, Record] = {}
        self.refusals: dict[str, str] = {}
        """By call, what the person said in refusing it."""
        self.orders: dict[str, str] = {}
        """By call, what it told a sub-agent to do."""
        self.running: dict[str, Ran] = {}
        """By shell."""
        self.known_files = KnownFiles()

    def called(self, call: Record) -> None:
        call_id = text(call.get("toolCallId"))
        keep_latest(self.calls, call_id, call, MOST_OPEN)
        if orders := text(embedded(call.get("arguments")).get("prompt")):
            keep_latest(self.orders, call_id, orders, MOST_OPEN)

    def decided(self, call_id: str, decision: Record) -> None:
        if decision.get("kind") == "denied-interactively-by-user":
            keep_latest(self.refusals, call_id, text(decision.get("feedback")), MOST_OPEN)

    def notified(self, news: Record) -> None:
        if news.get("type") == "shell_completed" and (ran := self.running.get(text(news.get("shellId")))):
            ran.exit = whole_number(news.get("exitCode"))

    def answered(self, answer: Record) -> Iterator[Activity]:
        call_id = text(answer.get("toolCallId"))
        if not (call := self.calls.pop(call_id, None)):
            return
        tool, given, result = text(call.get("toolName")), embedded(call.get("arguments")), record(answer.get("result"))
        output, error = text(result.get("content")), text(record(answer.get("error")).get("message"))
        if call_id in self.refusals or error.startswith(REFUSED):
            yield Interrupted(self.refusals.pop(call_id, "") or error.partition("feedback:")[2].strip())
        elif answer.get("isUserRequested"):
            yield Read(text(given.get("command")), output, "command")
        elif record(answer.get("error")).get("code") != "denied":
            yield Used(tool)
            if answer.get("success") is True or (tool in SHELLS and EXITED.search(error)):
                yield from self._result(tool, given or {"input": call.get("arguments")}, output or error, result)

    def _result(self, tool: str, given: Record, output: str, result: Record) -> Iterator[Activity]:
        path, shell = resolved(text(given.get("path")), self.folder), text(given.get("shellId", given.get("sessionId")))
        if tool == "str_replace_editor":
            tool = text(given.get("command"))
        if tool in SHELLS:
            yield (ran := Ran(text(given.get("command")), folder=self.folder))
            yield self._progress(ran, shell, output)
        elif tool in POLLS and shell in self.running:
            yield self._progress(self.running[shell], shell, output)
        elif tool in EDITS:
            yield self._edit(path, given, text(result.get("detailedContent")))
        elif tool == "apply_patch":
            yield from of_patch(words_in(given))
        elif tool == "view":
            yield Read(path, LINE_NUMBER.sub("", output), "file")
        elif tool == "skill":
            yield Loaded(text(given.get("skill")))
        elif tool != "ask_user":
            url = text(given.get("url"))
            yield Read(url, output, "page") if url else Read(f"the output of {tool}", output)

    def _progress(self, ran: Ran, shell: str, output: str) -> Read:
        """What a command printed may look like a status, so only the last line can be one."""
        printed, _, last = output.rstrip().rpartition("\n")
        exited, running = EXITED.fullmatch(last), RUNNING.fullmatch(last)
        printed = printed if exited or running else output
        ran.output = ends_of(printed if printed.startswith(ran.output) else f"{ran.output}\n{printed}")
        if exited:
            ran.exit = int(exited[1])
            self.running.pop(shell, None)
        elif shell := (running[1] if running else shell):
            keep_latest(self.running, shell, ran, MOST_OPEN)
        return Read(ran.run, printed, "command")

    def _edit(self, path: str, given: Record, diff: str) -> Edited:
        if "file_text" in given:
            return self.known_files.write(path, text(given["file_text"]), created=True)
        old, new = text(given.get("old_str")), text(given.get("new_str"))
        hunks = self.known_files.replace(path, old, new, everywhere=False).hunks if old else all_new(new)
        # The arguments may be parts of lines, and its own diff has them whole.
        return Edited(path, "modify", of_diff(diff) or hunks)
