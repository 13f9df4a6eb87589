"""A shell script as the programs that it starts, each with the folder that it starts in."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wellworn.cases.shell.programs import only_looks
from wellworn.cases.shell.syntax import parse, value_of
from wellworn.mining.cited.files import MAX_LINE, join
from wellworn.mining.cited.writes.write import ANCHOR

ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
EXPANSION = re.compile(r"\$\{?(\w+)(?:[^\w{}][^{}]*\}|\})?")
SUBSTITUTION = re.compile(r"\$\(.*\)|`.*`", re.DOTALL)
FINDS_ITS_FOLDER = re.compile(r"dirname|show-toplevel|\bpwd\b")
KEYWORDS = frozenset("if then else do { ! time env exec export local readonly cross-env".split())
ONLY_CHECKS = re.compile(r"--?(?:check|verify|validate|dry-?run|diff|watch|noEmit|list-different)(?:-\w+)?(?:=true)?")
OTHER_JOBS = frozenset("install uninstall lint vet check verify fmt format breaking clean serve dev watch".split())


class Run(NamedTuple):
    words: tuple[str, ...]
    """Without quotes, and with `*` for what cannot be known."""
    folder: str
    into: tuple[str, ...] = ()
    """Where its output is sent, with `>`."""

    @property
    def may_write(self) -> bool:
        """Whether the program itself may, whatever becomes of its output."""
        has_other_job = OTHER_JOBS.intersection(self.words[1:3]) or any(map(ONLY_CHECKS.fullmatch, self.words))
        return not (has_other_job or self.words[0] in ("rm", "mkdir", "chmod") or only_looks(self.words))


def runs_in(script: str, folder: str) -> Iterator[Run]:
    variables: dict[str, str] = {}
    for stage in (stage for pipeline in parse(script) for stage in pipeline.stages):
        words = [_value(word, variables) for word in stage.words]
        start = next((at for at, word in enumerate(words) if word not in KEYWORDS and not ASSIGNMENT.match(word)), None)
        if start is None:
            variables |= {found[1]: found[2] for word in words if (found := ASSIGNMENT.match(word))}
        elif words[start] in ("cd", "pushd"):
            folder = join(folder, words[-1]) if words[-1] not in ("./..", "./../..") else folder
        elif words[start]:
            into = tuple(_value(target, variables) for how, target in stage.redirects if how in (">", "1>", ">|"))
            # `$PROTOC` is protoc, wherever it is set.
            if words[start] == "*" and (variable := EXPANSION.fullmatch(stage.words[start].strip('"'))):
                words[start] = variable[1].lower().replace("_", "-")
            yield Run(tuple(filter(None, words[start:])), folder, into)


def _value(word: str, variables: dict[str, str]) -> str:
    word = word[:MAX_LINE]
    if (literal := value_of(word)) is not None:
        return literal
    word = SUBSTITUTION.sub(lambda found: "." if FINDS_ITS_FOLDER.search(found[0]) else "*", word)
    word = EXPANSION.sub(lambda found: "." if ANCHOR.fullmatch(found[1]) else variables.get(found[1], "*"), word)
    return re.sub("[\"']", "", word)[:MAX_LINE]
