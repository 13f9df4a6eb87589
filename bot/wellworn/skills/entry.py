"""An entry: one pattern in a skill file, between two markers. No edit here changes a byte outside its entry.

    <!-- wellworn v1 ID HASH CLAIM,CLAIM -->
    ### Title
    ...
    <!-- /wellworn -->

HASH covers the text between the markers, so a person's edit shows. Merged entries outlive any release: a new
format takes a new version, and keeps the id in its place so that older releases still know the entry.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

from wellworn.errors import ProposeError
from wellworn.model.hashes import digest
from wellworn.text.markdown import unescaped
from wellworn.text.outline import BOM, Heading, Outline, newline_of, outline, unparsed_outline, with_newline

SECTION = "Learned Patterns"
ENTRY_LEVEL = 3
OPENING = "<!-- wellworn v"
START = re.compile(r" {0,3}<!-- wellworn v\d+ (?P<id>[\w-]{1,64})(?: \w+)?(?: (?P<claims>[0-9a-f,]+))?(?= )")
END = "<!-- /wellworn -->"
MARKER_LINE = re.compile(r"^ {0,3}<!-- /?wellworn [^\n>]*(?<=--)>[ \t]*(?:\r?\n|$)", re.MULTILINE)


@dataclass(frozen=True)
class Entry:
    id: str
    markdown: str
    """With its markers, and with `\\n` for line endings."""
    span: tuple[int, int]
    """Its whole lines in the file's text."""
    edited: bool
    """Whether it differs from what wellworn wrote."""
    claims: tuple[str, ...]

    @property
    def text(self) -> str:
        return unwrap(self.markdown)

    @property
    def title(self) -> str:
        first = self.text.partition("\n")[0]
        return unescaped(first.lstrip("# ").strip()) or f"Pattern {self.id}"

    @property
    def when(self) -> str:
        found = re.search(r"^[*_]{0,2}When[*_]{0,2}:[*_]{0,2}(.*)", self.text, re.MULTILINE)
        return unescaped(found[1].strip(), "`") if found else ""


def wrap(pattern_id: str, text: str, claim_digests: Iterable[str]) -> str:
    """The entry for this text. It ends with a line break."""
    text = unwrap(text)
    fields = (pattern_id, digest(text, length=6), ",".join(sorted(set(claim_digests))))
    return f"{OPENING}1 {' '.join(filter(None, fields))} -->\n{text}\n{END}\n"


def unwrap(markdown: str) -> str:
    """The text without markers, as an agent or a person should get it."""
    return MARKER_LINE.sub("", with_newline(markdown, "\n")).strip("\n")


def claims_in(markdown: str) -> set[str]:
    """The hashes in an entry's marker."""
    return set(found["claims"].split(",")) if (found := START.match(markdown)) and found["claims"] else set()


def find_entries(text: str) -> list[Entry]:
    """In the order of the file. A marker in a code block is only an example."""
    if OPENING not in text:
        return []
    page = _outline_for_entries(text)
    starts = {n: found for n, line in enumerate(page.lines) if n not in page.literal and (found := START.match(line))}
    entries = []
    for start, limit in zip(starts, [*list(starts)[1:], len(page.lines)], strict=False):
        end = _end_of_entry(page, start, limit)
        markdown = with_newline("".join(page.lines[start:end]), "\n").removesuffix("\n") + "\n"
        pattern_id, claims = starts[start]["id"], tuple(filter(None, (starts[start]["claims"] or "").split(",")))
        edited = markdown != wrap(pattern_id, markdown, claims)
        entries.append(Entry(pattern_id, markdown, (page.offsets[start], page.offsets[end]), edited, claims))
    return entries


def without_own_entries(text: str) -> str:
    """The text without the entries that are still as wellworn wrote them."""
    return without_entries(text, [entry for entry in find_entries(text) if not entry.edited])


