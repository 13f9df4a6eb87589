"""Counts and excerpts, as messages, pull requests and the report give them."""

from collections.abc import Sequence


def counted(number: int, noun: str, plural: str | None = None) -> str:
    plural = plural or f"{noun}{'es' if noun.endswith('s') else 's'}"
    return f"{number:,} {noun if number == 1 else plural}"


def first_line(text: str, width: int = 120) -> str:
    line = text.strip().partition("\n")[0]
    return line if len(line) <= width else f"{line[: width - 1]}…"


def listed(names: Sequence[str], joint: str = "and") -> str:
    """`a, b and c`."""
    return f" {joint} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def one(noun: str) -> str:
    """With its article. Capitals are read letter by letter, as in "an SQL dialect"."""
    vowels = "AEFHILMNORSX" if noun.partition(" ")[0].isupper() else "aeio"
    is_vowel = noun[0] in vowels or (noun.startswith(("un", "up", "ut")) and not noun.startswith(("uni", "uti")))
    return f"{'an' if is_vowel else 'a'} {noun}"
