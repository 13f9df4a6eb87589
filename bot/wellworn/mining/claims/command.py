"""`command` claims: what a case ran, in order."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from wellworn.cases.shell.invocations import Invocation, invocations
from wellworn.cases.shell.outcomes import Ending, endings
from wellworn.cases.shell.programs import verifies
from wellworn.mining.claims import correction
from wellworn.mining.claims.alignment import align, consensus_order
from wellworn.mining.claims.command_placeholders import generalise, key_with_placeholders
from wellworn.mining.claims.kind import ClaimKind, Proved, Reading
from wellworn.mining.thresholds import OPTIONAL_BELOW
from wellworn.model.case import Case, Command
from wellworn.model.claim import NAMED_PLACEHOLDER, Claim, Step
from wellworn.model.shapes import PLACEHOLDER
from wellworn.model.templates import SLOT
from wellworn.text.forms import Form
from wellworn.text.mentions import includes

# To a shell, `<name>` is two redirections, so a word stands in for it while the command is parsed.
STAND_IN = "WELLWORNVALUE"
INTO_FOLDER = re.compile(r"^cd (?:[\w./-]+|<folder>) && ")
BUILD_FILES = {
    r"(^|/)((GNU)?[Mm]akefile|\w+\.mk)$": "make",
    r"(^|/)package\.json$": "npm pnpm yarn bun npx",
    r"(^|/)\.?[Jj]ustfile$": "just",
    r"(^|/)Taskfile\.ya?ml$": "task",
    r"(^|/)\.?mise\.toml$": "mise",
    r"(^|/)Rakefile$": "rake bundle",
    r"(^|/)(tox\.ini|noxfile\.py|pyproject\.toml)$": "tox nox uv poetry pdm hatch poe pytest ruff mypy",
}


def records(case: Case) -> bool:
    return bool(case.commands) or case.origin == "session"


def claims(cases: Sequence[Case]) -> list[list[Claim]]:
    runs = [[found for command in case.commands for found in _steps(command)] for case in cases]
    sequences, texts = in_shared_words(cases, runs)
    if any(len(set(sequence)) < len(sequence) for sequence in sequences):
        holders = Counter(key for sequence in sequences for key in set(sequence))
        order = consensus_order([[key for key in sequence if holders[key] > 1] for sequence in sequences])
        sequences = [align(sequence, order) for sequence in sequences]
    by_key = {key: Claim(kind="command", text=text, key=key) for key, text in texts.items()}
    return [[by_key[key] for key in sequence] for sequence in sequences]


def not_failed(command: Command) -> Sequence[Invocation]:
    return [one for one, ending in endings(command) if ending in (Ending.PASSED, Ending.UNKNOWN)]


def _steps(command: Command) -> list[Invocation]:
    """What sets the scene is published with the command that needs it, and neither without the other."""
    scenes = {part for one in invocations(command.run) for part in one.scene}
    return [one for one in not_failed(command) if one.whole and one.text not in scenes]


def in_shared_words(
    cases: Sequence[Case], runs: Sequence[Sequence[Invocation]]
) -> tuple[list[list[str]], dict[str, str]]:
    """The keys of each case's invocations, and the text to publish for each key."""
    forms = generalise(cases, [{one.words for one in run} for run in runs])
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    folders: dict[str, set[str | None]] = defaultdict(set)
    sequences = []
    for run, form in zip(runs, forms, strict=True):
        texts = [" && ".join([*one.scene, " ".join(form[one.words])]) for one in run]
        keys = [
            key_of_text(text) if one.scene else key_with_placeholders(form[one.words])
            for one, text in zip(run, texts, strict=True)
        ]
        for key, (one, text) in dict(zip(keys, zip(run, texts, strict=True), strict=True)).items():
            spellings[key][text] += 1
            folders[key].add(one.folder)
        sequences.append(keys)
    return sequences, {key: _place(folders[key]) + _commonest(found) for key, found in spellings.items()}


def _commonest(spellings: Counter[str]) -> str:
    """Spellings of one key hold the same words. Each case has one vote."""
    return min(spellings, key=lambda text: (-spellings[text], len(text), text))


def _place(folders: set[str | None]) -> str:
    """A `cd` is published only if every case made one."""
    if None in folders:
        return ""
    return f"cd {next(iter(folders)) if len(folders) == 1 else '<folder>'} && "


def key_of_text(text: str) -> str:
    found = invocations(NAMED_PLACEHOLDER.sub(STAND_IN, text))
    # Mining drops parts of a line such as `a || b`. A written line must not pass for less than it runs.
    if len(found) != 1 or re.search(r"&&|\|\||;", INTO_FOLDER.sub("", text)):
        return NAMED_PLACEHOLDER.sub(SLOT, " ".join(text.split()))
    return key_with_placeholders(tuple(word.replace(STAND_IN, "<name>") for word in found[0].words))


def is_check(text: str) -> bool:
    return verifies(NAMED_PLACEHOLDER.sub(STAND_IN, text))


def wording(claim: Claim) -> list[str]:
    """Without its `cd`, which a source can put in other words."""
    return PLACEHOLDER.split(re.sub(r"^cd \S+ && ", "", claim.text or ""))


def dictating(claim: Claim, reading: Reading) -> str:
    """The build file that defines a command does not tell anyone to run it."""
    tool = wording(claim)[0].partition(" ")[0]
    files = (file for file, tools in BUILD_FILES.items() if tool in tools.split())
    return "" if any(re.search(file, name) for file in files for name in reading.files) else reading.text


def _made_by(claim: Claim, case: Case) -> bool | None:
    wanted = PLACEHOLDER.sub("*", INTO_FOLDER.sub("", claim.text or ""))
    ran = (
        text
        for command in case.commands
        for text in (command.run, *(i.whole or i.text for i in invocations(command.run)))
    )
    return any(includes(text, wanted) for text in ran) if case.commands else None


def _arranged(own: list[Step], proved: Proved) -> list[Step]:
    # Every witness may have run it, and then been told not to.
    kept = [step for step in own if not correction.rules_out(step.text or "", proved.steps)]
    checks = [step.but(optional=step.share < OPTIONAL_BELOW, verifies=verifies(step.text or "")) for step in kept]
    return [step.but(routine=step.verifies) for step in checks]


KIND = ClaimKind(
    "command",
    [Form("Verify with {text:command}", verifies=True), Form("Run {text:command}")],
    records,
    claims,
    key=lambda claim: key_of_text(claim.text or ""),
    made_by=_made_by,
    wording=wording,
    dictating=dictating,
    arranged=_arranged,
    news=lambda own: len(own) - any(step.verifies for step in own),  # Anyone runs one check.
)
