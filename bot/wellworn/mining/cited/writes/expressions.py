"""The path that an expression stands for, in any of the usual scripting languages, as far as its text shows."""

import re
from bisect import bisect_left
from collections import defaultdict

from wellworn.mining.cited.writes.write import ANCHOR

MAX_EXPRESSION, MAX_DEPTH, MAX_PIECES = 300, 4, 12
ASSIGNMENT = re.compile(
    r"^[ \t]{0,40}+(?:(?:export|const|let|var|val|def|my|final|static) ){0,2}[$@]?(\w++)(?:: ?[\w&.\[\]]{1,30})?"
    r"[ \t]{0,40}:?=(?![=>~])",
    re.MULTILINE,
)
STRING = r""""[^"\n]*"|'[^'\n]*'|`[^`\n]*`"""
BRACKET = re.compile(rf"{STRING}|[][(){{}},;\n#]|//")
PIECE = re.compile(
    rf"[fr]?(?P<string>{STRING})|(?<![\w.])(?P<name>[A-Za-z_]\w*(?:(?:\.|::)\w+)*)(?P<call>!?\()?|\+| \. "
)
INTERPOLATION = re.compile(r"[$#]?\{([^{}]*)\}|%[sdv]|\$(\w+)")
PATH_FUNCTION = re.compile(
    r"(?i)(?:.*[.:])?(?:join|joinpath|path|pathname|resolve|url|fileurltopath|dirname|abspath|realpath|normpath|str"
    r"|expand_path|file|new|from|absolute|sprintf|format|dir)"
)
MODULES = frozenset("os path pathlib Path PathBuf Pathname filepath File fmt url layout project".split())
NOT_VALUES = frozenset(("new", "await"))


def argument_at(text: str, start: int) -> str:
    """Up to the comma, bracket or line end that closes it."""
    text, depth = text[start : start + MAX_EXPRESSION].lstrip(), 0
    for found in BRACKET.finditer(text):
        if found[0] in ("(", "[", "{"):
            depth += 1
        elif found[0] in (")", "]", "}") and depth:
            depth -= 1
        elif not depth and found[0][0] not in "\"'`":
            return text[: found.start()]
    return text


class Expressions:
    def __init__(self, text: str) -> None:
        self._text = text
        self._assigned: dict[str, list[int]] = defaultdict(list)
        self._known: dict[int, str] = {}
        for found in ASSIGNMENT.finditer(text):
            self._assigned[found[1]].append(found.end())

    def path_of(self, expression: str, position: int, depth: int = 0) -> str:
        """`*` is a part that cannot be known, and a leading `.` the script's folder or one above it."""
        path, glue = "", ""
        for found in list(PIECE.finditer(expression))[:MAX_PIECES]:
            if found[0] in ("+", " . "):
                glue = ""
            elif (piece := self._piece(found, position, depth)) and not (piece == "." and path):
                path, glue = path + glue + piece, "/"
        return re.sub(r"\*+", "*", path.replace("//", "/"))[:MAX_EXPRESSION]

    def _piece(self, found: re.Match[str], position: int, depth: int) -> str:
        if found["string"]:
            return INTERPOLATION.sub(
                lambda inner: self._variable(inner[1] or inner[2] or "", position, depth),
                found["string"][1:-1],
                count=6,
            )
        name = found["name"]
        if not found["call"]:
            return "" if name in NOT_VALUES else self._variable(name, position, depth)
        if not PATH_FUNCTION.fullmatch(name):
            return "." if re.search(r"(?i)cwd|root", name) else "*"
        owner = re.split(r"\.|::", name)[:-1]
        return self._variable(".".join(owner), position, depth) if owner and owner[0] not in MODULES else ""

    def _variable(self, name: str, position: int, depth: int) -> str:
        own, _, attribute = name.partition(".")
        places = self._assigned.get(own) if attribute in ("", "parent") else None
        if places and depth < MAX_DEPTH:
            # The last assignment before this use, or else a constant further down.
            start = places[max(bisect_left(places, position) - 1, 0)]
            if start not in self._known:
                self._known[start] = "*"
                self._known[start] = self.path_of(argument_at(self._text, start), start, depth + 1)
            if (known := self._known[start]).strip("*/"):
                return known.rpartition("/")[0] or "." if attribute else known
        return "." if ANCHOR.fullmatch(name) or ANCHOR.fullmatch(name.rpartition(".")[2]) else "*"
