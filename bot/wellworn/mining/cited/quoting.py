"""The commands in a header, and what any command must pass to be published."""

import re
from collections.abc import Iterator
from functools import lru_cache

from wellworn.cases.shell.programs import DISPATCHERS, INTERPRETER
from wellworn.mining.cited.calls import RUNNERS
from wellworn.mining.cited.files import name_of
from wellworn.mining.cited.header import Header
from wellworn.safety.loaders import unfit_for_a_skill
from wellworn.safety.risk import risk_of_action

MAX_COMMAND, MAX_IN_A_HEADER = 200, 12
# No expansion, no placeholder, no second command but after `cd`, and nothing that could end a code span.
PLAIN_COMMAND = re.compile(
    r"(?:cd \w[\w./@-]* && |cd \.\w[\w./-]* && )?[\w./][\w ./:=,@+*'\"-]*(?: > \w[\w./-]*)?", re.ASCII
)
PLAIN_NAME = re.compile(r"[\w.][\w./:@+-]*", re.ASCII)
DESTROYS = re.compile(r"(?:^| )(?:sudo|rm|dd|kill|chmod|chown|push|publish|deploy|destroy|reset|eval|-c|--eval)(?: |$)")
QUOTED = re.compile(r"""`+([^`]+)`|"([^"]+)"|(?<!\w)'([^']+)'""")
CUE = re.compile(r"(?i)\b(?:(?:re-?)?run(?:ning)?|execut(?:e|ing)|command|regenerate|with|by|via|using|use)\b:?[ \t]*")
ASKS_TO_RUN = re.compile(r"(?i)\b(?:run|running|command|execute)\b(?: \w+){0,3}\W*$")
END_OF_COMMAND = re.compile(
    r"[.,;!)]+(?: |$)| (?:to|in|from|and|or|instead|after|when|if|at|for|on|which|--?) | \(|(?i: do not )"
)


def commands_in(header: Header) -> list[tuple[int, str]]:
    """Each with its line. What is not known to be a program counts only after a word such as "run"."""
    found: dict[str, int] = {}
    before = ""
    for number, line in header.lines:
        for text, is_asked in _spans(line, before):
            words = text.removeprefix("$ ").split()
            if words and (is_asked or _is_launcher(words[0])):
                found.setdefault(" ".join(words), number)
        before = line
    return [(number, command) for command, number in found.items()][:MAX_IN_A_HEADER]


def _spans(line: str, before: str) -> Iterator[tuple[str, bool]]:
    for quoted in QUOTED.finditer(line):
        yield quoted[1] or quoted[2] or quoted[3], bool(ASKS_TO_RUN.search(line[: quoted.start()] or before))
    if line.startswith("$ ") or (before.endswith(":") and not QUOTED.match(line)):
        yield (
            line,
            bool(ASKS_TO_RUN.search(before)) and line.lstrip("$ ")[:1].islower() and not END_OF_COMMAND.search(line),
        )
    for cue in CUE.finditer(QUOTED.sub(lambda quoted: " " * len(quoted[0]), line)):
        rest = line[cue.start() :].split(None, 1)[1:]
        yield END_OF_COMMAND.split("".join(rest), maxsplit=1)[0], False


def _is_launcher(word: str) -> bool:
    return (
        word in DISPATCHERS
        or name_of(word) in RUNNERS
        or word == "cd"
        or "/" in word
        or bool(INTERPRETER.fullmatch(word))
    )


@lru_cache(maxsize=256)
def is_publishable(command: str) -> bool:
    if len(command) > MAX_COMMAND or not PLAIN_COMMAND.fullmatch(command) or DESTROYS.search(command):
        return False
    return not unfit_for_a_skill(f"`{command}`") and risk_of_action(command) is None


@lru_cache(maxsize=256)
def is_citable(path: str) -> bool:
    return "`" not in path and "\n" not in path and not unfit_for_a_skill(f"`{path}`")
