"""Messages typed while Claude Code works. Many versions record one that joins the running turn only in the queue."""

from collections import deque

from wellworn.sources.lines import Record
from wellworn.sources.transcripts.values import parts_of

MOST_WAITING = 200


class Queue:
    def __init__(self) -> None:
        self.waiting: deque[str] = deque(maxlen=MOST_WAITING)
        self.told: deque[str] = deque(maxlen=MOST_WAITING)
        """Those that one of their two possible records has told of."""

    def taken(self, entry: Record) -> str:
        """The message that this `queue-operation` gave to the running turn, if any."""
        operation, said = entry.get("operation"), "\n".join(parts_of(entry.get("content"))).strip()
        if operation == "enqueue":
            self.waiting.append(said)
        elif operation == "popAll":
            self.waiting.clear()  # The person took them back to edit them.
        elif operation in ("dequeue", "remove") and self.waiting:
            said = said if said and said in self.waiting else self.waiting[0]
            self.waiting.remove(said)
            # One that is dequeued starts a turn, and is recorded as any other prompt.
            return said if operation == "remove" and self.is_news(said) else ""
        return ""

    def is_news(self, said: str) -> bool:
        if said in self.told:
            self.told.remove(said)
            return False
        self.told.append(said)
        return True
