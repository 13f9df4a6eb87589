"""What a script in Python, JavaScript, Ruby, Go, PHP, Rust or Gradle's languages writes."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from posixpath import splitext

from wellworn.mining.cited.files import Files, folder_of, join, upwards, with_short_lines
from wellworn.mining.cited.writes.expressions import Expressions, argument_at
from wellworn.mining.cited.writes.write import Extent, Write, located
from wellworn.model.claim import Citation

CALL = re.compile(r"(?<!\w)(\w++)[( ]")
# The path is the first argument of these, and what stands before the dot of the next.
WRITES_ARGUMENT = re.compile(
    r"(?i:(?:write|output|save)_?(?:text_?)?(?:file|json|ya?ml)\w*)|createWriteStream|file_put_contents"
)
WRITES_IN_MODULE = re.compile(r"(?:File|IO|Bun|fs)(?:\.|::)(?:write|binwrite|create)$|os\.Create$")
WRITES_OWNER = frozenset("write_text write_bytes writeText".split())
READS_OWNER = frozenset("read_text read_bytes readText read readlines".split())
READS = re.compile(r"(?i)read|load|parse|^require$|file_get_contents|^open$")
# To read a file only to see whether it is fresh is not to edit it.
COMPARES = re.compile(r"[=!]=")
WRITE_MODE = re.compile(r"""\s*,?\s*(?:mode ?[=:] ?)?["']w[bt+]?["':]""")
OWNER = re.compile(r"(?:[\w.]*+\((?>[^()]|\([^()]*\))*+\)|(?<![\w.])[\w.]+)$")
OUTPUT_SETTING = re.compile(
    r"\b(?:(?:out|output)(?:[fF]ile|[dD]ir|Directory|Path)?:|outputs\.(?:file|dir)[( ]"
    r"|(?:output|destination)Dir\w{0,6}(?: =|\.set\())"
)
QUOTED_PATH = re.compile(r"""["']([\w.@*-]{0,80}[/.][\w./@*-]{1,200})["']""")
NEW_SUFFIX = re.compile(r"""(?:with_suffix|with_extension|sub_ext)\(["']\.?([\w.-]+)["']""")
MAX_PLACES = 300


def writes_of(path: str, folder: str, files: Files) -> list[Write]:
    text = re.sub(r"(?m)^[ \t]*+(?:#|//).*", "", with_short_lines(files.text(path)))
    uses = list(_uses(text))[:MAX_PLACES]
    expressions, breaks = Expressions(text), [found.start() for found in re.finditer("\n", text)]
    bases = [folder, *upwards(folder_of(path))]

    def places(target: str, position: int, extent: Extent) -> Iterator[Write]:
        return located(target, bases, files, extent, Citation(path=path, line=bisect_left(breaks, position) + 1))

    found = [
        (use, write)
        for use, expression, position in uses
        for write in places(expressions.path_of(expression, position), position, Extent.WHOLE)
    ]
    read = {write.place for use, write in found if use == "reads"}
    # What a script reads as well as writes, it only edits.
    writes = [
        write._replace(extent=min(write.extent, Extent.FILE)) if use == "writes" and write.place in read else write
        for use, write in found
        if use != "reads"
    ]
    quoted = list(QUOTED_PATH.finditer(text))[:MAX_PLACES]
    mentions = [write for one in quoted if one[1][0] != "*" for write in places(one[1], one.start(), Extent.MENTION)]
    if any(use == "writes" for use, _, _ in uses):
        writes += _beside_sources(text, path, {mention.place for mention in mentions}, files)
    return writes + [mention for mention in mentions if mention.place not in read]


def _uses(text: str) -> Iterator[tuple[str, str, int]]:
    """What is done, to which expression, and where."""
    for call in CALL.finditer(text):
        name, start = call[1], call.start()
        if not _may_matter(name.lower()):
            continue
        before = text[max(start - 200, 0) : start].rpartition("\n")[2]
        argument = argument_at(text, call.end())
        owner = found[0] if before.endswith(".") and (found := OWNER.search(before[:-1])) else ""
        if name in WRITES_OWNER or (name == "open" and WRITE_MODE.match(text, call.end())):
            yield "writes", owner, start
        elif WRITES_ARGUMENT.fullmatch(name) or WRITES_IN_MODULE.search(before[-10:] + name):
            yield "writes", argument, start
        elif name in ("open", "fopen"):
            after = text[call.end() : call.end() + 400].lstrip()[len(argument) :]
            yield "writes" if WRITE_MODE.match(after) else "reads", argument, start
            yield "reads", owner, start
        elif READS.search(name) and not COMPARES.search(before + text[start : start + 200].partition("\n")[0]):
            yield "reads", argument, start
            yield "reads", owner if name in READS_OWNER else "", start
    for setting in OUTPUT_SETTING.finditer(text):
        yield "sends output", argument_at(text, setting.end()), setting.start()


_may_matter = re.compile(r"write|read|open|load|parse|create|output|save|require|contents").search


def _beside_sources(text: str, path: str, mentioned: set[str], files: Files) -> Iterator[Write]:
    """For a script that goes through `*.md` in a folder that it names, and writes each with another suffix."""
    source_suffixes = set(re.findall(r"""["'/]\*(\.\w+)["']""", text))
    for found in list(NEW_SUFFIX.finditer(text))[:5]:
        at = Citation(path=path, line=text.count("\n", 0, found.start()) + 1)
        for source in (one for folder in mentioned for one in files.directly_in(join("", folder))):
            stem, suffix = splitext(source)
            output = f"{stem}.{found[1]}"
            if suffix in source_suffixes and f".{found[1]}" not in source_suffixes and output in files:
                yield Write(output, Extent.WHOLE, at)
