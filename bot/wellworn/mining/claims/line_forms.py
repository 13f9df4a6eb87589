"""The forms of a changed line, from exactly as written to most general, so that equivalent edits can meet."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache

from wellworn.text.spellings import RESPELT
from wellworn.text.tasks import DATE, VERSION

MAX_LINE = 200
MAX_WRAPPED_LINES = 8
STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
COUNTER = re.compile(r"(?<== )\d+(?=[;,]?$)")
DIGIT = re.compile(r"\d")
QUOTED = re.compile(STRING)
VARIABLE = re.compile(rf"{STRING}|(?<![\w.])\w+")
SUBWORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\W_A-Z]+")
CAMEL_WORD = re.compile(r"[A-Z][a-z]")
MAX_NAME_WORDS = 6
MAX_STRINGS = 4
HASH_COMMENTS = "py pyi rb sh bash zsh pl r toml yml yaml cfg ini tf ex exs nix cmake mk Makefile Dockerfile"
SLASH_COMMENTS = "c h cc cpp hpp cs go java js jsx mjs cjs ts tsx kt kts rs scala swift php dart proto zig gradle"
COMMENTS = {
    **dict.fromkeys(HASH_COMMENTS.split(), re.compile(rf"({STRING})|(?:^|\s)#.*")),
    **dict.fromkeys(SLASH_COMMENTS.split(), re.compile(rf"({STRING})|(?:^|\s)//.*|/\*.*?(?:\*/|$)|^\*(?:[\s/].*|$)")),
    **dict.fromkeys(("sql", "lua", "hs"), re.compile(rf"({STRING})|(?:^|\s)--.*")),
}
MAY_COMMENT = re.compile(r"[#/*]|--")
LOCAL_BINDING = re.compile(
    r"^\s+(?:(?:let|const|var|val)\s+(?:mut\s+)?)?([a-z_]\w*)\s*(?::=|=(?!=))(?!.*,\s*$)"
    r"|\bfor\s+\(?(?:(?:let|const|var)\s+)?([a-z_]\w*)\s+(?:in|of)\b|^\s+(?:with|except)\b.*\bas\s+([a-z_]\w*)"
)
LONG_DATE = re.compile(r"\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* \d{1,2}(st|nd|rd|th)?,? \d{4}\b")
OPEN_VALUE = re.compile(
    rf"<(?:name\d*|file|folder|locale|number|version|date|text|summary|author|local\d*|{'|'.join(RESPELT)})>",
    re.IGNORECASE,
)
CHANGELOG_ENTRY = re.compile(
    r"(?P<bullet>[-*+] )\S.*?(?P<credits>(?:[.,]? (?:(?:see|by|thanks|thanks to|in) )?[(\[]?[#@][\w-]+[)\]]?){1,4}\.?)",
    re.I,
)
BARE_VALUE = re.compile(r"<version>|\W*<(name|locale)>\W*|.*<summary>.*", re.IGNORECASE)
OWN_NAME = re.compile(r"<(?:name|locale)>", re.IGNORECASE)
FILLER = re.compile(r"\b(?:else|try|finally|return|pass|break|continue|end|fi|done|import|nil|None|null|self)\b")


@lru_cache(maxsize=16384)
def key_of(form: str) -> str:
    """The same whatever the spacing, the quote style, a trailing comma in brackets or the placeholders' names."""
    tokens = " ".join(re.findall(r"<>|\w+|\S", OPEN_VALUE.sub("<>", form).replace("'", '"')))
    return re.sub(r" ,(?= [)\]}])| ;$", "", tokens)


def without_comments(path: str, lines: Sequence[str]) -> list[str]:
    """Also without indentation, empty lines, and lines too long to be a step."""
    comment = COMMENTS.get(re.split(r"[./]", path)[-1])
    stripped = (line.strip() for line in lines if len(line) <= MAX_LINE * 2)
    bare = (
        comment.sub(lambda found: found[1] or "", line).strip() if comment and MAY_COMMENT.search(line) else line
        for line in stripped
    )
    return [line for line in bare if 0 < len(line) <= MAX_LINE]


@lru_cache(maxsize=16384)
def says_something(form: str) -> bool:
    """`}` and `else:` do not. An item of a list or a map does, such as `"<name>",` and `<name>: <Name>,`."""
    if BARE_VALUE.fullmatch(form) or (OWN_NAME.search(form) and len(OPEN_VALUE.findall(form)) > 1):
        return True
    return len(re.findall(r"[^\W\d_]", FILLER.sub("", OPEN_VALUE.sub("", form)))) >= 3


def changelog_form(line: str) -> str | None:
    """Each entry has its own words, but a project has one way to credit them: `* <summary> (#<number>)`."""
    if entry := CHANGELOG_ENTRY.fullmatch(re.sub(r"(#\d+)(?:, ?#\d+)+", r"\1", line)):
        credits = re.sub(r"@[\w-]+", "@<author>", re.sub(r"#\w+", "#<number>", entry["credits"]))
        return f"{entry['bullet']}<summary>{credits}"
    return None


