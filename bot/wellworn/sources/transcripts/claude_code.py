"""Claude Code: `~/.claude/projects/FOLDER/SESSION.jsonl`, with sub-agents in `SESSION/subagents/`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from wellworn.sources.lines import Record
from wellworn.sources.transcripts.activity import (
    Activity,
    Edited,
    Interrupted,
    Loaded,
    OnBranch,
    Prompt,
    Ran,
    Read,
    Rewound,
    Session,
    Unknown,
    Used,
)
from wellworn.sources.transcripts.claude_queue import Queue
from wellworn.sources.transcripts.hunks import KnownFiles, all_new, with_tabs
from wellworn.sources.transcripts.layout import portable, resolved
from wellworn.sources.transcripts.typed import unwrapped
from wellworn.sources.transcripts.values import (
    between,
    ends_of,
    keep_latest,
    parts_of,
    record,
    records,
    text,
    texts,
    time_of,
    words_in,
)

MOST_OPEN_CALLS = 200
MOST_EARLY_RESULTS = 20
OPENING_TYPES = ("summary", "file-history-snapshot", "queue-operation", "permission-mode")
SKILL_BODY = re.compile(r"Base directory for this skill: (.+)")
LEADING_CONTEXT = re.compile(r"\s*<(system-reminder|ide_\w+)>.*?</\1>\s*", re.DOTALL)
EXIT_CODE = re.compile(r"(?:Error: )?Exit code (-?\d{1,10})\n?")
BACKGROUND_EXIT = re.compile(r"exit code:? (-?\d{1,10})\)?$")
REFUSED = ("The user doesn't want to", "[Request interrupted by user", "User rejected")
NEVER_RAN = re.compile(
    r"<tool_use_error>|Permission (?:to|for) |Claude requested permissions|Working directory |PreToolUse:"
    r"|[^\n]{0,300}(?:requires? approval|was blocked)"
)
EDIT_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
LISTINGS = ("deferred_tools_delta", "agent_listing_delta", "task_reminder", "todo_reminder", "command_permissions")


def config_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude").expanduser()


def files() -> Iterator[Path]:
    return (config_folder() / "projects").rglob("*.jsonl")


def personal_instructions() -> Path:
    return config_folder() / "CLAUDE.md"


def recognises(entry: Record) -> bool:
    return entry.get("type") in OPENING_TYPES or ("sessionId" in entry and "type" in entry)


class Reader:
    def __init__(self, path: Path) -> None:
        self.file_name = path.stem
        self.session: Session | None = None
        self.calls: dict[str, Record] = {}
        self.early_results: dict[str, tuple[Record, Record]] = {}
        """A result is sometimes written before its call."""
        self.background: dict[str, Ran] = {}
        self.known_files = KnownFiles()
        self.slash_command: Prompt | None = None
        self.turns: dict[str, int] = {}
        """For each record that a prompt answered, how many turns stood before that prompt."""
        self.turn_count = 0
        self.queue = Queue()
        self.branch = ""

    def __call__(self, entry: Record) -> Iterator[Activity]:
        kind, content = entry.get("type"), record(entry.get("message")).get("content")
        if kind == "queue-operation" and (said := self.queue.taken(entry)):
            yield from self._mid_turn(f"{self.file_name} {text(entry.get('timestamp'))}", said, entry)
        if kind not in ("user", "assistant", "attachment"):
            if content and kind != "api-request-blob":  # That repeats other records, as the model got them.
                yield Unknown(text(kind))
            return
        yield from self._session(entry)
        if (branch := text(entry.get("gitBranch"))) and branch != self.branch:
            self.branch = branch
            yield OnBranch(branch)
        if kind == "attachment":
            yield from self._attachment(entry, record(entry.get("attachment")))
        elif kind == "assistant":
            yield from self._slash_command_was_a_task()
            for block in records(content):
                if block.get("type") == "tool_use":
                    yield from self._call({**block, "cwd": entry.get("cwd")})
        elif results := [block for block in records(content) if block.get("type") == "tool_result"]:
            for result in results:
                yield from self._result(entry, result)
            yield from (Read("a reminder from Claude Code", part) for part in parts_of(content))
        else:
            yield from self._message(entry, parts_of(content))

    def _session(self, entry: Record) -> Iterator[Session]:
        previous, main = self.session, text(entry.get("sessionId")) or self.file_name
        sub_agent = entry.get("isSidechain") is True
        name = f"{main}/{text(entry.get('agentId')) or 'sidechain'}" if sub_agent else main
        if previous and previous.id == name:
            return
        parent = main if sub_agent else text(record(entry.get("forkedFrom")).get("sessionId")) or None
        continues = bool(previous and not previous.sub_agent and not sub_agent and entry.get("parentUuid"))
        self.session = Session(
            name,
            text(entry.get("cwd")),
            parent=previous.id if previous and continues else parent,
            sub_agent=sub_agent,
            scripted=text(entry.get("entrypoint")).startswith("sdk-"),
            continues=continues,
            branch=text(entry.get("gitBranch")),
        )
        self.branch = ""
        yield self.session

    def _message(self, entry: Record, parts: list[str]) -> Iterator[Activity]:
        said = []
        for part in parts:
            start = 0
            while context := LEADING_CONTEXT.match(part, start):
                yield Read("a reminder from Claude Code", context[0], "instructions")
                start = context.end()
            part = part[start:].strip()
            if part.startswith(REFUSED):
                yield Interrupted()
            elif part.startswith(("<command-name>", "<command-message>")):
                command = f"/{between(part, 'command-name').lstrip('/')} {between(part, 'command-args')}"
                self.slash_command = _prompt(entry, command.strip())
            elif entry.get("isMeta") or entry.get("isCompactSummary") or (part and not unwrapped(part).words):
                yield from self._context(part, expands=entry.get("isMeta") is True)
            elif part:
                said.append(part)
        if said:
            self.slash_command = None
            yield from self._turn(entry)
            yield _prompt(entry, "\n".join(said))

    def _turn(self, entry: Record) -> Iterator[Rewound]:
        """After a rewind, a second prompt answers the same record."""
        if entry.get("isSidechain"):
            return
        if answered := text(entry.get("parentUuid")):
            before = self.turns.setdefault(answered, self.turn_count)
            if before < self.turn_count:
                yield Rewound(self.turn_count - before)
                self.turn_count = before
        self.turn_count += 1

    def _slash_command_was_a_task(self) -> Iterator[Prompt]:
        """`/model` is no task, but `/release 1.2` is. Only what follows tells them apart."""
        if self.slash_command:
            self.turn_count += 1
            yield self.slash_command
        self.slash_command = None

    def _context(self, part: str, *, expands: bool) -> Iterator[Activity]:
        if part.startswith("<task-notification>"):
            ran = self.background.pop(between(part, "tool-use-id"), None)
            if ran and (code := BACKGROUND_EXIT.search(between(part, "summary"))):
                ran.exit = int(code[1])
            yield Read("a background task's report", part)
        elif part.startswith(("<local-command-", "Caveat:")):
            if self.slash_command and not self.slash_command.text.startswith("/goal "):
                self.slash_command = None
        elif skill := SKILL_BODY.match(part):
            yield from self._slash_command_was_a_task()
            folder = portable(skill[1].strip())
            yield Loaded(folder.rpartition("/")[2])
            yield Read(f"{folder}/SKILL.md", part, "instructions")
        elif expands and self.slash_command:
            name = self.slash_command.text.split()[0]
            yield from self._slash_command_was_a_task()
            yield Read(f"the text of {name}", part)
        else:
            yield Read("context from Claude Code", part)

    def _attachment(self, entry: Record, attachment: Record) -> Iterator[Activity]:
        kind, path = text(attachment.get("type")), text(attachment.get("filename") or attachment.get("path"))
        if kind == "queued_command":
            said = "\n".join(parts_of(attachment.get("prompt"))).strip()
            if said and self.queue.is_news(said):
                yield from self._mid_turn(text(entry.get("uuid")), said, entry)
        elif path:
            yield Read(path, words_in(attachment), "instructions" if kind == "nested_memory" else "file")
        elif kind not in LISTINGS and kind != "hook_success":
            yield Read(f"context from Claude Code ({kind})", words_in(attachment))
        elif content := words_in(attachment.get("content")):
            yield Read(f"context from Claude Code ({kind})", content)

    def _mid_turn(self, name: str, said: str, entry: Record) -> Iterator[Activity]:
        if not (words := unwrapped(said).words):
            yield from self._context(said, expands=False)
        elif not words.startswith("/"):
            yield Prompt(name, said, time_of(entry.get("timestamp")), mid_turn=True)

    def _call(self, call: Record) -> Iterator[Activity]:
        call_id = text(call.get("id"))
        keep_latest(self.calls, call_id, call, MOST_OPEN_CALLS)
        if early := self.early_results.pop(call_id, None):
            yield from self._result(*early)

    def _result(self, entry: Record, result: Record) -> Iterator[Activity]:
        call_id = text(result.get("tool_use_id"))
        if not (call := self.calls.pop(call_id, None)):
            keep_latest(self.early_results, call_id, (entry, result), MOST_EARLY_RESULTS)
            return
        tool, given = text(call.get("name")), record(call.get("input"))
        output, details = "\n".join(parts_of(result.get("content"))), record(entry.get("toolUseResult"))
        failed = result.get("is_error") is True
        if failed and output.startswith(REFUSED):
            yield Interrupted(output.partition("the user said:")[2].partition("\n\nNote: The user's")[0].strip())
            return
        if failed and NEVER_RAN.match(output) and not EXIT_CODE.match(output):
            return
        yield Used(tool) if tool else Unknown("a tool call with no name")
        path = resolved(text(given.get("file_path") or given.get("notebook_path")), text(entry.get("cwd")))
        if tool in ("Bash", "PowerShell"):
            yield self._command(call, output, details, failed=failed)
            yield Read(text(given.get("command")), output, "command")
        elif failed:
            return
        elif tool in EDIT_TOOLS:
            yield from self._edits(path, given, output, details)
        elif tool == "Read":
            yield Read(path, output, "file")
        elif tool == "Skill":
            yield Loaded(text(given.get("skill") or given.get("command")).rpartition(":")[2])
        elif tool != "AskUserQuestion":
            url = text(given.get("url"))
            yield Read(url, output, "page") if url else Read(f"the output of {tool}", output)

    def _command(self, call: Record, output: str, details: Record, *, failed: bool) -> Ran:
        given = record(call.get("input"))
        ran = Ran(text(given.get("command")), 0, folder=text(call["cwd"]))
        if failed:
            # Early versions say only that it failed.
            code = EXIT_CODE.match(output)
            ran.exit, output = (int(code[1]), output[code.end() :]) if code else (1, output)
        elif given.get("run_in_background") or details.get("backgroundTaskId") or details.get("interrupted"):
            ran.exit, self.background[text(call.get("id"))] = None, ran
        ran.output = ends_of(output)
        ran.commit = text(record(record(details.get("gitOperation")).get("commit")).get("sha")) or None
        return ran

    def _edits(self, path: str, given: Record, output: str, details: Record) -> Iterator[Edited]:
        if patch := records(details.get("structuredPatch")):
            self.known_files.forget(path)
            hunks = [[line for line in texts(hunk.get("lines")) if line.startswith(("+", "-", " "))] for hunk in patch]
            exact = with_tabs(hunks, words_in(given), text(details.get("originalFile")))
            yield Edited(path, "add" if given.get("old_string") == "" else "modify", exact)
        elif "content" in given:
            created = details.get("type") == "create" or output.startswith("File created")
            yield self.known_files.write(path, text(given["content"]), created=created)
        elif "new_source" in given:
            yield Edited(path, "modify", all_new(text(given["new_source"])))
        else:
            for edit in records(given.get("edits")) or [given]:
                old, new = text(edit.get("old_string")), text(edit.get("new_string"))
                yield self.known_files.replace(path, old, new, everywhere=edit.get("replace_all") is True)


def _prompt(entry: Record, said: str) -> Prompt:
    return Prompt(text(entry.get("uuid")), said, time_of(entry.get("timestamp")))
