"""What `consolidate` has already done to each pattern, so that running it again changes nothing."""

from wellworn.model.base import LONG_AGO, Model, Time
from wellworn.store import marks
from wellworn.store.damage import read_mark
from wellworn.store.database import Store

MARK = "upkeep of "


class Note(Model):
    content: str = ""
    """The hash of the claims whose confidence has decayed. A revision starts afresh."""
    kept: float = 1.0
    """The share of its confidence that decay has left."""
    failures: tuple[str, ...] = ()
    """Hashes of the failed sessions for which it has been proved again."""
    paused_revision: str | None = None
    """The text that `consolidate` paused. None if it is not paused, or a person paused it."""
    resumed_at: Time = LONG_AGO
    """Outcomes before this were weighed by whoever resumed it."""


def get(store: Store, pattern_id: str) -> Note:
    return read_mark(store, MARK + pattern_id, Note.model_validate_json) or Note()


def change(store: Store, pattern_id: str, **fields: object) -> None:
    with store.write():
        note = get(store, pattern_id)
        if (changed := note.but(**fields)) != note:
            marks.put(store, MARK + pattern_id, changed.model_dump_json(exclude_defaults=True))
