"""Patterns as Markdown, both ways. All that is read is what a person sees: nothing rides along in comments."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from wellworn.errors import InputError
from wellworn.text.forms import Form
from wellworn.text.markdown import code, plain, quoting, unescaped
from wellworn.text.spans import rewritten, spans
from wellworn.transfer.bundle import MAX_LINE, VERSION, SharedPattern, SharedStep
from wellworn.transfer.json_form import check_count, check_version, first_fault, validated

TITLE = re.compile(r"#\s+wellworn\s+patterns,?\s+version\s+(\S+)", re.IGNORECASE)
HEADING = re.compile(r"##\s+(.*)")
ITEM = re.compile(r"(?:\d{1,9}[.)]|[-*+])\s+(.*)")
FIELD = re.compile(r"[*_]{0,2}(when|agents|tools|tags)[*_]{0,2}:[*_]{0,2}(.*)", re.IGNORECASE)
OPTIONAL = " if needed"
# These sentences are the format. They are not the wording of entries, which may change from release to release.
SENTENCES = [
    Form("Generate {path}", kind="file", action="add", generated=True),
    Form("Regenerate {path}", kind="file", action="modify", generated=True),
    Form("Delete the generated {path}", kind="file", action="delete", generated=True),
    Form("Create {path}", kind="file", action="add"),
    Form("Edit {path}", kind="file", action="modify"),
    Form("Delete {path}", kind="file", action="delete"),
    Form("In {path}, write {text}", kind="line", action="add"),
    Form("In {path}, remove {text}", kind="line", action="delete"),
    Form("Verify with {text}", kind="command", verifies=True),
    Form("Run {text}", kind="command"),
    Form("On {trigger}, run {text}", kind="recovery"),
    Form("On {trigger}, edit {path}", kind="recovery"),
    Form("Instead of {trigger}: {text}", kind="correction"),
    Form("Avoid {trigger}", kind="correction"),
    Form("Remember {text}", kind="correction"),
]
# The first readers of version 1 refuse a file with a sentence that they do not know, but take any quoted text. So a
# pattern that needs one of these is written as a quotation, from which later readers get its steps back.
USUALLY, CHECKED = "Usually, ", "Checked when: "
LATER_SENTENCES = [
    Form(form.words.replace("{path}", files) + command, **form.fixed, every=files != "{path}")
    for form in SENTENCES
    if form.fixed["kind"] == "file"
    for files, command in (
        ("every one of {path}", " with {made_with}"),
        ("{path}", " with {made_with}"),
        ("every one of {path}", ""),
    )
    if form.fixed.get("generated") or not command
]


def write_markdown(patterns: Sequence[SharedPattern]) -> str:
    blocks = [f"# wellworn patterns, version {VERSION}"]
    for pattern in patterns:
        steps = [f"{number}. {sentence_of(step)}" for number, step in enumerate(pattern.steps, 1)]
        quoted = pattern.text.split("\n") if pattern.text else []
        if _is_later(pattern.steps, pattern.checked):
            steps, quoted = [], steps + (["", CHECKED + _with_code(pattern.checked)] if pattern.checked else [])
        lists = {"Agents": pattern.agents, "Tools": pattern.tools, "Tags": pattern.tags}
        blocks += [
            f"## {plain(pattern.title)}",
            f"When: {_with_code(pattern.when)}" if pattern.when else "",
            "\n".join(steps),
            "\n".join(f"> {line}" if line else ">" for line in quoted),
            *(f"{label}: {', '.join(map(code, names))}" for label, names in lists.items() if names),
        ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def read_markdown(text: str, name: str) -> list[SharedPattern]:
    lines = [(number, line) for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1) if line.strip()]
    if not lines or not (title := TITLE.fullmatch(lines[0][1].strip()[:MAX_LINE])):
        start = f"`# wellworn patterns, version {VERSION}`"
        raise InputError(f"{name} is not from `wellworn export`: it is not JSON, and does not start with {start}.")
    check_version(title[1], name)
    drafts: list[tuple[str, dict[str, Any]]] = []
    for number, line in lines[1:]:
        place = f"{name}, line {number}"
        if len(line) > 4 * MAX_LINE and not line.lstrip().startswith(">"):
            raise InputError(f"{place} is longer than {4 * MAX_LINE:,} characters.")
        if heading := HEADING.fullmatch(line.strip()):
            drafts.append((place, {"title": unescaped(heading[1]), "steps": [], "text": []}))
            check_count(len(drafts), name)
        elif drafts:
            _read_line(line.lstrip(), drafts[-1][1], place)
        elif ITEM.match(line.strip()):
            raise InputError(f"{place}: this step comes before any pattern's `## Title`.")
    return [validated(fields | _from_quotation(fields), place) for place, fields in drafts]


def sentence_of(step: SharedStep) -> str:
    form = next(form for form in (*LATER_SENTENCES, *SENTENCES) if form.fits(vars(step)))
    sentence = f"{form.write(vars(step))}{OPTIONAL * step.optional}."
    return f"{USUALLY}{sentence[0].lower()}{sentence[1:]}" if step.usually else sentence


def _is_later(steps: Sequence[SharedStep], checked: str | None) -> bool:
    return bool(checked) or any(step.every or step.usually or step.made_with for step in steps)


def _from_quotation(draft: dict[str, Any]) -> dict[str, Any]:
    """Steps, if they are all that it holds and they had to be quoted. Else it is somebody's own text."""
    lines, checked = [line.strip() for line in draft["text"] if line.strip()], None
    if lines and lines[-1].startswith(CHECKED):
        checked = unescaped(lines.pop().removeprefix(CHECKED), around_code="`")
    items = [ITEM.fullmatch(line) for line in lines if len(line) <= 4 * MAX_LINE]
    with suppress(InputError):
        steps = [_step(item[1], "") for item in items if item]
        if steps and len(steps) == len(lines) and not draft["steps"] and _is_later(steps, checked):
            return {"steps": steps, "checked": checked, "text": ""}
    return {"text": "\n".join(draft["text"])}


