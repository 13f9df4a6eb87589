"""Whether witnesses came to a claim by themselves, or copied it from something that they read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from wellworn.cases.independence import prompts
from wellworn.mining.claims import kind_of, risk_of
from wellworn.mining.claims.kind import Reading
from wellworn.mining.proof.rewording import Rewording
from wellworn.mining.thresholds import DISTINCTIVE_LETTERS, SHARED_PASSAGE
from wellworn.model.case import Case
from wellworn.model.claim import Claim
from wellworn.text import words
from wellworn.text.statements import terms
from wellworn.text.words import Similarity

SHARED_TASK = "the task that they were all given"
LONGEST_VALUE = 80
URL = re.compile(r"https?://[^\s\"'<>)`]{8,}")
SHOWS_OWN_EDITS = re.compile(r"\bgit\b.*\b(diff|show|status|commit|add)\b")


_flat = lru_cache(maxsize=512)(words.letters)


def origins(claim: Claim, witnesses: Sequence[Case], similarity: Similarity | None = None) -> dict[str, str]:
    """By case id, the name of what each witness could have copied the claim from. Those with none are left out."""
    kind = kind_of(claim)
    parts = [part for part in map(_flat, kind.wording(claim)) if part]
    if sum(map(len, parts)) < DISTINCTIVE_LETTERS:
        return {}
    found = {case.id: SHARED_TASK for case in _given_one_task(claim, parts, witnesses)}
    reworded = None
    if similarity and kind.can_be_reworded:
        wording = " ".join(kind.wording(claim))
        reworded = Rewording(wording, similarity, is_risky=bool(risk_of(claim)), topic=_topic(witnesses))
    for case in witnesses:
        read = [(one.name, kind.dictating(claim, one)) for one in _read_by(case, claim, parts)]
        if name := next((name for name, text in read if _tells(text, parts, claim)), None):
            found[case.id] = name
        elif reworded and (name := reworded.source_among(read)):
            found[case.id] = f"{name} (in other words)"
    return found


def _topic(witnesses: Sequence[Case]) -> set[str]:
    """The stems that every witness has in the paths that it changed."""
    stems = [{stem for file in case.files for stem in terms(file.path)} for case in witnesses]
    return set.intersection(*stems) if stems else set()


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
    return bool(_locate(_flat(text), parts)) or any(url in text for url in URL.findall(claim.text or ""))


def _given_one_task(claim: Claim, parts: list[str], witnesses: Sequence[Case]) -> list[Case]:
    """People who ask for the same thing in their own words are independent. A pasted passage is not."""
    dictating = kind_of(claim).dictating
    asked = [[dictating(claim, Reading(SHARED_TASK, prompt)) for prompt in prompts(case)] for case in witnesses]
    passages = [{passage for prompt in own for passage in _passages(prompt, parts)} for own in asked]
    counts = Counter(passage for own in passages for passage in own)
    return [case for case, own in zip(witnesses, passages, strict=True) if any(counts[passage] > 1 for passage in own)]


def _passages(prompt: str, parts: list[str]) -> set[tuple[int, str]]:
    """The stretches of the prompt around the claim, each with how much of it comes before."""
    letters = _flat(prompt)
    if not (span := _locate(letters, parts)):
        return set()
    before, after = letters[: span[0]], letters[span[1] :]
    reach = min(SHARED_PASSAGE, len(before) + len(after))
    lefts = range(max(0, reach - len(after)), min(reach, len(before)) + 1)
    # A short order can be pasted onto unlike tasks, so the sentence that holds it is compared too.
    sentences = map(_flat, re.split(r"(?<=[.!?])\s+|\n", prompt))
    return {(left, before[len(before) - left :] + after[: reach - left]) for left in lefts} | {
        (-1, sentence) for sentence in sentences if _locate(sentence, parts)
    }


def _read_by(case: Case, claim: Claim, parts: list[str]) -> Iterator[Reading]:
    """All that the case read before it could have made the claim."""
    for source in case.sources:
        is_edited = any(f"/{source.name}".endswith(f"/{file.path}") for file in case.files)
        yield Reading(source.name, source.text, [source.name], is_under_edit=is_edited)
    for command in case.commands:
        if claim.path in command.edited if claim.path else "".join(parts) in _flat(command.run):
            break
        if command.output and not (claim.path and SHOWS_OWN_EDITS.search(command.run)):
            shown = claim.path if claim.path and claim.path in command.run else None
            name = shown or f"the output of `{command.run[:60]}`"
            yield Reading(name, command.output, command.run.split(), is_output=True, is_under_edit=bool(shown))
