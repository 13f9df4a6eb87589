"""`command` claims: what a case ran, in order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from wellworn.cases.shell.errors import shows_failure
from wellworn.cases.shell.invocations import Invocation, invocations
from wellworn.cases.shell.programs import verifies
from wellworn.mining.claims.alignment import align, consensus_order
from wellworn.mining.claims.command_placeholders import generalise, key_with_placeholders
from wellworn.model.case import Case, Command
from wellworn.model.claim import Claim

__all__ = ["claims", "records", "verifies"]


def records(case: Case) -> bool:
    return bool(case.commands) or case.origin == "session"


def claims(cases: Sequence[Case]) -> list[list[Claim]]:
    runs = [[found for command in case.commands for found in not_failed(command)] for case in cases]
    sequences, texts = in_shared_words(cases, runs)
    if any(len(set(sequence)) < len(sequence) for sequence in sequences):
        holders = Counter(key for sequence in sequences for key in set(sequence))
        order = consensus_order([[key for key in sequence if holders[key] > 1] for sequence in sequences])
        sequences = [align(sequence, order) for sequence in sequences]
    by_key = {key: Claim(kind="command", text=text, key=key) for key, text in texts.items()}
    return [[by_key[key] for key in sequence] for sequence in sequences]


def not_failed(command: Command) -> Sequence[Invocation]:
    """Where the exit code is unknown or hidden, as by `| tail`, the output decides."""
    if command.exit:
        return ()
    found = invocations(command.run)
    if any(command.exit is None or one.masked for one in found) and shows_failure(command.output):
        return [one for one in found if command.exit == 0 and not one.masked]
    return found


def in_shared_words(
    cases: Sequence[Case], runs: Sequence[Sequence[Invocation]]
) -> tuple[list[list[str]], dict[str, str]]:
    """The keys of each case's invocations, and the text to publish for each key."""
    forms = generalise(cases, [{one.words for one in run} for run in runs])
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    folders: dict[str, set[str | None]] = defaultdict(set)
    sequences = []
    for run, form in zip(runs, forms, strict=True):
        keys = [key_with_placeholders(form[one.words]) for one in run]
        for key, one in dict(zip(keys, run, strict=True)).items():
            spellings[key][" ".join(form[one.words])] += 1
            folders[key].add(one.folder)
        sequences.append(keys)
    return sequences, {key: _place(folders[key]) + _commonest(found) for key, found in spellings.items()}


def _commonest(spellings: Counter[str]) -> str:
    """Spellings of one key hold the same words. Each case has one vote."""
    return min(spellings, key=lambda text: (-spellings[text], len(text), text))


def _place(folders: Iterable[str | None]) -> str:
    """A `cd` is published only if every case made it."""
    first, *others = folders
    return f"cd {first} && " if first and not others else ""