def without_entries(text: str, entries: list[Entry]) -> str:
    """`entries` are some of this text's, in its order."""
    for start, end in (entry.span for entry in reversed(entries)):
        text = text[:start] + text[end:]
    return text


def blanking_entries(text: str) -> str:
    """What people wrote. Blank lines keep the entries' places."""
    for start, end in (entry.span for entry in reversed(find_entries(text))):
        text = text[:start] + re.sub(r"[^\r\n]", "", text[start:end]) + text[end:]
    return text


def append_entry(text: str, markdown: str) -> str:
    """Adds the entry at the end of the section, which is made if it is missing."""
    page = outline(text)
    section = _section(page)
    following = (heading.line for heading in page.headings if section and heading > section and heading.level <= 2)
    limit = next(following, len(page.lines))
    position = page.offsets[_before_blanks(page, limit)]
    before, after = text[:position], text[position:]
    lead = ""
    if before.removeprefix(BOM):
        lead += "" if before.endswith(("\n", "\r")) else "\n"
        lead += f"{page.open_fence}\n" if page.open_fence and limit == len(page.lines) else ""
        lead += "\n"
    lead += "" if section else f"## {SECTION}\n\n"
    result = before + with_newline(lead + markdown.rstrip("\r\n") + "\n", newline_of(text)) + after
    if not _section(outline(result)):
        raise ProposeError("The file ends inside an HTML comment or block that is never closed. Close it first.")
    return result


def replace_entry(text: str, pattern_id: str, markdown: str) -> str:
    start, end = _own_entry(text, pattern_id).span
    return text[:start] + with_newline(markdown.rstrip("\r\n") + "\n", newline_of(text)) + text[end:]


def remove_entry(text: str, pattern_id: str) -> str:
    """Takes out the entry, and the blank line that came with it unless that keeps two paragraphs apart."""
    start, end = _own_entry(text, pattern_id).span
    before, after = text[:start], text[end:]
    newline = newline_of(text)
    if before.endswith(newline * 2) and re.match(r"[ \t]*(?:[\r\n]|\Z)|#+ ", after):
        before = before.removesuffix(newline)
    return before + after


def _outline_for_entries(text: str) -> Outline:
    """Headings and code matter only if an entry lacks its end, or a marker could be inside a code block."""
    page = unparsed_outline(text)
    markers = [line for line in page.lines[len(page.literal) :] if START.match(line) or END in line]
    is_paired = all(map(START.match, markers[::2])) and all(line.startswith(END) for line in markers[1::2])
    is_plain = is_paired and len(markers) % 2 == 0 and "```" not in text and "~~~" not in text
    return page if is_plain else outline(text)


def _own_entry(text: str, pattern_id: str) -> Entry:
    found = [entry for entry in find_entries(text) if entry.id == pattern_id]
    if not found:
        raise ProposeError(f"The file has no entry for pattern {pattern_id}.")
    if len(found) > 1 or found[0].edited:
        raise ProposeError(f"A person has edited the entry for pattern {pattern_id}, so only a person may change it.")
    return found[0]


def _section(page: Outline) -> Heading | None:
    wanted = SECTION.lower().split()
    return next((h for h in page.headings if h.level == 2 and h.text.lower().split() == wanted), None)


def _end_of_entry(page: Outline, start: int, limit: int) -> int:
    """After its closing marker. If a person took that out, before the next heading that is not its own."""
    for number in range(start + 1, limit):
        if page.lines[number].strip().startswith(END) and number not in page.literal:
            return number + 1
    first, last = (bisect_right(page.headings, line, key=lambda heading: heading.line) for line in (start, limit - 1))
    own = start + 1 + next((n for n, line in enumerate(page.lines[start + 1 : limit]) if line.strip()), 0)
    later = (h.line for h in page.headings[first:last] if h.level <= ENTRY_LEVEL and h.line > own)
    return _before_blanks(page, next(later, limit))


def _before_blanks(page: Outline, line: int) -> int:
    while line and not page.lines[line - 1].strip(" \t\r\n"):
        line -= 1
    return line
