"""A pattern's text, as it is appended to a skill. It holds no dates or counts: those go in the pull request."""

from collections.abc import Iterator, Sequence

from wellworn.mining.claims import describe, file, kind_of, line
from wellworn.model.claim import Step
from wellworn.model.pattern import Pattern
from wellworn.skills.entry import wrap
from wellworn.text.markdown import code, plain, quoting

OPTIONAL, WITH, ITEM = " if needed", ", with", "    - "
GENERATED = "Regenerate, never edit by hand: "


def render(pattern_id: str, title: str, when: str, steps: Sequence[Step]) -> str:
    notes = [step for step in steps if kind_of(step).is_note]
    procedure = _procedure([step for step in steps if step not in notes])
    blocks = [
        f"### {plain(title)}",
        f"When: {quoting(when)}" if when else "",
        "\n".join(f"{number}. {text}" for number, text in enumerate(procedure, 1)),
        "\n".join(f"- {describe(step)}." for step in notes),
    ]
    return wrap(pattern_id, "\n\n".join(filter(None, blocks)), [step.digest for step in steps])


def written(pattern: Pattern, pattern_id: str) -> Pattern:
    return pattern.but(id=pattern_id, markdown=render(pattern_id, pattern.title, pattern.when, pattern.steps))


def _procedure(steps: Sequence[Step]) -> Iterator[str]:
    """A file is one item with its lines, and so are all the generated files. `parse` undoes this."""
    files, lines = file.KIND.of(steps), line.KIND.of(steps)
    for step in files:
        if not step.generated:
            own = [one for one in lines if one.path == step.path and step.action in ("modify", one.action)]
            own = [] if step.action == "delete" else own
            lines = [one for one in lines if one not in own]
            yield _with_lines(step, own)
    yield from (f"{describe(step)}." for step in lines)
    if generated := [code(step.path or "") for step in files if step.generated]:
        yield f"{GENERATED}{', '.join(generated)}."
    for step in steps:
        if kind_of(step) not in (file.KIND, line.KIND):
            yield f"{describe(step)}{OPTIONAL * step.optional}."


def _with_lines(step: Step, lines: list[Step]) -> str:
    if not lines:
        return f"{describe(step)}."
    if step.action == "add":
        lead, items = f"{describe(step)}{WITH}", [code(one.text or "") for one in lines]
    else:
        lead = f"In {code(step.path or '')},"
        items = [describe(one).removeprefix(f"{lead} ") for one in lines]
    if len(items) == 1:
        return f"{lead} {items[0]}."
    return f"{lead.removesuffix(',')}:" + "".join(f"\n{ITEM}{item}" for item in items)
