"""Reads a taught procedure's steps, each written as `verb: what`."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from wellworn.errors import InputError
from wellworn.mining.written_claims import (
    command_claim,
    correction_claim,
    file_claim,
    is_check,
    line_claim,
    recovery_claim,
)
from wellworn.model.claim import Claim, Step
from wellworn.safety.risk import risk_of

FORMS = (
    "create: PATH | edit: PATH | delete: PATH | write: PATH: LINE | run: COMMAND | on: ERROR => COMMAND | note: TEXT"
)


def steps_of(written: Sequence[str]) -> tuple[Step, ...]:
    steps: dict[str, Step] = {}
    for number, text in enumerate(written, 1):
        verb, _, rest = text.partition(":")
        try:
            if not (read := READERS.get(verb.strip().lower())) or not rest.strip():
                raise InputError(f"write it in one of these forms: {FORMS}")
            claim = read(_bare(rest))
        except InputError as error:
            raise InputError(f"Step {number}: {error}.") from None
        step = Step(**dict(claim), witnesses=0, of=0, verifies=is_check(claim), risk=risk_of(claim))
        steps.setdefault(claim.digest, step)
    return tuple(steps.values())


def _bare(text: str) -> str:
    text = text.strip()
    return text[1:-1] if re.fullmatch(r"`[^`]+`", text) else text


def _line(text: str) -> Claim:
    path, _, line = map(_bare, text.partition(":"))
    if not line:
        raise InputError("write it as write: PATH: LINE")
    return line_claim("add", path, line)


def _recovery(text: str) -> Claim:
    trigger, _, fix = map(_bare, text.rpartition("=>"))
    if not trigger or not fix:
        raise InputError("write it as on: ERROR => COMMAND")
    return recovery_claim(trigger, fix)


READERS: dict[str, Callable[[str], Claim]] = {
    "create": partial(file_claim, "add"),
    "add": partial(file_claim, "add"),
    "edit": partial(file_claim, "modify"),
    "modify": partial(file_claim, "modify"),
    "delete": partial(file_claim, "delete"),
    "write": _line,
    "run": command_claim,
    "on": _recovery,
    "note": correction_claim,
}
