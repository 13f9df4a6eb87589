"""Whether witnesses came to a claim by themselves, or copied it from something that they read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from wellworn.cases.independence import prompts
from wellworn.mining.claims.line_forms import OPEN_VALUE
from wellworn.model.case import Case
from wellworn.model.claim import PLACEHOLDER, Claim

SHARED_TASK = "the task that they were all given"
DISTINCTIVE_LETTERS = 4
LONGEST_VALUE = 80
SHARED_PASSAGE = 24
"""This many letters beside a claim, the same in two tasks, were pasted and not thought up twice."""
NOT_A_LETTER = re.compile(r"[\W_]+")
ONE_WORD = re.compile(r"\W*([A-Za-z][a-z]*[(\[]|[A-Z]+[(\[])\W*")
URL = re.compile(r"https?://[^\s\"'<>)`]{8,}")
SHOWS_OWN_EDITS = re.compile(r"\bgit\b.*\b(diff|show|status|commit|add)\b")
BUILD_FILES = {
    r"(^|/)((GNU)?[Mm]akefile|\w+\.mk)$": "make",
    r"(^|/)package\.json$": "npm pnpm yarn bun npx",
    r"(^|/)\.?[Jj]ustfile$": "just",
    r"(^|/)Taskfile\.ya?ml$": "task",
    r"(^|/)\.?mise\.toml$": "mise",
    r"(^|/)Rakefile$": "rake bundle",
    r"(^|/)(tox\.ini|noxfile\.py|pyproject\.toml)$": "tox nox uv poetry pdm hatch poe pytest ruff mypy",
}


def origins(claim: Claim, witnesses: Sequence[Case]) -> dict[str, str]:
    """By case id, the name of what each witness could have copied the claim from. Those with none are left out."""
    parts = _distinctive_parts(claim)
    if not parts:
        return {}
    found = {case.id: SHARED_TASK for case in _given_one_task(claim, parts, witnesses)}
    for case in witnesses:
        if name := next((name for name, text in _read_by(case, claim) if _tells(text, parts, claim)), None):
            found[case.id] = name
    return found


@lru_cache(maxsize=512)
def _letters(text: str) -> str:
    """Case, spacing, quotes and markup can all differ between a source and what is copied from it."""
    return NOT_A_LETTER.sub("", text).casefold()


def _wording(claim: Claim) -> str:
    """What a source would have to say. A command's `cd` is left out, since a source can put that in other words."""
    if claim.kind == "file":
        is_one_new_file = claim.action == "add" and not PLACEHOLDER.search(claim.path or "")
        return (claim.path or "").rpartition("/")[2] if is_one_new_file else ""
    return re.sub(r"^cd \S+ && ", "", claim.text or claim.trigger or "")


def _distinctive_parts(claim: Claim) -> list[str]:
    placeholder = OPEN_VALUE if claim.kind == "line" else PLACEHOLDER
    parts = [part for part in map(_letters, placeholder.split(_wording(claim))) if part]
    return parts if sum(map(len, parts)) >= DISTINCTIVE_LETTERS else []


def _could_hold(text: str, claim: Claim) -> bool:
    """A line of one plain word, such as `EXPORTERS["<name>"] = "<name>"`, is told from prose by its punctuation."""
    one_word = claim.kind == "line" and ONE_WORD.fullmatch(OPEN_VALUE.sub("", claim.text or ""))
    return not one_word or one_word[1] in text


def _locate(letters: str, parts: list[str]) -> tuple[int, int] | None:
    """Where the parts stand in order, with no more than a placeholder's value between them."""
    start = letters.find(parts[0])
    while start >= 0:
        end = start + len(parts[0])
        for part in parts[1:]:
            if (at := letters.find(part, end, end + LONGEST_VALUE + len(part))) < 0:
                break
            end = at + len(part)
        else:
            return start, end
        start = letters.find(parts[0], start + 1)
    return None


def _tells(text: str, parts: list[str], claim: Claim) -> bool:
    return bool(_could_hold(text, claim) and _locate(_letters(text), parts)) or any(
        url in text for url in URL.findall(claim.text or "")
    )


def _given_one_task(claim: Claim, parts: list[str], witnesses: Sequence[Case]) -> list[Case]:
    """People who ask for the same thing in their own words are independent. A pasted passage is not."""
    passages = [
        {passage for prompt in prompts(case) if _could_hold(prompt, claim) for passage in _passages(prompt, parts)}
        for case in witnesses
    ]
    counts = Counter(passage for own in passages for passage in own)
    return [case for case, own in zip(witnesses, passages, strict=True) if any(counts[passage] > 1 for passage in own)]


def _passages(prompt: str, parts: list[str]) -> set[tuple[int, str]]:
    """The stretches of the prompt around the claim, each with how much of it comes before."""
    letters = _letters(prompt)
    if not (span := _locate(letters, parts)):
        return set()
    before, after = letters[: span[0]], letters[span[1] :]
    reach = min(SHARED_PASSAGE, len(before) + len(after))
    lefts = range(max(0, reach - len(after)), min(reach, len(before)) + 1)
    # A short order can be pasted onto unlike tasks, so the sentence that holds it is compared too.
    sentences = map(_letters, re.split(r"(?<=[.!?])\s+|\n", prompt))
    return {(left, before[len(before) - left :] + after[: reach - left]) for left in lefts} | {
        (-1, sentence) for sentence in sentences if _locate(sentence, parts)
    }


def _read_by(case: Case, claim: Claim) -> Iterator[tuple[str, str]]:
    """The name and text of all that the case read before it could have made the claim."""
    for source in case.sources:
        if claim.kind == "line" and _is_edited(source.name, case):
            yield source.name, _remarks_on(claim, source.text)
        elif not _defines(source.name, claim):
            yield source.name, source.text
    own = _letters(_wording(claim))
    for command in case.commands:
        made_already = claim.path in command.edited if claim.path else own in _letters(command.run)
        if made_already:
            break
        shows_own_edit = claim.path and SHOWS_OWN_EDITS.search(command.run)
        if command.output and claim.kind != "recovery" and not shows_own_edit:
            if claim.kind == "line" and claim.path and claim.path in command.run:
                yield claim.path, _remarks_on(claim, command.output)
            elif not any(_defines(word, claim) for word in command.run.split()):
                yield f"the output of `{command.run[:60]}`", command.output


def _is_edited(name: str, case: Case) -> bool:
    return any(name == file.path or name.endswith(f"/{file.path}") for file in case.files)


def _remarks_on(claim: Claim, code: str) -> str:
    """The file under edit may hold the same line as ordinary context. A comment that dictates it is a source."""
    if claim.action == "delete":
        return ""
    return "\n".join(found[0] for found in re.finditer(r'(?s:""".{0,2000}?""")|(?:#|//|/\*|<!--).*', code))


def _defines(name: str, claim: Claim) -> bool:
    """Whether this is the build file of the tool that the command runs."""
    tool = _wording(claim).partition(" ")[0]
    is_command = claim.kind in ("command", "recovery")
    return is_command and any(tool in tools.split() and re.search(file, name) for file, tools in BUILD_FILES.items())
