"""Reads an entry's steps back from its text, as wellworn wrote it or as people have edited it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import groupby
from typing import Any, Literal

from wellworn.entries.duties import needs_in
from wellworn.entries.render import INSIDE, ITEM, MOSTLY_INSIDE, OPTIONAL, PART, USUALLY, WITH, regenerating
from wellworn.mining.claims import KINDS, file, line, written_step
from wellworn.mining.triggers import read_trigger
from wellworn.model.claim import Step
from wellworn.model.duty import Need
from wellworn.model.pattern import Pattern
from wellworn.model.tree import FileTree
from wellworn.model.trigger import PATH
from wellworn.skills.entry import claims_in, unwrap
from wellworn.text.lesson_facts import without_facts
from wellworn.text.markdown import unquoted
from wellworn.text.mentions import Mention, mentions
from wellworn.text.sentences import CHECKED, CONDITION, without_when
from wellworn.text.spans import Span, spans
from wellworn.wording import listed

Role = Literal["path", "line", "error", "command"]

FIRST_RELEASES_GENERATED = "Regenerate, never edit by hand: "
LISTED = re.compile(r"\d{1,9}[.)] +|[-*+] +")
LEADS: dict[Role, re.Pattern[str]] = {
    "path": re.compile(r"\b(?:create|edit|update|delete|regenerate|in|one of|that matches|by hand:) $", re.IGNORECASE),
    "line": re.compile(r"(?:\bwrite|\bremove|`, with) $"),
    "error": re.compile(r"(?:^- On|\bfails? with|\bif you see|\berror):? $", re.IGNORECASE),
}
"""In a person's own words, only those right before a code span tell what it is."""


def steps_of(pattern: Pattern) -> list[Step]:
    """An entry that a person edited, or that is known only from a skill, has just its words."""
    return list(pattern.steps) if pattern.steps and not pattern.edited else parse(pattern.markdown)


def parse(markdown: str) -> list[Step]:
    """In the order of the text, each once, and with no witnesses."""
    text, marked = unwrap(markdown), claims_in(markdown)
    if any(line[1] != CHECKED and read_trigger(line[2]).kind == PATH for line in CONDITION.finditer(text)):
        return [_needed(need, marked) for need in needs_in(text)]
    lines = without_facts(without_when(text)).split("\n")
    said: list[tuple[int, dict[str, Any]]] = []
    for numbers, sentences in _items(lines):
        if all(read := [_exactly(sentence) for sentence in sentences]):
            said += [(numbers[0], _qualified(fields, lines[numbers[0]])) for fields in read]
            lines[numbers[0] : numbers[-1] + 1] = [""] * len(numbers)
    files = {fields["path"] for _, fields in said if fields["kind"] == file.KIND.name}
    found = [(number, step) for number, fields in said for step in _steps(fields, marked, files)]
    # A heading may name the commands that the steps then give.
    found += _loosely("\n".join(re.sub(r"^### .*", "", one) if said else one for one in lines))
    return list({step.digest: step for _, step in sorted(found, key=lambda one: one[0])}.values())


def roles(lines: list[str]) -> list[dict[Span, Role]]:
    """What the code spans of each line are. Code is a command unless it is known to be something else."""
    found = [_roles_in(text, {}) for text in lines]
    for numbers, sentences in _items(lines):
        said = {(span.code, role) for one in sentences for span, role in _roles_in(one, _exactly(one)).items()}
        counts = Counter(code for code, _ in said)
        agreed = {code: role for code, role in said if counts[code] == 1}
        for number in numbers:
            found[number] = {span: agreed.get(span.code, role) for span, role in found[number].items()}
    return found


def gone_paths(pattern: Pattern, tree: FileTree) -> list[str]:
    steps = [step for step in steps_of(pattern) if step.path and not step.path.startswith(("/", "~", "$"))]
    new = {step.path for step in file.KIND.of(steps) if step.action == "add"}
    return list(dict.fromkeys(filter(None, (tree.gone(step.path or "", is_new=step.path in new) for step in steps))))


def _items(lines: list[str]) -> Iterator[tuple[range, list[str]]]:
    """The lines of each item of a list, and its sentences with one step in each."""
    for start, text in enumerate(list(lines)):
        if bullet := LISTED.match(text):
            end = next((n for n in range(start + 1, len(lines)) if not lines[n].startswith(ITEM)), len(lines))
            nested = [inner.removeprefix(ITEM).strip() for inner in lines[start + 1 : end]]
            item = text[bullet.end() :].strip().removesuffix(".")
            sure = item.removeprefix(USUALLY)
            yield range(start, end), _unfolded(item if sure == item else sure[:1].upper() + sure[1:], nested)


def _qualified(fields: dict[str, Any], item: str) -> dict[str, Any]:
    """With what the first line of its item says of all the files in it."""
    if fields["kind"] != file.KIND.name:
        return fields
    item = LISTED.sub("", item, count=1).strip().removesuffix(".")
    made_with = fields.get("made_with") or _regenerated(item.removeprefix(USUALLY))[1]
    return {**fields, "made_with": made_with, "usually": item.startswith(USUALLY)}


