"""Where a generator's configuration sends its output: one rule for all, and one for the TypeScript compiler."""

import re
from collections.abc import Iterator

from wellworn.mining.cited.files import Files, folder_of, is_within, join, with_short_lines
from wellworn.mining.cited.writes.write import Extent, Write, located
from wellworn.model.claim import Citation

SETTING = re.compile(
    r"""(?i)(?<![\w-])(?:(?P<output>(?:out|output|dest|destination)(?:[_-]?(?:file|dir|path|folder|directory))?)"""
    r"""|target|filename|file|dir|path)["']?[ \t]{0,9}[:=][ \t]{0,9}(?:[\w.]{1,20}\((?:__dirname, ?)?)?"""
    r"""["']?(?P<place>[\w./@-]+)"""
)
SET_BY_CALL = re.compile(r"""\.set(?P<output>OutputPath)\(["'](?P<place>[\w./@-]+)""")
# graphql-codegen keys each output by its path.
PATH_AS_KEY = re.compile(r"""\s*+["']?([\w.@-]*/[\w./@-]*)["']?:\s*\{?$""")
COMPILED = {".ts": ".js", "tsx": ".js", "mts": ".mjs", "cts": ".cjs"}


def writes_of(path: str, folder: str, files: Files) -> Iterator[Write]:
    text, bases = with_short_lines(files.text(path)), (folder_of(path), folder)
    if "tsconfig" in path:
        if re.search(r'"noEmit"\s*:\s*true', text):
            return
        if '"outDir"' not in text:
            yield from _compiled_in_place(path, text, files)
    is_keyed = "generates" in text
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith(("#", "//")):
            continue
        for found in (*SETTING.finditer(line), *SET_BY_CALL.finditer(line)):
            extent = Extent.WHOLE if found["output"] else Extent.FOLDER
            yield from located(found["place"], bases, files, extent, Citation(path=path, line=number))
        if is_keyed and (key := PATH_AS_KEY.match(line)):
            yield from located(key[1], bases, files, Extent.WHOLE, Citation(path=path, line=number))


def _compiled_in_place(path: str, text: str, files: Files) -> Iterator[Write]:
    folder = folder_of(path)
    listed = re.search(r'"(?:files|include)"\s*:\s*\[([^][]*)\]', text)
    entries = re.findall(r'"([^"*]*)[^"]*"', listed[1])[:50] if listed else [""]
    roots = {join(folder, entry) for entry in entries}
    at = Citation(path=path, line=text.count("\n", 0, listed.start()) + 1 if listed else 1)
    for source in files.paths:
        if source[-3:] in COMPILED and (output := source.rpartition(".")[0] + COMPILED[source[-3:]]) in files:
            # Where the sources are not named one by one, a twin may be written by hand.
            if source in roots:
                yield Write(output, Extent.WHOLE, at)
            elif any(is_within(source, root) for root in roots):
                yield Write(output, Extent.FILE, at)
