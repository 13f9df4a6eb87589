"""Reads a taught procedure's steps, each written as `verb: what`."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from wellworn.errors import InputError
from wellworn.mining.claims import risk_of, written_step
from wellworn.mining.claims.command import is_check
from wellworn.model.claim import Step

FORMS = (
    "create: PATH | edit: PATH | delete: PATH | write: PATH: LINE | run: COMMAND | on: ERROR => COMMAND | note: TEXT"
)


def taught_steps(written: Sequence[str]) -> tuple[Step, ...]:
    steps: dict[str, Step] = {}
    for number, text in enumerate(written, 1):
        verb, _, rest = text.partition(":")
        try:
            if not (read := READERS.get(verb.strip().lower())) or not rest.strip():
                raise InputError(f"write it in one of these forms: {FORMS}")
            step = read(_bare(rest))
        except InputError as error:
            raise InputError(f"Step {number}: {error}.") from None
        steps.setdefault(step.digest, step.but(risk=risk_of(step)))
    return tuple(steps.values())


def _bare(text: str) -> str:
    text = text.strip()
    return text[1:-1] if re.fullmatch(r"`[^`]+`", text) else text


def _inside(path: str) -> str:
    path = path.replace("\\", "/").removeprefix("./")
    if not path or re.match(r"[/~]|[A-Za-z]:", path) or {"..", ".git"} & set(path.lower().split("/")):
        raise InputError("give a path inside the repository, from its top")
    return path


def _file(action: str, text: str) -> Step:
    return written_step(kind="file", action=action, path=_inside(text))


def _line(text: str) -> Step:
    path, _, line = map(_bare, text.partition(":"))
    if not line:
        raise InputError("write it as write: PATH: LINE")
    return written_step(kind="line", action="add", path=_inside(path), text=line)


def _recovery(text: str) -> Step:
    trigger, _, fix = map(_bare, text.rpartition("=>"))
    if not trigger or not fix:
        raise InputError("write it as on: ERROR => COMMAND")
    return written_step(kind="recovery", trigger=trigger, text=fix)


READERS: dict[str, Callable[[str], Step]] = {
    "create": partial(_file, "add"),
    "add": partial(_file, "add"),
    "edit": partial(_file, "modify"),
    "modify": partial(_file, "modify"),
    "delete": partial(_file, "delete"),
    "write": _line,
    "run": lambda text: written_step(kind="command", text=text, verifies=is_check(text)),
    "on": _recovery,
    "note": lambda text: written_step(kind="correction", text=text).but(text=text.removesuffix(".") or text),
}
