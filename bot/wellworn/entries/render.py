"""A pattern's text, as it is appended to a skill. It holds no dates or counts: those go in the pull request."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from wellworn.mining.claims import correction, describe, file, kind_of, line
from wellworn.mining.triggers import read_trigger
from wellworn.model.claim import Step
from wellworn.model.file_roles import CHANGELOG, FRAGMENT
from wellworn.model.pattern import Example, Fact, Pattern
from wellworn.model.shapes import matcher
from wellworn.model.trigger import LESSONS, PATH, Trigger
from wellworn.skills.entry import wrap
from wellworn.text.conditions import condition, titled
from wellworn.text.markdown import code, command, plain, quoting
from wellworn.text.sentences import CHECKED
from wellworn.wording import listed

OPTIONAL, WITH, ITEM = " if needed", ", with", "    - "
OFTEN, SHORT_COMMIT = "Often also: ", 10
INSIDE, MOSTLY_INSIDE = ", inside ", ", and in most cases inside "
PART = "the marked part of "
USUALLY = "Usually, "


def render(
    pattern_id: str,
    title: str,
    when: str,
    steps: Sequence[Step],
    checked: Trigger | None = None,
    example: Example | None = None,
    often: Sequence[Step] = (),
    facts: Sequence[Fact] = (),
) -> str:
    notes = [step for step in steps if kind_of(step).is_note]
    # An imported convention may have steps of any kind.
    are_needs = all(kind_of(step) is file.KIND and step.action != "delete" for step in steps if step not in notes)
    write = _duties if are_needs and read_trigger(when).kind == PATH else _procedure
    procedure = write([step for step in steps if step not in notes])
    blocks = [
        f"### {heading(title, when, steps)}",
        f"When: {quoting(when)}" if when else "",
        _pointing_to(example, steps) if example else "",
        "\n".join(f"{number}. {text}" for number, text in enumerate(procedure, 1)),
        "\n".join(f"- {describe(step)}." for step in notes),
        *(fact.text for fact in facts),
        f"{OFTEN}{listed([code(step.path or '') for step in often])}." if often else "",
        f"{CHECKED}: {quoting(condition(*checked.whens))}" if checked else "",
    ]
    return wrap(pattern_id, "\n\n".join(filter(None, blocks)), [step.digest for step in steps])


def heading(title: str, when: str, steps: Sequence[Step]) -> str:
    """A lesson's title is mostly commands, and is hard to read unless they are set as code."""
    if (trigger := read_trigger(when)).kind not in LESSONS:
        return plain(title)
    commands = [trigger.command, *(step.text for step in steps if kind_of(step) is not correction.KIND)]
    typed = {word for one in commands for word in (one or "").split()}
    runs = groupby(title.split(), key=typed.__contains__)
    return " ".join((command if is_typed else plain)(" ".join(words)) for is_typed, words in runs)


def written(pattern: Pattern, pattern_id: str) -> Pattern:
    return pattern.but(id=pattern_id, markdown=render(pattern_id, **wording_of(pattern)))


def wording_of(pattern: Pattern) -> dict[str, Any]:
    """All that its text is written from."""
    return {name: getattr(pattern, name) for name in ("title", "when", "steps", "checked", "example", "often", "facts")}


def _pointing_to(example: Example, steps: Sequence[Step]) -> str:
    """Git shows a merge's diff only when asked."""
    show = code(f"git show {'--first-parent ' * example.is_merge}{example.commit and example.commit[:SHORT_COMMIT]}")
    path = example.files[0]
    if example.commit and FRAGMENT.search(path):
        return f"For the format, see {code(f'git show {example.commit[:SHORT_COMMIT]}:{path}')}."
    shaped = [step for step in steps if step.path != path and matcher(step.path or "").fullmatch(path)]
    if any(step.action == "add" for step in shaped):
        return f"Model it on {code(path)}{f' ({show} is that whole change)' if example.commit else ''}."
    if not example.commit:
        return f"One such file is {code(path)}." if shaped else ""
    return f"Model it on the change{f' to {code(path)}' if shaped else ''} that {show} prints."


