"""Each program that a line starts, as it was typed. Any of them may be the one that is mistyped here.

`invocations` leaves out wrappers and what only looks, since they are no work. But `timeout` may be what is missing.
"""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from wellworn.cases.shell.invocations import CONTROL_FLOW, TEMPORARY, pipelines_of
from wellworn.cases.shell.programs import ASSIGNMENT, LOOKERS
from wellworn.text.shared_words import GAP

NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:[:-][a-z0-9]+)*")
FOLDER = re.compile(r"\w[\w-]*(?:/\w[\w.-]*)*")
LONGEST_NAME = 5
MENDS = re.compile(r"--(?:fix|write|apply|auto-?correct|in-place|update-?snapshots?)(?:-\w+)?|(?i:--updateSnapshot)")
MENDER = re.compile(r"(?:\w+[:-])?(?:fix|fmt|format|tidy)(?:[:-](?:all|write|fix))?|black|isort|rustfmt")
ONLY_REPORTS = re.compile(r"--(?:check|diff|dry-run|list-different)(?:-only)?")


@dataclass(frozen=True)
class Call:
    words: tuple[str, ...]
    """From its program on."""
    variables: tuple[str, ...] = ()
    folder: str | None = None
    """Where in the repository a `cd` before it had gone."""

    @cached_property
    def name(self) -> tuple[str, ...]:
        """Its program and subcommands, such as `npm run lint`."""
        named = next((at for at, word in enumerate(self.words) if at and not NAME.fullmatch(word)), len(self.words))
        return self.words[: min(named, LONGEST_NAME)]

    @cached_property
    def flags(self) -> tuple[str, ...]:
        return tuple(word for word in self.words if word.startswith("-") and word.strip("-"))

    @cached_property
    def mending_flags(self) -> tuple[str, ...]:
        return tuple(flag for flag in self.flags if MENDS.fullmatch(flag) or (self.words[0], flag) == ("gofmt", "-w"))

    @property
    def mends(self) -> bool:
        """Whether it is a formatter, or a linter's own fixer."""
        is_mender = any(map(MENDER.fullmatch, self.name)) and not {"check", "lint"} & set(self.name[-1:])
        return bool(self.mending_flags or is_mender) and not any(map(ONLY_REPORTS.fullmatch, self.flags))


@lru_cache(maxsize=20_000)
def calls(line: str) -> tuple[Call, ...]:
    """The first program of each pipeline, but for those that only show files. A gap mark is read as one more word."""
    pipelines, found, folder = pipelines_of(line), [], None
    if any(stage.words[0] in CONTROL_FLOW for pipeline in pipelines for stage in pipeline.stages):
        return ()
    for words in (pipeline.stages[0].words for pipeline in pipelines):
        at = next((at for at, word in enumerate(words) if not ASSIGNMENT.match(word)), len(words))
        if words[0] == "cd":
            target = words[-1].removeprefix("./").rstrip("/")
            folder = target if len(words) == 2 and FOLDER.fullmatch(target) else None
        elif words[at:] and words[at].rpartition("/")[2] not in (*LOOKERS, GAP):
            variables = tuple(re.sub(r"<tmp>\S*", "<tmp>", TEMPORARY.sub("<tmp>", word)) for word in words[:at])
            found.append(Call(tuple(words[at:]), variables, folder))
    return tuple(found)
