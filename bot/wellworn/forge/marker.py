"""The comments in a pull request's body from which a proposal can be rebuilt with no store.

Closed pull requests outlive any release. Fields may be added to version 1; none may change its meaning.
"""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationError

from wellworn.forge.answers import Pull
from wellworn.model.base import Model
from wellworn.model.hashes import digest
from wellworn.model.proposal import BRANCH_PREFIX, Kind, Subject, names_a_proposal

GENERATED_BY = "<!-- generated-by: memory-pattern-detector v1 -->"
DATA = re.compile(r"^<!-- wellworn-proposal v\d+ (\{.*\}) -->[ \r]*$", re.MULTILINE)
WITHDRAWN = re.compile(r"^<!-- wellworn-withdrawn v1 (\d{1,6}) -->", re.MULTILINE)
BASE = re.compile(r"\n\n<!-- wellworn-base v1 (\w+) -->")


def _with_plain_ids(subjects: tuple[Subject, ...]) -> tuple[Subject, ...]:
    if not all(re.fullmatch(r"[a-z0-9_-]{4,64}", subject.id) for subject in subjects):
        raise ValueError("not a pattern's id")
    return subjects


class Marker(Model):
    kind: Kind
    source: int | None = None
    """The id of the repository that the evidence is from. Several may share a skill repository."""
    subjects: Annotated[tuple[Subject, ...], Field(min_length=1), AfterValidator(_with_plain_ids)]


class _Written(Marker):
    deleting_rejects: bool = False
    """The first release's markers lack this. Their pull requests keep the outcomes that it gave them."""


def write_marker(marker: Marker) -> str:
    data = _Written(**vars(marker), deleting_rejects=True).model_dump_json(exclude_defaults=True)
    # Escaped, a path or a title cannot end the comment.
    data = data.replace("<", r"\u003c").replace(">", r"\u003e").replace("--", r"-\u002d")
    return f"{GENERATED_BY}\n<!-- wellworn-proposal v1 {data} -->"


def read_marker(body: str | None) -> Marker | None:
    written = _read(body)
    return Marker(kind=written.kind, source=written.source, subjects=written.subjects) if written else None


def deleting_rejects(body: str | None) -> bool:
    """Whether a person who deletes the branch rejects the proposal."""
    written = _read(body)
    return written is None or written.deleting_rejects


def is_marked(pull: Pull) -> bool:
    """Whether it looks like a proposal, under whatever branch prefix was set then. Anyone can make one that does."""
    branch = pull.head.ref
    return branch.startswith(BRANCH_PREFIX) or (names_a_proposal(branch) and _read(pull.body) is not None)


def _read(body: str | None) -> _Written | None:
    """The last one, since wellworn writes its own after any text that it quotes."""
    found = DATA.findall(body or "")
    try:
        return _Written.model_validate_json(found[-1]) if found else None
    except ValidationError:
        return None


def as_withdrawn(body: str | None, why: str, closing: int) -> str:
    """`closing` counts this one, so that a person who reopens and closes it is not taken for wellworn."""
    note = f"> [!NOTE]\n> wellworn closed this, which rejects nothing: {why}."
    return f"<!-- wellworn-withdrawn v1 {closing} -->\n{note}\n\n{body or ''}"


def withdrawn_at(body: str | None) -> int | None:
    """Which closing of the pull request was wellworn's own."""
    found = WITHDRAWN.match(body or "")
    return int(found[1]) if found else None


def with_base(body: str | None, base: str) -> str:
    """Notes that wellworn moved the pull request to this branch. With a person's token, GitHub's events cannot tell."""
    return f"{BASE.sub('', body or '')}\n\n<!-- wellworn-base v1 {digest(base)} -->"


def was_moved_to(body: str | None, base: str) -> bool:
    return digest(base) in BASE.findall(body or "")
