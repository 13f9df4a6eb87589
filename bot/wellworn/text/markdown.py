"""Mined text in Markdown. It stays text: it makes no markup, pings nobody and closes no issue."""

import re
import unicodedata
from functools import partial
from urllib.parse import quote

from wellworn.text.spans import rewritten

# An underscore inside a word makes no emphasis, and agents read these files raw, so it is left alone.
MARKUP = re.compile(r"[\\`*\[\]<>|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w{1,32};)|^#(?=#*$)")
ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
BLOCK_START = re.compile(r"^[#+=-]")
LIST_NUMBER = re.compile(r"^(\d{1,9})([.)])(?= |$)")
# GitHub finds these after it has read the escapes, so only a code span stops it.
REFERENCE = re.compile(r"(?<!\w)@\w|#\d|\bgh-\d|://|\bwww\.", re.IGNORECASE)


def one_line(text: str) -> str:
    """Without line breaks, and without characters that hide or reorder text."""
    if not text.isprintable():
        text = "".join(" " if c.isspace() else c for c in text if c.isspace() or unicodedata.category(c)[0] != "C")
    return text.strip()


def code(text: str) -> str:
    """A code span that shows exactly this text, on one line."""
    text = one_line(text) or " "
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    # Beside a backtick, an exclamation mark starts a command for an agent's skill loader.
    is_touching = "`" in (text[0], text[-1]) or text[-1] == "!" or (text[0] == "!" and len(fence) > 2)
    padding = " " if is_touching else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def command(text: str) -> str:
    """A code span for a command. Agents attach the file that a bare `@word` names, and a shell ignores its quotes."""
    has_quoting = re.search(r"[\"'`\\]", text)
    return code(text if has_quoting else re.sub(r"(?<=\s)@[\w./@:^~-]+(?!\S)", r'"\g<0>"', text))


def unquoted(text: str) -> str:
    """Undoes what `command` does to its text."""
    bare = re.sub(r'(?<=\s)"(@[^"]+)"', r"\1", text)
    return bare if command(bare) == code(text) else text


def plain(text: str) -> str:
    """Prose that shows exactly these words, on one line."""
    words = one_line(text).split()
    line = " ".join(code(word) if REFERENCE.search(word) else MARKUP.sub(r"\\\g<0>", word) for word in words)
    return LIST_NUMBER.sub(r"\1\\\2", BLOCK_START.sub(r"\\\g<0>", line))


def quoting(text: str) -> str:
    """Prose in which pairs of backticks mark code. All else is escaped."""
    first, *rest = text.split("`")
    if len(rest) % 2:
        return plain(text)
    quoted = (
        f" {command(code)}{' ' * after.startswith(' ')}{plain(after)}".rstrip()
        for code, after in zip(rest[::2], rest[1::2], strict=True)
    )
    return (plain(first) + "".join(quoted)).lstrip()


def unescaped(markdown: str, around_code: str = "") -> str:
    """Undoes `plain`. With a backtick `around_code`, it undoes `quoting`."""
    return rewritten(markdown, partial(ESCAPED.sub, r"\1"), lambda span: around_code + span.code.strip() + around_code)


def inert(text: str) -> str:
    """For a title or a commit's subject, where there are no escapes. It pings nobody, closes no issue, skips no CI."""
    text = re.sub(r"(?<!\w)@(?=\w)|#(?=\d)|(?<=\bgh-)(?=\d)|(?<=:)(?=//)", r"\g<0> ", one_line(text), flags=re.I)
    return re.sub(r"\[((?:skip|no|ci|actions) \w+)\]", r"(\1)", text, flags=re.IGNORECASE)


def link(label: str, url: str | None) -> str:
    """`label` is Markdown already. Anything but a web address gives the label alone."""
    if not url or not url.startswith(("https://", "http://")):
        return label
    return f"[{label}]({quote(url, safe=':/?#=&%+@~,', errors='replace')})"


def fenced(text: str, language: str = "") -> str:
    """A code block that this text cannot end."""
    fence = "`" * max(3, max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"