def _needed(need: Need, marked: Collection[str]) -> Step:
    fields = {"kind": file.KIND.name, **need._asdict()}
    made = written_step(**fields, action="add")
    return made if need.adds or made.digest in marked else written_step(**fields, action="modify")


def _unfolded(item: str, nested: list[str]) -> list[str]:
    code = [span.written for span in spans(item)]
    if paths := _regenerated(item)[0]:
        return [f"Regenerate {path}" for path in paths]
    for sure in range(2, 0 if nested else len(code) + 1):
        mostly = f"{MOSTLY_INSIDE}{listed(code[sure:])}" if code[sure:] else ""
        if item.endswith(inside := f"{INSIDE}{listed(code[1:sure])}{mostly}"):
            return [item.removesuffix(inside)]
    is_lead = len(code) == 1 and nested and item.startswith(f"Create {code[0]}{WITH}")
    if is_lead or (code and item == f"Create {code[0]}{WITH} {code[-1]}"):
        return [f"Create {code[0]}", *(f"In {code[0]}, write {text}" for text in [*code[1:], *nested])]
    return [f"In {code[0]}, {rest}" for rest in nested] if code and item == f"In {code[0]}:" else [item, *nested]


def _regenerated(item: str) -> tuple[list[str], str | None]:
    """The code spans of its generated files, and their command."""
    item = item.replace(f" {PART}`", " `")
    found = list(spans(item))
    made_with = unquoted(found.pop(0).code) if found and item.lower().startswith("run ") else None
    written = [span.written for span in found]
    forms = [FIRST_RELEASES_GENERATED + ", ".join(written), regenerating([s.code for s in found] or [""], made_with)]
    return (written, made_with) if any(item.lower() == form.removesuffix(".").lower() for form in forms) else ([], None)


def _exactly(sentence: str) -> dict[str, Any]:
    for kind in KINDS:
        bare = sentence if kind.is_note else sentence.removesuffix(OPTIONAL)
        for form in kind.forms:
            if (fields := form.read(bare)) is not None:
                return {"kind": kind.name, "optional": bare != sentence, **fields}
    return {}


def _roles_in(sentence: str, fields: dict[str, Any]) -> dict[Span, Role]:
    """`fields` are those of the form that the sentence has, if it has one."""

    def role(span: Span, earlier: Role | None) -> Role:
        if not fields:
            before = sentence[max(0, span.start - 20) : span.start]
            if earlier == "path" and before.endswith(("`, ", "` and ")) and " " not in span.code:
                return "path"
            return next((role for role, lead in LEADS.items() if lead.search(before)), "command")
        if fields["kind"] == line.KIND.name:
            return "path" if span.code == fields["path"] else "line"
        if unquoted(span.code) == fields.get("text"):
            return "command"
        slots: dict[str | None, Role] = {fields.get("trigger"): "error", fields.get("path"): "path"}
        return slots.get(span.code, "command")

    found: dict[Span, Role] = {}
    for span in spans(sentence):
        found[span] = role(span, next(reversed(found.values()), None))
    return found


def _steps(fields: dict[str, Any], marked: Collection[str], files: Collection[str]) -> Iterator[Step]:
    """The text leaves out two things, which the hashes in its marker tell."""
    if fields.get("generated"):
        made = written_step(**fields, action="add")
        yield made if made.digest in marked else written_step(**fields, action="modify")
        return
    step = written_step(**fields)
    if fields["kind"] == line.KIND.name and step.path not in files:
        # "In `file`, write `line`" mostly stands for the step to edit that file too.
        edited = written_step(kind=file.KIND.name, action="modify", path=step.path)
        if edited.digest in marked or step.digest not in marked:
            yield edited
    yield step


def _loosely(text: str) -> Iterator[tuple[int, Step]]:
    """A sentence in a person's own words gives the file or the command that it is plainly about."""
    code = (one for one in mentions(text) if one.is_code and not one.ruled_out)
    for (number, sentence), named in groupby(code, lambda one: (one.line, one.sentence.lower())):
        first, *others = named
        optional = sentence.startswith(("if ", "on ", "optional")) or OPTIONAL in sentence
        if sentence.startswith(("run `", "verify with `")):
            yield number - 1, written_step(kind="command", text=first.written, optional=optional)
        elif first.is_path and first.verb and not sentence.startswith(("write `", "remove `")):
            # After the first path, a bare name may as well be an identifier or an example.
            paths = (first, *(one for one in others if one.verb == "generate" and one.is_path))
            yield from ((number - 1, _file(one, optional)) for one in paths)


def _file(one: Mention, optional: bool) -> Step:
    action = one.verb if one.verb in ("add", "delete") else "modify"
    path = one.text.replace("*", "<name>") if "*" in one.written else one.written.removeprefix("./")
    return written_step(kind="file", action=action, path=path, optional=optional, generated=one.verb == "generate")