def _duties(steps: Sequence[Step]) -> Iterator[str]:
    """A convention does not know whether an unmarked file is written by hand, so it never says to edit one."""
    for step in steps:
        if not step.generated:
            edit = "Register it in" if step.registers else "List it in" if step.lists else "Update"
            verb = "Create" if step.action == "add" else edit
            files = "every one of " if step.every else "a file that matches " * ("*" in (step.path or ""))
            inside = f"{INSIDE}{listed([code(name) for name in step.within])}" if step.within else ""
            named = f", named like {listed([code(name) for name in step.named], 'or')}" if step.named else ""
            item = describe(step) if step.made_with else f"{verb} {files}{code(step.path or '')}{inside}{named}"
            yield _hedged(f"{item}.", step) + _unless_unnoticed(step)
    yield from _generated(steps)


def _unless_unnoticed(step: Step) -> str:
    is_for_users = step.usually and any(role.search(step.path or "") for role in (CHANGELOG, FRAGMENT))
    return " A change that users will not notice needs none." if is_for_users else ""


def _generated(files: Sequence[Step]) -> Iterator[str]:
    """One item for all that one command writes."""
    made: dict[tuple[bool, str | None], list[Step]] = defaultdict(list)
    for step in files:
        if step.generated:
            made[step.usually, step.made_with].append(step)
    for (_, made_with), steps in made.items():
        parts = [step.path or "" for step in steps if step.partly]
        yield _hedged(regenerating([step.path or "" for step in steps], made_with, parts), steps[0])


def regenerating(paths: Sequence[str], made_with: str | None, parts: Sequence[str] = ()) -> str:
    verb = f"Run {command(made_with)} to regenerate" if made_with else "Regenerate"
    are_many = len(paths) > 1 or "*" in paths[0]
    named = listed([PART * (path in parts) + code(path) for path in paths])
    return f"{verb} {named}. Never edit {'them' if are_many else 'it'} by hand."


def _hedged(item: str, step: Step) -> str:
    always = f" It is expected of a change{titled(step.always_for)}." if step.always_for else ""
    return f"{USUALLY}{item[0].lower()}{item[1:]}{always}" if step.usually else item


def _procedure(steps: Sequence[Step]) -> Iterator[str]:
    """A file is one item with its lines, and so are all the generated files. `parse` undoes this."""
    files, lines = file.KIND.of(steps), line.KIND.of(steps)
    for step in files:
        if not step.generated:
            own = [one for one in lines if one.path == step.path and step.action in ("modify", one.action)]
            own = [] if step.action == "delete" or step.every or step.made_with else own
            lines = [one for one in lines if one not in own]
            yield _hedged(_with_lines(step, own), step)
    yield from (f"{describe(step)}." for step in lines)
    yield from _generated(files)
    for step in steps:
        if kind_of(step) not in (file.KIND, line.KIND):
            yield f"{describe(step)}{OPTIONAL * step.optional}."


def _with_lines(step: Step, lines: list[Step]) -> str:
    if not lines:
        return f"{describe(step)}{'' if step.made_with else _inside(step)}."
    if step.action == "add":
        lead, items = f"{describe(step)}{WITH}", [code(one.text or "") for one in lines]
    else:
        lead = f"In {code(step.path or '')},"
        items = [describe(one).removeprefix(f"{lead} ") for one in lines]
    if len(items) == 1:
        return f"{lead} {items[0]}."
    return f"{lead.removesuffix(',')}:" + "".join(f"\n{ITEM}{item}" for item in items)


def _inside(step: Step) -> str:
    some = [name for name in step.within if name in step.not_always_within]
    places = ((INSIDE, [name for name in step.within if name not in some]), (MOSTLY_INSIDE, some))
    return "".join(lead + listed([code(name) for name in names]) for lead, names in places if names)
