"""One call of a hook, as a process. Whatever goes wrong, it says nothing and ends well, and soon."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from wellworn.sources.hooks.events import read_event, reply
from wellworn.sources.hooks.notes import checkout_at
from wellworn.usecases.hooks.answer import answer

MOST_BYTES = 32 * 2**20
MOST_SECONDS = 5
"""Well before the client's own limit, at which it would show an error."""


def run_hook(git_folder: Path | None = None, log: Path | None = None) -> bool:
    """Whether it said anything. With no git folder, it is for the repository in which the agent was started."""
    with suppress(Exception, SystemExit):
        if hasattr(signal, "alarm"):
            signal.signal(signal.SIGALRM, lambda *_: sys.exit())
            signal.alarm(MOST_SECONDS)
        try:
            event = read_event(_sent())
            words = event and answer(event, git_folder or _started_in(event.folder), log)
        finally:
            if hasattr(signal, "alarm"):
                signal.alarm(0)
        if event and words:
            os.write(sys.stdout.fileno(), f"{reply(event, words)}\n".encode())
            return True
    return False


def _sent() -> bytes:
    sent = sys.stdin.buffer.read(MOST_BYTES)
    while sys.stdin.buffer.read(2**20):  # To its end, or the client would meet a closed pipe.
        sent = b""
    return sent


def _started_in(folder: str) -> Path:
    if found := checkout_at(os.environ.get("CLAUDE_PROJECT_DIR") or folder):
        return found[1]
    raise FileNotFoundError
