"""One task of a session as it unfolds, and the case that it becomes."""

import re
import shlex
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from wellworn.cases.diffs import files_of
from wellworn.cases.reward import evidence_of, signal, with_signals
from wellworn.cases.shell.logs import with_logs
from wellworn.model.case import Case, Command, Signal, Source
from wellworn.model.hashes import digest
from wellworn.sources.transcripts.activity import Prompt, Ran, Session
from wellworn.sources.transcripts.branches import branch_committed_on
from wellworn.sources.transcripts.net_diff import NetDiff
from wellworn.sources.transcripts.reading import Excerpt
from wellworn.sources.transcripts.values import start_of

NO_PROMPT = "(no prompt was recorded)"
MAX_TASK_CHARACTERS = 20_000
FIRST_COMMANDS, LAST_COMMANDS = 800, 200
MOST_NAMES = 200
MAX_EXCERPT_CHARACTERS = 500_000
GIT_COMMIT = re.compile(r"\bgit(?: +-[Cc] +\S{1,300}){0,5} +commit\b(?![^\n]{0,200}--dry-run)")
COMMIT_MADE = re.compile(r"^\[[^\]\n]{1,300} ([0-9a-f]{7,64})\] (.*)", re.MULTILINE)
PULL_REQUEST_MADE = re.compile(r"^https://\S{1,300}/pull/(\d{1,9})\s*$", re.MULTILINE)


class Delivery(NamedTuple):
    """How work left the session."""

    commits: dict[str, str]
    """Each commit's subject by its id. `git commit -q` prints neither, and both are then empty."""
    pull_request: int | None
    branch: str = ""


class _Step(NamedTuple):
    ran: Ran
    subfolder: str | None
    edited: tuple[str, ...]

    def command(self) -> Command:
        """Agents keep the folder apart from the command, and whoever repeats it must go there first."""
        run = self.ran.run
        if self.subfolder and not run.startswith("cd "):
            run = f"cd {shlex.quote(self.subfolder)} && {run}"
        return Command(run=run, exit=self.ran.exit, output=self.ran.output, edited=self.edited)


@dataclass
class Task:
    session: Session
    opening: Prompt
    said: list[str] = field(default_factory=list)
    corrections: dict[str, None] = field(default_factory=dict)
    follow_ups: dict[str, None] = field(default_factory=dict)
    verdicts: set[str] = field(default_factory=set)
    """The kinds of evidence that the person has given."""
    diff: NetDiff = field(default_factory=NetDiff)
    first_commands: list[_Step] = field(default_factory=list)
    last_commands: deque[_Step] = field(default_factory=lambda: deque(maxlen=LAST_COMMANDS))
    edited_since: dict[str, None] = field(default_factory=dict)
    sources: dict[str, dict[str, None]] = field(default_factory=dict)
    excerpt_characters: int = 0
    skills: dict[str, None] = field(default_factory=dict)
    tools: dict[str, None] = field(default_factory=dict)
    """Without those of turns that a fork copied, which count with its parent."""
    started: bool = False
    """Whether the agent has done more than talk."""
    shown: tuple[str, ...] = ()
    branch: str = ""
    """The branch of its last edit. If it made none, that of its last work of any kind."""
    delivery: Delivery = field(default_factory=lambda: Delivery({}, None))

    def say(self, words: str) -> bool:
        """Adds to the task's text. False if it had no room for them all."""
        room = MAX_TASK_CHARACTERS - sum(map(len, self.said))
        if room > 0 and words not in self.said:
            self.said.append(start_of(words, room))
        return len(words) <= room

    def run(self, ran: Ran, subfolder: str | None) -> None:
        commands = self.first_commands if len(self.first_commands) < FIRST_COMMANDS else self.last_commands
        commands.append(_Step(ran, subfolder, tuple(self.edited_since)))
        self.edited_since.clear()

    def read(self, name: str) -> None:
        if len(self.sources) < MOST_NAMES:
            self.sources.setdefault(name, {})

    def may_have_copied(self, excerpts: Iterable[Excerpt]) -> None:
        for name, text in excerpts:
            if self.excerpt_characters < MAX_EXCERPT_CHARACTERS and text not in self.sources.setdefault(name, {}):
                self.sources[name][text] = None
                self.excerpt_characters += len(text)

    def delivered(self) -> Delivery:
        commits: dict[str, str] = {}
        pull_request, branch = None, ""
        for ran, _, _ in (*self.first_commands, *self.last_commands):
            if GIT_COMMIT.search(ran.run):
                printed = dict(COMMIT_MADE.findall(ran.output))
                branch = branch or branch_committed_on(ran.run, ran.output)
                unprinted = ran.commit or (ran.exit == 0 and "nothing to commit" not in ran.output)
                commits |= printed or ({ran.commit or "": ""} if unprinted else {})
            if "gh pr create" in ran.run and (made := PULL_REQUEST_MADE.search(ran.output)):
                pull_request = int(made[1])
        return Delivery(commits, pull_request, branch)

    def case(self, agent: str) -> Case:
        commands = with_logs([step.command() for step in (*self.first_commands, *self.last_commands)])
        diff = self.diff.text()
        case = Case(
            id=digest(agent, self.session.id, self.opening.id),
            task="\n\n".join(self.said),
            success=False,
            reward=0,
            origin="session",
            session=self.session.id,
            parent_session=self.session.parent,
            agent=agent,
            time=self.opening.time,
            diff=diff,
            files=files_of(diff),
            commands=tuple(commands),
            sources=tuple(Source(name=name, text="\n".join(excerpts)) for name, excerpts in self.sources.items()),
            corrections=tuple(self.corrections),
            follow_ups=tuple(self.follow_ups),
            branch=self.delivery.branch or None,
            commits=tuple(filter(None, self.delivery.commits)),
            pull_request=self.delivery.pull_request,
            skills=tuple(self.skills),
            shown=self.shown,
            tools=tuple(self.tools),
        )
        return with_signals(case, self._signals(commands))

    def _signals(self, commands: list[Command]) -> Iterator[Signal]:
        yield from evidence_of(commands, tuple(self.edited_since))
        if self.delivery.commits:
            yield signal("committed", next(filter(None, self.delivery.commits.values()), ""))
        if self.corrections:
            yield signal("corrected")
        yield from map(signal, sorted(self.verdicts))
        if self.said == [NO_PROMPT]:
            yield signal("no prompt")
