"""Justfiles."""

import re
from collections.abc import Iterator

from wellworn.mining.cited.builds.blocks import block_at
from wellworn.mining.cited.files import Files, folder_of, join, with_short_lines
from wellworn.mining.cited.task import Reader, Task
from wellworn.model.claim import Citation

RECIPE = re.compile(r"""@?([A-Za-z_][\w-]*+)((?>[^:"'\n]|"[^"]*"|'[^']*')*+):(?!=)(.*)""")
VARIABLE = re.compile(r"""^(?:export )?([\w-]+) *:= *["']([^"'\n]*)["'] *$""", re.MULTILINE)
PLACEHOLDER = re.compile(r"\{\{([^{}]*)\}\}")
DEFAULTED = re.compile(r"""\*\$?[\w-]+|[+$]*[\w-]++ *= *(?:"[^"]*"|'[^']*'|\S+)""")
WORKS_IN = re.compile(r"""working-directory[:(] *["']([^"']+)""")


def tasks(path: str, text: str, files: Files) -> Iterator[Task]:
    text, home = with_short_lines(text), folder_of(path)
    lines = text.split("\n")
    variables = {"justfile_directory()": ".", **dict(VARIABLE.findall(text))}
    attributes = ""
    for number, line in enumerate(lines, 1):
        if recipe := RECIPE.match(line):
            name, parameters, needs = recipe.groups()
            body = [
                PLACEHOLDER.sub(
                    lambda found: variables.get(found[1].strip(), "$UNKNOWN"), one.strip().lstrip("@-"), count=20
                )
                for one in lines[number : block_at(lines, number).stop - 1]
            ]
            script = "\n".join(body)
            elsewhere = WORKS_IN.search(attributes)
            yield Task(
                "just",
                name,
                None if DEFAULTED.sub("", parameters).strip() else f"just {name}",
                home,
                Citation(path=path, line=number),
                (script,) if script.startswith("#!") else tuple(script.replace("\\\n", " ").split("\n")),
                works_in=join(home, elsewhere[1]) if elsewhere else None,
                needs=tuple(re.findall(r"[\w-]+", needs.partition("#")[0])),
                is_detail=name.startswith("_") or "private" in attributes,
            )
        attributes = attributes[-200:] + line if line.startswith("[") else ""


READER = Reader(r"\.?[Jj]ustfile", tasks)
