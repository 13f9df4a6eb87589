"""Whether a file is generated. When in doubt, it is not."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from posixpath import splitext
from typing import NamedTuple

from wellworn.mining.cited.attributes import Attributes
from wellworn.mining.cited.files import Files, as_text, folder_of, join, name_of, upwards
from wellworn.mining.cited.header import REGION, Header, header_of, region_in
from wellworn.mining.cited.task import starts_something
from wellworn.mining.cited.writes.write import Extent, Write
from wellworn.model.claim import Citation
from wellworn.model.file_roles import CHANGELOG, MANIFEST, has_generated_name

TEMPLATE = re.compile(
    r"\.(?:tmpl|tpl|gotmpl|gotpl|template|j2|jinja2?|erb|ejs|hbs|handlebars|mustache|liquid|twig|ftl|vm|tt|mako|stub|in)"
    r"(?:\.\w+)?$|(?:^|[/_.-])(?:header|banner|preamble|boilerplate|template)(?:\.go)?\.(?!go$|py$|[jt]s$)\w+$"
)
TEMPLATE_FOLDER = re.compile(r"(?:^|/)_?templates?/")
PLACEHOLDER = re.compile(r"\{\{|\{%|<%")
COMPILES_TO = {
    ".ts": ".js",
    ".tsx": ".js",
    ".mts": ".mjs",
    ".coffee": ".js",
    ".scss": ".css",
    ".less": ".css",
    ".pyx": ".c",
}
OUTPUT_FOLDER = re.compile(r"(?:^|/)(?:_*gen|dist|bundles?|compiled)(?:/|$)")
# Tools touch these, but people write them.
KEPT_BY_HAND = re.compile(r"(?i)(?:^|/)(?:readme[\w.-]*|_*version_*(?:\.\w+)?|\.env[\w.]*|\.git\w+|makefile)$")
MARKED_PART = re.compile(r"(?im)^<!-- ?(?:(?:begin|start)\b[^\n>]{1,80}|[^\n>]{1,80}\b(?:begin|start) ?--)>")
"""It need not say that it is generated. It counts only where a task writes the file."""
END_OF_PART = re.compile(r"(?im)^[ \t]{0,20}(?:#|//|/\*|<!--|\.\.|--|\{/\*)[^\n]{0,80}\b(?:end|stop)\b")
MESSAGES_IN_ENGLISH = re.compile(r"/en(?:[_-]US)?/LC_MESSAGES/[\w-]+\.po$")
# controller-gen signs its YAML with an annotation, and no comment.
ANNOTATED = re.compile(r"^    controller-gen\.kubebuilder\.io/version:", re.MULTILINE)
# Every Go generator writes a notice, so a Go file with none is not its output, wherever it lies.
SITS_AMONG_OUTPUTS = re.compile(r"\.(?:go|mod|md)$|/__init__\.py$")
TRANSLATED = re.compile(r'^msgstr(?:\[\d\])? "[^"]', re.MULTILINE)


class Verdict(NamedTuple):
    at: Citation | None
    """None if its name says so."""
    partly: bool = False


class Judge:
    def __init__(self, files: Files, writes: Sequence[Write]) -> None:
        self._files, self._attributes = files, Attributes(files)
        self._whole = {write.place: write for write in reversed(writes) if write.extent == Extent.WHOLE}
        self._vague = list({write.place: write for write in writes if write.extent > Extent.MENTION}.values())
        self._output_folders = [write for write in self._vague if OUTPUT_FOLDER.search(folder_of(f"{write.place}/"))]
        self.header = cache(self._header)

    def load(self, paths: Collection[str]) -> None:
        folders = {above for folder in set(map(folder_of, paths)) for above in upwards(folder)}
        twins = filter(None, map(_compiled, paths))
        self._files.load([*paths, *twins, *(join(folder, ".gitattributes") for folder in folders)])

    def wholly(self, path: str) -> Verdict | None:
        is_known = has_generated_name(path) or path in self._whole
        if name_of(path) == ".gitignore" or (not is_known and self._is_a_source(path)):
            return None
        said = self._attributes.says(path)
        if notice := self.header(path).notice:
            is_one_part = region_in(self._start(path)) is not None and "do not edit." not in notice[1].lower()
            return None if is_one_part else Verdict(Citation(path=path, line=notice[0]))
        if has_generated_name(path) or self._is_untranslated(path):
            return Verdict(said[1] if said and said[0] else None)
        at = (said[1] if said[0] else None) if said else self._written_at(path)
        is_by_hand = KEPT_BY_HAND.search(path) or MANIFEST.search(path) or CHANGELOG.search(path)
        return Verdict(at) if at and not is_by_hand and not self.partly(path) else None

    def partly(self, path: str) -> Verdict | None:
        text = as_text(self._files.content(path))
        line = region_in(text)
        if not line and KEPT_BY_HAND.search(path) and (marked := MARKED_PART.search(text)):
            line = text.count("\n", 0, marked.start()) + 1
        return Verdict(Citation(path=path, line=line), partly=True) if line else None

    def _written_at(self, path: str) -> Citation | None:
        if write := self._whole.get(path):
            return write.at
        if path.endswith(".yaml") and (signed := ANNOTATED.search(start := self._start(path)[:500])):
            return Citation(path=path, line=start.count("\n", 0, signed.start()) + 1)
        hint = self.header(path).hint
        if not hint and SITS_AMONG_OUTPUTS.search(path):
            return None
        if hint and (OUTPUT_FOLDER.search(folder_of(path)) or self._names_a_generator(path)):
            return Citation(path=path, line=hint[0])
        return next((write.at for write in (self._vague if hint else self._output_folders) if write.covers(path)), None)

    def _names_a_generator(self, path: str) -> bool:
        """A script of this repository, and not one that starts a file for a person to finish."""
        scripts = [tool for tool in self.header(path).tools if self._files.nearest(folder_of(path), tool)]
        return any(not starts_something(name_of(script)) for script in scripts)

    def _is_a_source(self, path: str) -> bool:
        """A template holds its output's notice, and a compiler copies a source's header."""
        if TEMPLATE.search(path) or (TEMPLATE_FOLDER.search(path) and PLACEHOLDER.search(self._start(path))):
            return True
        output, notice = _compiled(path), self.header(path).notice
        if not notice:
            return False
        if output and output in self._files and notice[1] in self.header(output).text:
            return True
        return bool(
            re.search(
                rf"(?i)\bfrom\W+(?:{re.escape(path)}|{re.escape(name_of(path))}|this file)(?![\w/]|\.\w)", notice[1]
            )
        )

    def _is_untranslated(self, path: str) -> bool:
        """The catalogue of the source language is only ever extracted."""
        return (
            bool(MESSAGES_IN_ENGLISH.search(path))
            and "msgid" in (text := self._start(path))
            and not TRANSLATED.search(text)
        )

    def _start(self, path: str) -> str:
        return as_text(self._files.content(path)[:16_000])

    def _header(self, path: str) -> Header:
        return header_of(path, self._files.content(path))


def outside_its_part(text: str) -> str | None:
    """What people write of a file with a generated part. None if no such part opens and closes."""
    start = REGION.search(text) or MARKED_PART.search(text)
    end = start and END_OF_PART.search(text, start.end())
    return text[: start.end()] + text[end.start() :] if start and end else None


def _compiled(path: str) -> str | None:
    stem, suffix = splitext(path)
    return stem + COMPILES_TO[suffix] if suffix in COMPILES_TO else None
