"""A sentence with slots, which both writes values as Markdown and reads them back."""

import re
from collections.abc import Mapping
from typing import Any

from wellworn.text.markdown import code, command, plain, unescaped, unquoted
from wellworn.text.spans import rewritten, spans

SLOT = re.compile(r"\{(\w+)(?::(\w+))?\}")
WRITERS = {"": code, "command": command, "prose": plain}


class Form:
    """`Form("Run {text:command}", verifies=False)`. A slot is a code span, unless it says `command` or `prose`."""

    def __init__(self, words: str, **fixed: object) -> None:
        self.words, self.fixed = words, fixed
        self.styles: dict[str, str] = dict(SLOT.findall(words))
        parts = SLOT.split(words)
        slots = ["(.+?)" if style == "prose" else "(\0+)" for style in parts[2::3]]
        joined = "".join(re.escape(part) + slot for part, slot in zip(parts[::3], [*slots, ""], strict=True))
        self._pattern = re.compile(joined, re.IGNORECASE)

    def fits(self, values: Mapping[str, Any]) -> bool:
        return all(map(values.get, self.styles)) and all(values.get(name) == one for name, one in self.fixed.items())

    def write(self, values: Mapping[str, Any]) -> str:
        return SLOT.sub(lambda slot: WRITERS[slot[2] or ""](values[slot[1]]), self.words)

    def read(self, sentence: str) -> dict[str, Any] | None:
        """The fixed values and those of the slots, or None if the sentence has another form."""
        # Words inside a code span must not be taken for the form's own.
        masked = rewritten(sentence.replace("\0", " "), code=lambda span: "\0" * len(span.written))
        if not (found := self._pattern.fullmatch(masked)):
            return None
        values, code_at = dict(self.fixed), {span.start: span.code for span in spans(sentence)}
        for number, (name, style) in enumerate(self.styles.items(), 1):
            start, end = found.span(number)
            if style == "prose":
                values[name] = unescaped(sentence[start:end])
            else:
                values[name] = unquoted(code_at[start]) if style else code_at[start]
        return values