def _read_line(line: str, draft: dict[str, Any], place: str) -> None:
    if line.startswith(">"):
        draft["text"].append(line[1:].removeprefix(" "))
    elif item := ITEM.fullmatch(line.strip()):
        draft["steps"].append(_step(item[1], place))
    elif field := FIELD.fullmatch(line.strip()):
        label, value = field[1].lower(), field[2].strip()
        if label in draft:
            raise InputError(f"{place}: this pattern already has a `{field[1]}:` line.")
        names = [span.code for span in spans(value)] or [word for word in value.split(",") if word.strip()]
        draft[label] = unescaped(value, around_code="`") if label == "when" else names
    else:
        expected = "`## Title`, `When:`, a numbered step, quoted text, `Agents:`, `Tools:` or `Tags:`"
        raise InputError(f"{place}: expected {expected}. Each takes one line.")


def _step(text: str, place: str) -> SharedStep:
    sentence = rewritten(text, _tidied).removesuffix(".")
    usually, optional = sentence.startswith(USUALLY.lower()), sentence.endswith(OPTIONAL)
    bare = sentence.removeprefix(USUALLY.lower()).removesuffix(OPTIONAL)
    if not (fields := next(filter(None, (form.read(bare) for form in (*SENTENCES, *LATER_SENTENCES))), None)):
        examples = "Create `PATH`, Edit `PATH`, In `PATH`, write `LINE`, or Run `COMMAND`"
        raise InputError(f"{place}: this is not a step. Steps read: {examples}.")
    try:
        return SharedStep(**fields, optional=optional, usually=usually)
    except ValidationError as error:
        raise InputError(f"{place}: {first_fault(error)}.") from None


def _tidied(words: str) -> str:
    """People type a step in any case and spacing, and their editors escape its punctuation."""
    return re.sub(r"\s+", " ", re.sub(r"\\(?=[,:.])", "", words.lower()))


def _with_code(text: str) -> str:
    """A `when` may quote one task, the paths of a convention, or a lesson's command and error, in backticks."""
    if re.fullmatch(r"`[^`]+` fails with `[^`]+`\.", text):
        return quoting(text)
    if task := re.fullmatch(r"([^`]+) `([^`]+)`(\.?)", text):
        return f"{plain(task[1])} {code(task[2])}{task[3]}"
    return quoting(text) if re.fullmatch(r"[^`]+(?: `[^`\s]+`(?:,| or))+ `[^`\s]+`\.?", text) else plain(text)
