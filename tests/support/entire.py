"""Saves sessions in a repository as the Entire tool does."""

import json
import os
import subprocess
from datetime import timedelta

from tests.support.transcripts import START, ClaudeCode

BRANCH = "refs/heads/entire/checkpoints/v1"
THEIR_FOLDER = "/Users/somebody/code/project"


class Entire:
    def __init__(self, repository, scratch):
        self.repository, self.scratch, self.count = repository, scratch / "entire", 0
        self.scratch.mkdir(exist_ok=True)

    def git(self, *args, stdin=b"", **env):
        argv = ["git", "-C", str(self.repository), *args]
        return subprocess.run(argv, input=stdin, env=os.environ | env, stdout=subprocess.PIPE).stdout.decode().strip()

    def session(self, name, recorder=ClaudeCode, day=0, **header):
        """One on somebody else's machine."""
        time = START + timedelta(days=day)
        return recorder(THEIR_FOLDER, name, file=self.scratch / f"{name}.jsonl", time=time, **header)

    def save_a_lesson(self):
        """Unrelated work by three people, who all get past one error in the same way."""
        tasks = ("Count the rows", "Plot sales", "Resize each logo", "Seed a database", "Mail invoices", "Sort names")
        for day, task in enumerate(tasks):
            script = f"{task.split()[0].lower()}.py"
            session = self.session(f"lesson-{day}", day=day * 3).say(task)
            session.run(f"python {script}", 127, "zsh: command not found: python").run(f"python3 {script}")
            self.save(session, by=f"dev-{day % 3}")

    def save(self, session, *, own_ref=False, folder="0/", by="dev-1", email=None, **metadata):
        """`session` is a recorder, a transcript's bytes, or several files by name. Returns the checkpoint's id."""
        if hasattr(session, "file"):
            metadata = {"session_id": session.session, "created_at": session.now(), **metadata}
            session.new_id()
            session = session.file.read_bytes()
        self.count += 1
        checkpoint = f"01K{self.count:023}" if own_ref else f"a{self.count:011}"
        files = session if isinstance(session, dict) else {"full.jsonl": session}
        files = {folder + name: content for name, content in files.items()}
        files = {"metadata.json": b"{}", **files, f"{folder}metadata.json": json.dumps(metadata).encode()}
        ref = f"refs/entire/checkpoints/{checkpoint[-2:]}/{checkpoint}" if own_ref else BRANCH
        top = "" if own_ref else f"{checkpoint[:2]}/{checkpoint[2:]}/"
        self.commit({top + name: data for name, data in files.items()}, f"Checkpoint: {checkpoint}", ref, by, email)
        return checkpoint

    def commit(self, files, message, ref=BRANCH, by="dev-1", email=None):
        """Bytes by path. None deletes a file or a folder."""
        parent = self.git("rev-parse", "--verify", "--quiet", ref)
        person = f"{by} <{email or f'{by}@example.com'}> {int(START.timestamp()) + self.count} +0000"
        stream = f"commit {ref}\ncommitter {person}\ndata {len(message)}\n{message}\n".encode()
        stream += f"from {parent}\n".encode() if parent else b""
        for path, data in files.items():
            added = f"M 100644 inline {path}\ndata {len(data or b'')}\n".encode()
            stream += f"D {path}\n".encode() if data is None else added + data + b"\n"
        self.git("fast-import", "--quiet", stdin=stream)
