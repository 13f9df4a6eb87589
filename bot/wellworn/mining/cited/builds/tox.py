"""tox's environments."""

import re
from collections.abc import Iterator

from wellworn.mining.cited.builds.blocks import block_at
from wellworn.mining.cited.files import Files, folder_of, join, with_short_lines
from wellworn.mining.cited.task import Reader, Task
from wellworn.model.claim import Citation

SECTION = re.compile(r"\[testenv:([\w.-]+)\]")
SETTING = re.compile(r"(commands|change_?dir)[ \t]*=(.*)")


def tasks(path: str, text: str, files: Files) -> Iterator[Task]:
    lines, home = with_short_lines(text).split("\n"), folder_of(path)
    sections: dict[tuple[str, int], dict[str, str]] = {}
    settings: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        if line.startswith("["):
            settings = {}
            if section := SECTION.match(line):
                sections[section[1], number] = settings
        elif setting := SETTING.match(line):
            value = "\n".join([setting[2], *lines[number : block_at(lines, number).stop - 1]])
            settings[setting[1].replace("_", "")] = _filled(value)
    for (name, number), settings in sections.items():
        shell = tuple(line.lstrip("-! ") for line in settings.get("commands", "").replace("\\\n", " ").split("\n"))
        folder = join(home, settings.get("changedir", ""))
        yield Task("tox", name, f"tox -e {name}", home, Citation(path=path, line=number), shell, works_in=folder)


def _filled(value: str) -> str:
    value = re.sub(r"\{(?:toxinidir|tox_root)\}", ".", value.replace("{/}", "/"))
    value = re.sub(r"\{posargs:?([^{}]*)\}", r"\1", re.sub(r"\{env_?python\}", "python", value))
    return re.sub(r"\{[^{}]*\}", "$UNKNOWN", value).strip()


READER = Reader(r"tox\.ini", tasks)
