"""Where Entire keeps checkpoints, and what each of their files is."""

import re
from typing import NamedTuple

BRANCH = "entire/checkpoints/v1"
REFS = "refs/entire/checkpoints/"
ID = r"[0-9a-f]{12}|[0-9A-Z]{26}"
OWN_REF = re.compile(rf"{REFS}\w\w/({ID})")
SHARDED = re.compile(r"(\w\w)/(\w+)/(.+)")
# Before sessions were numbered, a checkpoint had one, at its top.
FILE = re.compile(
    r"(?:(?P<folder>\d{1,6})/)?"
    r"(?:(?P<metadata>metadata\.json)|(?:full\.(?:jsonl|log)|tasks/[^/]+/(?P<sub_agent>agent-[\w-]{1,100})\.jsonl)"
    r"(?:\.(?P<chunk>\d{3,6}))?)",
    re.ASCII,
)
DATED = re.compile(r"^\d{4}-\d\d-\d\d-(?=.)")


class Place(NamedTuple):
    """The folder of one session, in one checkpoint."""

    checkpoint: str
    folder: str


class File(NamedTuple):
    place: Place
    chunk: int | None
    """Which part of a transcript it is, or None for the metadata."""
    sub_agent: str = ""


def is_checkpoint_ref(ref: str) -> bool:
    """As the remote names it."""
    return ref == f"refs/heads/{BRANCH}" or ref.startswith(REFS)


def file_at(ref: str, path: str) -> File | None:
    """The branch holds every checkpoint, in `ID[:2]/ID[2:]/`. A newer checkpoint is the whole tree of its own ref."""
    if own := OWN_REF.fullmatch(ref):
        checkpoint = own[1]
    elif (sharded := SHARDED.fullmatch(path)) and re.fullmatch(ID, sharded[1] + sharded[2]):
        checkpoint, path = sharded[1] + sharded[2], sharded[3]
    else:
        return None
    if not (found := FILE.fullmatch(path)):
        return None
    chunk = None if found["metadata"] else int(found["chunk"] or 0)
    return File(Place(checkpoint, found["folder"] or ""), chunk, found["sub_agent"] or "")


def agents_own_id(session: str) -> str:
    """Entire used to put the day in front, so one session could have two names."""
    return DATED.sub("", session)
