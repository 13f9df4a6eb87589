"""Writes sessions as each agent records them. They have the same methods, so that one test can drive each."""

import hashlib
import json
import re
import sqlite3
import zlib
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

START = datetime(2025, 6, 2, 9, tzinfo=UTC)
RECIPE = "Add an exporter and register it, like the other exporters. The format is {}."


class Recorder:
    """With no `file`, the transcript goes where its agent would put it under HOME."""

    def __init__(self, folder, session="s1", *, file=None, time=START, **header):
        self.folder, self.session, self.time, self.header, self.count = str(folder), session, time, header, 0
        self.file = file or Path.home() / self.place()
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.touch()
        self.begin()

    def begin(self):
        pass

    def append(self, record):
        with self.file.open("a", encoding="utf-8") as file:
            file.write(json.dumps(record, ensure_ascii=False) + "\n")
        return self

    def new_id(self):
        self.count += 1
        return f"{self.session}-{self.count}"

    def now(self):
        return (self.time + timedelta(seconds=self.count)).isoformat().replace("+00:00", "Z")

    def absolute(self, path):
        separator = "\\" if "\\" in self.folder else "/"
        return path if path.startswith("/") else self.folder + separator + path.replace("/", separator)

    def commit(self, commit_id, subject):
        return self.run(f"git commit -am '{subject}'", output=f"[work {commit_id[:7]}] {subject}\n 1 file changed")

    def add_exporter(self, name, prompt=RECIPE):
        """One run of the recipe that most tests mine."""
        self.say(prompt.format(name))
        self.create(
            f"app/exporters/{name}.py", f"from app.base import Exporter\n\n\ndef write_{name}(rows):\n    ...\n"
        )
        self.edit("app/registry.py", "EXPORTERS = {}\n", f'EXPORTERS = {{}}\nEXPORTERS["{name}"] = "{name}"\n')
        return self.run("make docs").run("pytest -q", output="3 passed")


class ClaudeCode(Recorder):
    agent = "claude-code"
    last = None

    def place(self):
        return f".claude/projects/some-folder/{self.session}.jsonl"

    def record(self, kind, **fields):
        about = {"parentUuid": self.last, "isSidechain": False, "cwd": self.folder, "sessionId": self.session}
        self.last = self.new_id()
        return self.append({**about, "type": kind, "uuid": self.last, "timestamp": self.now(), **self.header, **fields})

    def say(self, text, **fields):
        return self.record("user", message={"role": "user", "content": text}, **fields)

    def reply(self, text):
        return self.record("assistant", message={"role": "assistant", "content": [{"type": "text", "text": text}]})

    def call(self, tool, given, output, error=False, details=None):
        use = {"type": "tool_use", "id": self.new_id(), "name": tool, "input": given}
        self.record("assistant", message={"role": "assistant", "content": [use]})
        result = {"type": "tool_result", "tool_use_id": use["id"], "content": output, "is_error": error}
        return self.say([result], toolUseResult=f"Error: {output}" if error else details)

    def run(self, command, exit=0, output=""):
        return self.call("Bash", {"command": command}, f"Exit code {exit}\n{output}" if exit else output, bool(exit))

    def create(self, path, content):
        return self.call("Write", {"file_path": self.absolute(path), "content": content}, "File created successfully")

    def edit(self, path, old, new, works=True):
        output = (
            "The file has been updated." if works else "<tool_use_error>String to replace not found</tool_use_error>"
        )
        given = {"file_path": self.absolute(path), "old_string": old, "new_string": new}
        return self.call("Edit", given, output, not works)

    def read(self, path, content):
        numbered = "\n".join(f"{number:6}\t{line}" for number, line in enumerate(content.split("\n"), 1))
        return self.call("Read", {"file_path": self.absolute(path)}, numbered)

    def refuse(self, command):
        return self.call("Bash", {"command": command}, "The user doesn't want to proceed with this tool use.", True)

    def load(self, skill, body):
        self.call("Skill", {"skill": skill}, f"Launching skill: {skill}")
        return self.say(f"Base directory for this skill: {self.absolute(f'skills/{skill}')}\n\n{body}", isMeta=True)


