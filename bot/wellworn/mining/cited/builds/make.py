"""Makefiles, and the `.mk` files that they include."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from wellworn.mining.cited.files import MAX_LINE, Files, folder_of, join, name_of
from wellworn.mining.cited.task import Reader, Task
from wellworn.model.claim import Citation

NAMES = ("GNUmakefile", "Makefile", "makefile")
ASSIGNMENT = re.compile(r"(?:export +|override +)?([\w.-]+)[ \t]*(\?|\+|:{0,2})=(.*)")
RULE = re.compile(r"([^\s:=#][^:=#]*)::?(?!=)([^#;]*)(?:;(.*))?")
VARIABLE = re.compile(r"(?<!\$)\$[({]([\w.-]+)[)}]")
CONDITIONAL = re.compile(r" *(?:ifn?eq|ifn?def|else|endif)\b")
MAX_EXPANSIONS, MAX_TARGETS, MAX_RECIPE = 4, 20, 100


@dataclass
class Rule:
    targets: str
    needs: str
    line: int
    recipe: list[str] = field(default_factory=list)


def tasks(path: str, text: str, files: Files) -> Iterator[Task]:
    makefile = path if name_of(path) in NAMES else _includer(path, files)
    if makefile is None:
        return
    home = folder_of(makefile)
    rules, variables = _read(text)
    phony = {name for rule in rules if rule.targets.strip() == ".PHONY" for name in rule.needs.split()}
    for rule in rules:
        needs = [] if "=" in rule.needs else _expand(rule.needs, variables).split()
        for name in _expand(rule.targets, variables).split()[:MAX_TARGETS]:
            if name.startswith(".") and "/" not in name:
                continue
            is_file = name not in phony and ("%" in name or join(home, name) in files)
            known = {"$@": name.replace("%", "*"), "$<": next(iter(needs), ""), "$^": " ".join(needs[:MAX_TARGETS])}
            shell = tuple(_as_shell(_expand(line, variables), known) for line in rule.recipe[:MAX_RECIPE])
            # A rule that only touches its target, or formats it, does not make it.
            makes = is_file and any(not re.match(r"touch|chmod|echo|#|:|$", line) for line in shell)
            yield Task(
                "make",
                name,
                None if "%" in name else f"make {name}",
                home,
                Citation(path=path, line=rule.line),
                shell,
                outputs=(known["$@"],) if makes else (),
                needs=tuple(needs),
                is_detail=is_file or "/" in name,
            )


def _includer(path: str, files: Files) -> str | None:
    makefile = files.nearest(folder_of(path), *NAMES)
    included = re.findall(r"^-?include .*", files.text(makefile), re.MULTILINE) if makefile else []
    return makefile if any(name_of(path) in line or "*.mk" in line for line in included) else None


def _read(text: str) -> tuple[list[Rule], dict[str, str]]:
    rules: list[Rule] = []
    variables = {"MAKE": "make", "CURDIR": ".", "PWD": "."}
    rule, in_define = None, False
    for number, line in _whole_lines(text):
        if in_define or line.startswith("define "):
            in_define = not line.startswith("endef")
        elif line.startswith("\t"):
            if rule:
                rule.recipe.append(line.strip())
        elif assigned := ASSIGNMENT.match(line.strip()):
            name, how, value = assigned.groups()
            before = variables.get(name, "") if how == "+" else ""
            variables[name], rule = f"{before} {value.partition('#')[0]}".strip()[:MAX_LINE], None
        elif not CONDITIONAL.match(line) and (found := RULE.match(line)):
            rules.append(rule := Rule(found[1], found[2], number, [found[3].strip()] if found[3] else []))
    return rules, variables


def _whole_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each with those that continue it."""
    parts: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        parts.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            yield number - len(parts) + 1, " ".join(parts)[: 4 * MAX_LINE]
            parts = []


def _expand(text: str, variables: dict[str, str]) -> str:
    for _ in range(MAX_EXPANSIONS):
        text = VARIABLE.sub(lambda found: variables.get(found[1], f"${{{found[1]}}}"), text, count=50)[: 4 * MAX_LINE]
    return text


def _as_shell(line: str, automatic: dict[str, str]) -> str:
    line = re.sub(r"\$[$@<^]", lambda found: automatic.get(found[0], "$")[:MAX_LINE], line)
    return line.lstrip("@+- ")[: 4 * MAX_LINE]


READER = Reader(r"(?:GNUm|M|m)akefile|.*\.mk", tasks)
