"""Globs as agents read them in a skill's `paths` or a rule's `applyTo`: those of `.gitignore`, with `{a,b}`."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache

MOST_SPELLINGS = 256
MAX_GLOB = 1000
BRACES = re.compile(r"\{([^{}]*)\}")


def globs_in(value: object) -> tuple[str, ...]:
    """From front matter, which may have a list, or one text with commas."""
    texts = (text for text in (value if isinstance(value, list) else [value]) if isinstance(text, str))
    return tuple(filter(None, (glob.strip() for text in texts for glob in _listed(text))))


def fits(path: str, globs: Iterable[str]) -> bool:
    """A glob that fits a folder fits all that is in it. The last that fits decides, and one with `!` says no."""
    parts, verdict = path.split("/"), False
    for glob in globs:
        if any(_reached(parts, spelling) for spelling in _spellings(glob.removeprefix("!")[:MAX_GLOB])):
            verdict = not glob.startswith("!")
    return verdict


def fits_itself(parts: list[str], glob: str) -> bool:
    """As git reads a line of `.gitignore`: braces are plain text, and the folders above the path do not count."""
    text = glob[:MAX_GLOB].removesuffix("/").replace("[^", "[!")
    pieces = text.removeprefix("/").split("/") if "/" in text else ["**", text]
    return len(parts) in _reached(parts, [*pieces, "*"] if pieces[-1] == "**" else pieces)


def _listed(text: str) -> Iterator[str]:
    """Split at each comma that is outside braces."""
    start = depth = 0
    for at, character in enumerate(text):
        depth += (character == "{") - (character == "}")
        if character == "," and depth <= 0:
            yield text[start:at]
            start = at + 1
    yield text[start:]


def expanded(glob: str) -> list[str]:
    """With each choice in place of its braces."""
    done: list[str] = []
    waiting = [glob]
    while waiting and len(done) < MOST_SPELLINGS:
        if found := BRACES.search(text := waiting.pop()):
            waiting += [text[: found.start()] + choice + text[found.end() :] for choice in found[1].split(",")]
        else:
            done.append(text)
    return done


@lru_cache(maxsize=1024)
def _spellings(glob: str) -> list[list[str]]:
    texts = (text if "/" in text.rstrip("/") else f"**/{text}" for text in expanded(glob))
    return [text.removeprefix("./").strip("/").split("/") for text in texts]


def _reached(parts: list[str], glob: list[str]) -> set[int]:
    """How many of the parts it can take up. Follows every way to match at once, so that no glob can make it slow."""
    reached = {0}
    for piece in glob:
        if piece == "**":
            reached = set(range(min(reached), len(parts) + 1))
        elif not (reached := {at + 1 for at in reached if at < len(parts) and fnmatchcase(parts[at], piece)}):
            break
    return reached