class Codex(Recorder):
    agent = "codex"

    def place(self):
        return f".codex/sessions/2025/06/02/rollout-{self.session}.jsonl"

    def begin(self):
        self.record("session_meta", id=self.session, cwd=self.folder, **{"source": "cli", **self.header})
        self.message(f"<environment_context>\n  <cwd>{self.folder}</cwd>\n</environment_context>")

    def record(self, kind, /, **payload):
        return self.append({"timestamp": self.now(), "type": kind, "payload": payload})

    def event(self, kind, /, **fields):
        return self.record("event_msg", type=kind, **fields)

    def message(self, text, role="user"):
        return self.record("response_item", type="message", role=role, content=[{"type": "input_text", "text": text}])

    def say(self, text, turn=None):
        self.event("task_started", turn_id=turn or self.new_id())
        return self.message(text).event("user_message", message=text)

    def reply(self, text):
        return self.message(text, "assistant")

    def call(self, tool, given, output, meanwhile=lambda call_id: None):
        call_id, kind = self.new_id(), "custom_tool_call" if isinstance(given, str) else "function_call"
        arguments = {"input": given} if isinstance(given, str) else {"arguments": json.dumps(given)}
        self.record("response_item", type=kind, name=tool, call_id=call_id, **arguments)
        meanwhile(call_id)
        return self.record("response_item", type=f"{kind}_output", call_id=call_id, output=output)

    def run(self, command, exit=0, output=""):
        answer = f"Chunk ID: 1a\nWall time: 0.1 seconds\nProcess exited with code {exit}\nOutput:\n{output}"
        return self.call("exec_command", {"cmd": command, "workdir": self.folder}, answer)

    def patch(self, body, works=True):
        output = "Exit code: 0\nOutput:\nSuccess." if works else "apply_patch verification failed: no such lines"
        return self.call("apply_patch", f"*** Begin Patch\n{body}*** End Patch", output)

    def create(self, path, content):
        return self.patch(f"*** Add File: {path}\n{_signed('+', content)}")

    def edit(self, path, old, new, works=True):
        return self.patch(f"*** Update File: {self.absolute(path)}\n@@\n{_signed('-', old)}{_signed('+', new)}", works)

    def read(self, path, content):
        return self.run(f"sed -n '1,9999p' {path}", output=content)

    def refuse(self, command):
        return self.call("exec_command", {"cmd": command}, "aborted by user after 2.0s")

    def load(self, skill, body):
        return self.read(f"skills/{skill}/SKILL.md", body)


class GeminiCli(Recorder):
    agent = "gemini-cli"

    def place(self):
        return f".gemini/tmp/some-folder/chats/session-{self.session}.jsonl"

    def begin(self):
        project = hashlib.sha256(self.folder.encode()).hexdigest()
        self.append({"sessionId": self.session, "projectHash": project, "startTime": self.now(), **self.header})
        context = f"<session_context>\n- **Workspace Directories:**\n  - {self.folder}\n</session_context>"
        self.append({"$set": {"messages": [{"id": "same-in-all", "type": "user", "content": [{"text": context}]}]}})

    def say(self, text):
        return self.append({"id": self.new_id(), "timestamp": self.now(), "type": "user", "content": [{"text": text}]})

    def reply(self, text):
        return self.append({"id": self.new_id(), "timestamp": self.now(), "type": "gemini", "content": text})

    def call(self, tool, given, output, status="success"):
        message = {"id": self.new_id(), "timestamp": self.now(), "type": "gemini", "content": ""}
        result = [{"functionResponse": {"name": tool, "response": {"output": output}}}]
        calls = [{"id": self.new_id(), "name": tool, "args": given, "result": result, "status": status}]
        self.append(message).append({**message, "toolCalls": calls}).append({**message, "toolCalls": calls})
        return self.append({"id": self.new_id(), "timestamp": self.now(), "type": "user", "content": result})

    def run(self, command, exit=0, output=""):
        code = f"\nExit Code: {exit}" if exit else ""
        answer = f"Output: {output or '(empty)'}{code}\nProcess Group PGID: 7"
        return self.call("run_shell_command", {"command": command}, answer)

    def create(self, path, content):
        given = {"file_path": self.absolute(path), "content": content}
        return self.call("write_file", given, "Successfully created and wrote to new file")

    def edit(self, path, old, new, works=True):
        given = {"file_path": path, "old_string": old, "new_string": new}
        return self.call("replace", given, "Done" if works else "Failed to edit", "success" if works else "error")

    def read(self, path, content):
        return self.call("read_file", {"file_path": path}, content)

    def refuse(self, command):
        return self.call("run_shell_command", {"command": command}, "[Operation Cancelled]", "cancelled")

    def load(self, skill, body):
        return self.call("activate_skill", {"name": skill}, body)


