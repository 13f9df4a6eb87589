"""What a pattern tells an agent to do that can be checked: against the repository, and against a case."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePosixPath

from wellworn.cases.shell.invocations import invocations
from wellworn.gates.passages import without_when
from wellworn.model.case import Action, Case
from wellworn.model.claim import PLACEHOLDER
from wellworn.model.pattern import Pattern
from wellworn.model.templates import fixed_folder, matcher
from wellworn.skills.entry import unwrap
from wellworn.text.mentions import Mention, includes, mentions


@dataclass(frozen=True)
class Instruction:
    text: str
    """A path, or a command."""
    action: Action | None
    """None for a command."""
    optional: bool = False


def instructions(pattern: Pattern) -> list[Instruction]:
    """From its steps. An entry that a person edited, or that is known only from a skill, has just its words."""
    if pattern.edited or not pattern.steps or pattern.origin == "taught":
        return _written(without_when(unwrap(pattern.markdown)))
    files = {s.path: Instruction(s.path, s.action, s.optional) for s in pattern.steps if s.kind == "file" and s.path}
    lines = {s.path: Instruction(s.path, "modify", True) for s in pattern.steps if s.kind == "line" and s.path}
    commands = [Instruction(s.text, None, s.optional) for s in pattern.steps if s.kind == "command" and s.text]
    return [*(lines | files).values(), *commands]


def _written(text: str) -> list[Instruction]:
    by_sentence: dict[tuple[int, str], list[Mention]] = {}
    for one in mentions(text):
        if one.is_code and not one.ruled_out:
            by_sentence.setdefault((one.line, one.sentence), []).append(one)
    found: dict[str, Instruction] = {}
    for (_, sentence), named in by_sentence.items():
        words = sentence.lower()
        optional = words.startswith(("if ", "on ", "optional")) or "if needed" in words
        first = named[0]
        if words.startswith(("run `", "verify with `")):
            found.setdefault(first.written, Instruction(first.written, None, optional))
        elif first.is_path and first.verb and not words.startswith(("write `", "remove `")):
            # After the first path, a bare name may as well be an identifier or an example.
            for one in (first, *(one for one in named[1:] if one.verb == "generate" and one.is_path)):
                action: Action = one.verb if one.verb in ("add", "delete") else "modify"
                path = one.text.replace("*", "<name>") if "*" in one.written else one.written.removeprefix("./")
                found.setdefault(path, Instruction(path, action, optional))
    return list(found.values())


class Tree:
    """The files at a commit, and their folders."""

    def __init__(self, paths: Collection[str]) -> None:
        self.files = frozenset(paths)
        deepest = {path.rpartition("/")[0] for path in paths}
        self.folders = {"", *deepest, *(str(parent) for folder in deepest for parent in PurePosixPath(folder).parents)}


def gone_paths(pattern: Pattern, tree: Tree) -> list[str]:
    """As in the proof: a literal path to change must exist, and so must the fixed folder of any other."""
    gone = []
    for one in instructions(pattern):
        if one.action is None or one.text.startswith(("/", "~", "$")):
            continue
        if one.action != "add" and not PLACEHOLDER.search(one.text):
            if one.text not in tree.files and one.text.rstrip("/") not in tree.folders:
                gone.append(one.text)
        elif fixed_folder(one.text) not in tree.folders:
            gone.append(f"{fixed_folder(one.text)}/")
    return list(dict.fromkeys(gone))


def carried_out(one: Instruction, case: Case) -> bool | None:
    """None if the case's source does not record that kind of thing."""
    if one.action is not None:
        paths = (file.path for file in case.files if file.action == one.action)
        return any(map(matcher(one.text).fullmatch, paths)) if case.files else None
    wanted = PLACEHOLDER.sub("*", one.text)
    ran = (text for command in case.commands for text in (command.run, *(i.text for i in invocations(command.run))))
    return any(includes(text, wanted) for text in ran) if case.commands else None