def local_names(added: Sequence[str], known: Sequence[str]) -> list[str]:
    """The variables that an edit brings in, which another author would have called something else."""
    short = (line for line in added if len(line) <= MAX_LINE)
    bound = [name for line in short for names in LOCAL_BINDING.findall(line) for name in names if name]
    existing = set(re.findall(r"\w+", " ".join(known))) if bound else set()
    return [name for name in dict.fromkeys(bound) if name not in existing]


def unwrapped(lines: Sequence[str]) -> Iterator[tuple[range, str]]:
    """Each statement that is wrapped over several lines, as one line, with the lines that it took."""
    depths = list(map(_depth, lines))
    for start in (start for start, depth in enumerate(depths) if depth > 0):
        depth, joined = depths[start], lines[start]
        for end in range(start + 1, min(start + MAX_WRAPPED_LINES, len(lines))):
            if depth <= 0:
                break
            line = lines[end]
            joined = (
                joined.removesuffix(",") + line if line[0] in ")]" else joined + " " * (joined[-1] not in "([") + line
            )
            depth += depths[end]
            if depth == 0 and len(joined) <= MAX_LINE:
                yield range(start, end + 1), joined


def is_whole(line: str) -> bool:
    """Whether it closes each bracket and quote that it opens, and no other."""
    marks = re.sub(r"""[^][(){}"`]""", "", QUOTED.sub("", line))
    while (fewer := re.sub(r"\(\)|\[]|\{}|``", "", marks)) != marks:
        marks = fewer
    return not marks


class Forms:
    """Makes the forms of one file's lines in one case."""

    def __init__(self, names: Mapping[str, str], local: Collection[str], aliases: Collection[str] | None) -> None:
        """`names` gives the placeholder for each value that is particular to this case.

        `aliases` are its other words for `<name>`. They are None unless the cases each made a thing of their own.
        """
        self.names = {letters: name for value, name in names.items() if len(letters := _letters(value)) >= 2}
        self.aliased = {} if aliases is None else dict.fromkeys(map(_letters, aliases), "name") | self.names
        self.local = set(local)

    def of(self, line: str) -> list[str]:
        versioned = _without_versions(line) if DIGIT.search(line) else line
        named = _without_names(versioned, self.names)
        aliased = named if self.aliased == self.names else _without_names(versioned, self.aliased)
        forms = [line, versioned, named, self._without_local_names(versioned), *self._naming(aliased)]
        return list(dict.fromkeys([*forms, QUOTED.sub(_any_text, named), COUNTER.sub("<number>", named)]))

    def _naming(self, named: str) -> list[str]:
        """With the thing's other names open too, and then with values of its own, such as a label or a URL."""
        if not OWN_NAME.search(named):
            return []
        strings = list(QUOTED.finditer(named))[:MAX_STRINGS]
        one_open = [named[: text.start()] + _any_text(text) + named[text.end() :] for text in strings]
        return [named, *one_open, QUOTED.sub(lambda s: s[0] if OWN_NAME.search(s[0]) else _any_text(s), named)]

    def _without_local_names(self, line: str) -> str:
        seen: dict[str, str] = {}

        def placeholder(found: re.Match[str]) -> str:
            is_local = found[0] in self.local
            return seen.setdefault(found[0], f"<local{len(seen) + 1 if seen else ''}>") if is_local else found[0]

        return VARIABLE.sub(placeholder, line) if self.local else line


def _without_versions(line: str) -> str:
    return VERSION.sub(r"\1<version>", LONG_DATE.sub("<date>", DATE.sub("<date>", line)))


def _without_names(line: str, names: Mapping[str, str]) -> str:
    """`my_format` is found as `MyFormat` and `MY-FORMAT` too, and its placeholder keeps the letter case."""
    letters = _letters(line)
    if not (present := tuple(filter(letters.__contains__, names))):
        return line
    words, result, done = list(SUBWORD.finditer(line)), "", 0
    for index, first in enumerate(words):
        if line.isascii() and not any(value.startswith(first[0].lower()) for value in present):
            continue
        spellings = (line[first.start() : last.end()] for last in words[index : index + MAX_NAME_WORDS][::-1])
        value = next((text for text in spellings if _letters(text) in names), None)
        if value and first.start() >= done and line[first.start() - 1 : first.start()] != "<":
            name = names[_letters(value)]
            is_shouted = value.isupper() and not CAMEL_WORD.match(line, first.start() + len(value))
            name = name.upper() if is_shouted else name.capitalize() if value[0].isupper() else name
            result, done = f"{result}{line[done : first.start()]}<{name}>", first.start() + len(value)
    return result + line[done:]


def _any_text(string: re.Match[str]) -> str:
    return f"{string[0][0]}<text>{string[0][0]}"


def _letters(text: str) -> str:
    return text.lower().replace("-", "").replace("_", "").replace(" ", "")


def _depth(line: str) -> int:
    code = QUOTED.sub("", line) if '"' in line or "'" in line else line
    return code.count("(") + code.count("[") - code.count(")") - code.count("]")
