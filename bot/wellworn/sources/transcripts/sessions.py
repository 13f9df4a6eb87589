"""A transcript's activity as cases. One file can hold several sessions, and copies of other files' turns."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from wellworn.cases.reward import signal, with_signals
from wellworn.model.case import Case
from wellworn.model.hashes import digest
from wellworn.model.proposal import BRANCH_PREFIX, names_a_proposal
from wellworn.sources.transcripts.activity import Activity, Prompt, Session, Unknown
from wellworn.sources.transcripts.checkout import Checkout
from wellworn.sources.transcripts.conversation import OPEN_TO_NEWS, Conversation
from wellworn.sources.transcripts.layout import Paths

MOST_INTERLEAVED = 4
MAX_ID_CHARACTERS = 200


@dataclass(frozen=True)
class Surroundings:
    """What a transcript does not say of itself."""

    checkout: Checkout
    actor: str
    owners: dict[str, str]
    """For each prompt read so far, the session in which it was first seen. Reading adds to it."""
    branch_prefix: str = BRANCH_PREFIX
    """Work on a proposal's branch is about wellworn's own text, and is no case."""
    keeps_talk: bool = False
    """Whether a session with no tool call is a case too. A team that saved it expects to find it listed."""


class Transcript:
    def __init__(self, agent: str, surroundings: Surroundings) -> None:
        self.agent = agent
        self.surroundings = surroundings
        self.prompts = 0
        self.unknown: Counter[str] = Counter()
        self.conversations: dict[str, Conversation] = {}

    def cases(self, activities: Iterable[Activity]) -> Iterator[Case]:
        conversation = None
        for activity in activities:
            if isinstance(activity, Unknown):
                self.unknown[activity.kind[:40] if len(self.unknown) < 20 else "others"] += 1
            elif isinstance(activity, Session):
                conversation = self._conversation(activity)
                if len(self.conversations) > MOST_INTERLEAVED:
                    # Sub-agents come and go, while the session that they work for goes on.
                    others = [name for name, other in self.conversations.items() if other is not conversation]
                    oldest = min(others, key=lambda name: not self.conversations[name].session.sub_agent)
                    yield from self._finished(self.conversations.pop(oldest), keep=0)
            elif conversation:
                conversation.hear(self._placed(activity, conversation) if isinstance(activity, Prompt) else activity)
                yield from self._finished(conversation, keep=OPEN_TO_NEWS)
        for conversation in self.conversations.values():
            if self.surroundings.keeps_talk and (talk := conversation.only_talk()):
                yield with_signals(talk.case(self.agent), [signal("no work")]).but(actor=self.surroundings.actor)
            yield from self._finished(conversation, keep=0)

    def _conversation(self, session: Session) -> Conversation:
        session = replace(session, id=_storable(session.id), parent=session.parent and _storable(session.parent))
        if session.continues and session.parent in self.conversations:
            self.conversations[session.id] = self.conversations.pop(session.parent)
            self.conversations[session.id].session = session
        if session.id not in self.conversations:
            checkout = self.surroundings.checkout
            paths = Paths(checkout.layout, session.folder or checkout.located(session) or "", session.folder_hash)
            self.conversations[session.id] = Conversation(session, paths)
        return self.conversations[session.id]

    def _placed(self, prompt: Prompt, conversation: Conversation) -> Prompt:
        """A prompt that another session had first shows that the two are one, whatever else the files say."""
        self.prompts += 1
        session = conversation.session
        if not conversation.tasks:
            conversation.instruct(self.surroundings.checkout.instructions(prompt.time))
        key = digest(self.agent, prompt.id or f"{session.id} {self.prompts}", prompt.text, length=16)
        owner = session.id if prompt.copied else self.surroundings.owners.setdefault(key, session.id)
        if not session.parent and owner != session.id:
            conversation.session = replace(session, parent=owner)
        elif not session.parent and session.scripted:
            # Nothing records which script started it, so a day's scripted runs count as one.
            day = f" on {prompt.time:%Y-%m-%d}" if prompt.time else ""
            conversation.session = replace(session, parent=f"scripted runs of {self.agent}{day}")
        return replace(prompt, id=key, copied=prompt.copied or owner != session.id)

    def _finished(self, conversation: Conversation, *, keep: int) -> Iterator[Case]:
        for task in conversation.finished(keep=keep):
            branch = task.delivery.branch
            if not (branch.startswith((BRANCH_PREFIX, self.surroundings.branch_prefix)) and names_a_proposal(branch)):
                yield task.case(self.agent).but(actor=self.surroundings.actor)


def _storable(name: str) -> str:
    return name if name.isprintable() and len(name) <= MAX_ID_CHARACTERS else digest(name)