class CopilotCli(Recorder):
    agent = "copilot-cli"

    def place(self):
        return f".copilot/session-state/{self.session}/events.jsonl"

    def begin(self):
        self.envelope = {}
        self.event("session.start", sessionId=self.session, context={"cwd": self.folder, **self.header})

    def event(self, kind, /, **fields):
        about = {"id": self.new_id(), "timestamp": self.now(), "parentId": None, **self.envelope}
        return self.append({"type": kind, "data": fields, **about})

    def say(self, text, **fields):
        return self.event("user.message", content=text, transformedContent=f"<now>today</now>\n\n{text}", **fields)

    def reply(self, text):
        return self.event("assistant.message", content=text, toolRequests=[])

    def call(self, tool, given, output, error=None, meanwhile=lambda call_id: None, **fields):
        call_id = self.new_id()
        self.event("tool.execution_start", toolCallId=call_id, toolName=tool, arguments=given)
        meanwhile(call_id)
        result = {"error": {"message": output, "code": error}} if error else {"result": {"content": output}}
        return self.event("tool.execution_complete", toolCallId=call_id, success=not error, **result | fields)

    def run(self, command, exit=0, output=""):
        return self.call("bash", {"command": command}, f"{output}\n<shellId: 0 completed with exit code {exit}>")

    def create(self, path, content):
        return self.call("create", {"path": self.absolute(path), "file_text": content}, "Created file")

    def edit(self, path, old, new, works=True):
        given = {"path": self.absolute(path), "old_str": old, "new_str": new}
        return self.call("edit", given, "File updated" if works else "No match found", None if works else "failure")

    def read(self, path, content):
        numbered = "\n".join(f"{number}. {line}" for number, line in enumerate(content.split("\n"), 1))
        return self.call("view", {"path": self.absolute(path)}, numbered)

    def refuse(self, command):
        return self.call("bash", {"command": command}, "The user rejected this tool call.", "rejected")

    def load(self, skill, body):
        self.call("skill", {"skill": skill}, "Skill loaded")
        return self.event("skill.invoked", name=skill, path=self.absolute(f"skills/{skill}/SKILL.md"), content=body)


