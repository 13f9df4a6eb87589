"""Tasks in build files that are programs, found by their indentation."""

import re
import shlex
from collections.abc import Iterator, Sequence

MAX_BLOCK = 300
STRING = r"""(?:"[^"\n]{0,300}"|'[^'\n]{0,300}')"""
STARTS_A_PROGRAM = re.compile(
    rf"\b(run|run_always|sh|system|ruby|commandLine)[ (\[]{{1,3}}\s{{0,40}}"
    rf"(f?{STRING}(?:,\s{{0,40}}f?{STRING}){{0,30}})"
)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def block_at(lines: Sequence[str], first: int) -> range:
    """The numbers of this line and of those indented under it. The first line of a file is 1."""
    depth, last = indent_of(lines[first - 1]), first
    for line in lines[first : first + MAX_BLOCK]:
        if line.strip() and indent_of(line) <= depth and not line.lstrip().startswith(")"):
            break
        last += 1
    return range(first, last + 1)


def shell_in(lines: Sequence[str], block: range) -> Iterator[str]:
    """The programs that it starts, as in `sh "a b"` and `session.run("a", "b")`."""
    for call, arguments in STARTS_A_PROGRAM.findall("\n".join(lines[block.start - 1 : block.stop - 1])):
        words = [re.sub(r"[#$]?\{[^{}]*\}", "$UNKNOWN", word[1:-1]) for word in re.findall(STRING, arguments)]
        yield ("ruby " if call == "ruby" else "") + (words[0] if len(words) == 1 else shlex.join(words))
