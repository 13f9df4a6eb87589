"""A pattern's text, as it is appended to a skill. It holds no dates or counts: those go in the pull request."""

from collections.abc import Iterator, Sequence

from wellworn.model.claim import Step
from wellworn.skills.entry import wrap
from wellworn.text.markdown import code, command, plain

FILE_VERBS = {"add": "Create", "modify": "Edit", "delete": "Delete"}


def render(pattern_id: str, title: str, when: str, steps: Sequence[Step]) -> str:
    numbered = [f"{number}. {text}" for number, text in enumerate(_procedure(steps), 1)]
    notes = [f"- {_note(step)}" for step in steps if step.kind in ("recovery", "correction")]
    blocks = [f"### {plain(title)}", f"When: {_prose(when)}" if when else "", "\n".join(numbered), "\n".join(notes)]
    return wrap(pattern_id, "\n\n".join(filter(None, blocks)), [step.digest for step in steps])


def describe(step: Step) -> str:
    """One step by itself, as Markdown."""
    if step.kind == "file":
        return f"{'Regenerate' if step.generated else FILE_VERBS[step.action or 'modify']} {code(step.path or '')}"
    if step.kind == "line":
        return f"In {code(step.path or '')}, {_line(step)}"
    if step.kind == "command":
        return f"{'Verify with' if step.verifies else 'Run'} {command(step.text or '')}"
    return _note(step).removesuffix(".")


def _procedure(steps: Sequence[Step]) -> Iterator[str]:
    files = [step for step in steps if step.kind == "file"]
    written = {step.path for step in files if not step.generated}
    for file in files:
        if not file.generated:
            yield _file(file, [step for step in steps if step.kind == "line" and step.path == file.path])
    yield from (f"{describe(step)}." for step in steps if step.kind == "line" and step.path not in written)
    if generated := [code(step.path or "") for step in files if step.generated]:
        yield f"Regenerate, never edit by hand: {', '.join(generated)}."
    for step in steps:
        if step.kind == "command":
            yield f"{describe(step)}{' if needed' if step.optional else ''}."


def _file(file: Step, lines: list[Step]) -> str:
    if not lines:
        return f"{describe(file)}."
    if file.action == "add":
        lead, items = f"{describe(file)}, with", [code(line.text or "") for line in lines]
    else:
        lead, items = f"In {code(file.path or '')},", [_line(line) for line in lines]
    if len(items) == 1:
        return f"{lead} {items[0]}."
    return f"{lead.removesuffix(',')}:" + "".join(f"\n    - {item}" for item in items)


def _line(step: Step) -> str:
    verb = "remove" if step.action == "delete" else "write"
    return f"{verb} {code(step.text or '')}"


def _note(step: Step) -> str:
    if step.kind == "recovery":
        fix = f"edit {code(step.path)}" if step.path else f"run {command(step.text or '')}"
        return f"On {code(step.trigger or 'an error')}: {fix}, then try again."
    if step.trigger and step.text:
        return f"Avoid: {plain(step.trigger)}. Instead: {plain(step.text)}."
    return f"Avoid: {plain(step.trigger)}." if step.trigger else f"Remember: {plain(step.text or '')}."


def _prose(text: str) -> str:
    """Backticks of ours mark code. All else is escaped."""
    parts = text.split("`")
    if len(parts) != 3:
        return plain(text)
    return f"{plain(parts[0])} {command(parts[1])}{plain(parts[2])}"