class OpenCode(Recorder):
    """`file` is the session's export. Unless one is named, the session is in the database under HOME too."""

    agent = "opencode"
    TABLES = """
        PRAGMA journal_mode = WAL;
        CREATE TABLE IF NOT EXISTS session (
            id PRIMARY KEY, parent_id, directory, permission, revert, time_created, time_updated);
        CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session_id, time_created, time_updated, data);
        CREATE TABLE IF NOT EXISTS part (id PRIMARY KEY, message_id, session_id, time_created, time_updated, data);
    """

    def place(self):
        return f"exports/{self.session}.json"

    def begin(self):
        self.about, self.messages = {"id": self.session, "directory": self.folder, **self.header}, []
        self.database = Path.home() / ".local/share/opencode/opencode.db"
        self.is_stored = self.file == Path.home() / self.place()
        self.save()

    def milliseconds(self):
        """No two sessions are prompted in the same one."""
        return int(self.time.timestamp() + self.count) * 1000 + zlib.crc32(self.session.encode()) % 1000

    def message(self, role, *parts, **fields):
        self.new_id()
        about = {"id": f"msg_{self.session}_{self.count:04}", "role": role, "time": {"created": self.milliseconds()}}
        self.messages.append({"info": about | fields, "parts": list(parts)})
        return self.save()

    def save(self):
        self.file.write_text(json.dumps({"info": self.about, "messages": self.messages}) + "\n")
        if self.is_stored:
            self.database.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.database)) as database, database:
                database.executescript(f"PRAGMA synchronous = OFF; {self.TABLES}")
                for table, row in self.rows():
                    database.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
        return self

    def rows(self):
        rules, revert = (json.dumps(self.about.get(key)) for key in ("permission", "revert"))
        started, parent = int(self.time.timestamp() * 1000), self.about.get("parentID")
        yield "session", (self.session, parent, self.folder, rules, revert, started, self.milliseconds())
        for message in self.messages:
            about = dict(message["info"])
            name, time = about.pop("id"), about["time"]["created"]
            yield "message", (name, self.session, time, time, json.dumps(about))
            for number, part in enumerate(message["parts"]):
                yield "part", (f"prt_{name}_{number}", name, self.session, time, time, json.dumps(part))

    def say(self, text, **fields):
        return self.message("user", {"type": "text", "text": text}, **fields)

    def reply(self, text, **fields):
        return self.message("assistant", {"type": "step-start"}, {"type": "text", "text": text}, **fields)

    def call(self, tool, given, output, error=False, **details):
        state = {"status": "error", "error": output} if error else {"status": "completed", "output": output}
        part = {"type": "tool", "tool": tool, "state": {"input": given, "metadata": details, **state}}
        return self.message("assistant", part, {"type": "step-finish"})

    def run(self, command, exit=0, output=""):
        return self.call("bash", {"command": command}, output or "(no output)", exit=exit)

    def create(self, path, content):
        return self.call("write", {"filePath": self.absolute(path), "content": content}, "Wrote file", exists=False)

    def edit(self, path, old, new, works=True):
        given = {"filePath": self.absolute(path), "oldString": old, "newString": new}
        return self.call("edit", given, "Edit applied" if works else "Could not find oldString", not works)

    def read(self, path, content):
        lines = [f"{number}: {line}" for number, line in enumerate(content.splitlines(), 1)]
        listing = "\n".join(["<content>", *lines, "", f"(End of file - total {len(lines)} lines)", "</content>"])
        return self.call("read", {"filePath": self.absolute(path)}, listing)

    def refuse(self, command):
        return self.call("bash", {"command": command}, "The user rejected permission to use this tool call.", True)

    def load(self, skill, body):
        return self.call("skill", {"name": skill}, body, dir=self.absolute(f"skills/{skill}"))


class Cursor(Recorder):
    """It drops every result that it is given."""

    agent = "cursor"

    def place(self):
        project = re.sub(r"[^a-zA-Z0-9]+", "-", self.folder).strip("-")
        return f".cursor/projects/{project}/agent-transcripts/{self.session}/{self.session}.jsonl"

    def message(self, role, block):
        return self.append({"role": role, "message": {"content": [block]}})

    def say(self, text, clock=None):
        clock = clock or f"{self.time:%A, %b %d, %Y, %I:%M %p} (UTC)"
        wrapped = f"<timestamp>{clock}</timestamp>\n<user_query>\n{text}\n</user_query>"
        return self.message("user", {"type": "text", "text": wrapped})

    def reply(self, text):
        return self.message("assistant", {"type": "text", "text": text})

    def call(self, tool, given):
        return self.message("assistant", {"type": "tool_use", "name": tool, "input": given})

    def run(self, command, exit=0, output=""):
        return self.call("Shell", {"command": command})

    def create(self, path, content):
        return self.call("Write", {"path": self.absolute(path), "contents": content})

    def edit(self, path, old, new, works=True):
        return self.call("StrReplace", {"path": self.absolute(path), "old_string": old, "new_string": new})

    def read(self, path, content):
        return self.call("Read", {"path": self.absolute(path)})

    def refuse(self, command):
        return self.run(command).append({"type": "turn_ended", "status": "aborted"})

    def load(self, skill, body):
        return self.read(f"skills/{skill}/SKILL.md", body)


RECORDERS = (ClaudeCode, Codex, GeminiCli)
WITH_RESULTS = (*RECORDERS, CopilotCli, OpenCode)
EVERY_AGENT = (*WITH_RESULTS, Cursor)


def _signed(sign, text):
    return "".join(f"{sign}{line}\n" for line in text.removesuffix("\n").split("\n"))
