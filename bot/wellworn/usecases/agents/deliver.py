"""What every way of giving a pattern to an agent shares: its standing, and the record that it was given."""

import uuid
from collections.abc import Sequence

from wellworn.errors import InputError
from wellworn.model.case import Case
from wellworn.model.delivery import Delivery
from wellworn.model.pattern import Pattern
from wellworn.recall.query import Asker
from wellworn.recall.recalled import Recalled
from wellworn.recall.trust import standing
from wellworn.safety.redact import pseudonym, redact, redact_case
from wellworn.store import deliveries, patterns
from wellworn.text.markdown import one_line
from wellworn.text.tokens import count_tokens
from wellworn.usecases.agents.borrow import Sourced, borrowed
from wellworn.usecases.workspace import Workspace

KEPT_CHARACTERS = 300
# Redaction sees more than is kept, so that the cut leaves no half of a secret.
READ_CHARACTERS = 2000


def with_standing(workspace: Workspace, found: Sequence[Sourced]) -> list[Recalled]:
    outcomes = deliveries.outcomes_of(workspace.store, [pattern.id for pattern, _ in found])
    least = workspace.settings.upkeep.min_confidence
    return [
        Recalled.model_validate(
            vars(pattern) | vars(standing(pattern, outcomes[pattern.id], least, ours=not source)) | {"source": source}
        )
        for pattern, source in found
    ]


def find_anywhere(workspace: Workspace, pattern_id: str) -> Sourced:
    """The pattern with this id: this repository's, else one that recall may have borrowed."""
    try:
        return Sourced(patterns.get(workspace.store, pattern_id), None)
    except InputError:
        for found in borrowed(workspace, team=True):
            if found.pattern.id == pattern_id.strip().lower():
                return found
        raise


def deliveries_of(
    workspace: Workspace, asker: Asker, task: str, given: Sequence[tuple[Pattern, str]]
) -> list[Delivery]:
    """A delivery for each pattern and the text that it came in, or one miss."""
    miss = Delivery(
        request=uuid.uuid4().hex,
        session=asker.session and stored_session(asker.session),
        agent=asker.agent and redact(asker.agent),
        actor=pseudonym(workspace.actor),
        task=storable(task),
        time=workspace.clock(),
    )
    hits = [miss.but(pattern=one.id, revision=one.text_hash, tokens=count_tokens(text)) for one, text in given]
    return hits or [miss]


def storable(text: str) -> str:
    return redact(one_line(text[:READ_CHARACTERS]))[:KEPT_CHARACTERS]


def stored_session(session: str) -> str:
    """The name as that session's cases will have it, so that the two can be joined."""
    return redact_case(Case(id="", task="", success=True, reward=1, session=session.strip())).session or ""
