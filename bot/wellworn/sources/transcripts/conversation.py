"""One session's activity, split into tasks."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from wellworn.cases.shell.invocations import invocations
from wellworn.cases.shell.signs import signs_in
from wellworn.model.rule import Rule
from wellworn.model.told import OPENING
from wellworn.sources.transcripts.activity import (
    Activity,
    Edited,
    Interrupted,
    Loaded,
    OnBranch,
    Prompt,
    Ran,
    Read,
    Rewound,
    Session,
    Used,
)
from wellworn.sources.transcripts.branches import DETACHED, branch_after
from wellworn.sources.transcripts.layout import Paths, portable
from wellworn.sources.transcripts.prompts import Intent, approves, corrects, intent_of, redirects
from wellworn.sources.transcripts.reading import Reading
from wellworn.sources.transcripts.source_names import patterns_in, runs_wellworn, skill_of, source_name
from wellworn.sources.transcripts.task import MOST_NAMES, NO_PROMPT, Delivery, Task
from wellworn.sources.transcripts.typed import unwrapped
from wellworn.sources.transcripts.values import ends_of, start_of

OPEN_TO_NEWS = 8
"""A later commit or rewind reaches back this many tasks."""
PASTED = 500
"""An earlier prompt this long may hold an issue or a log, and so is a source for later tasks."""
MAX_CORRECTION_CHARACTERS = 1000
ERRORS_LOOKED_UP = 3
MAX_RUN_CHARACTERS = 20_000
VERDICTS = {Intent.CORRECTION: "left unfinished", Intent.COMPLAINT: "left unfinished", Intent.REJECTION: "rejected"}
ABOUT_WORK = (Intent.WRAP_UP, Intent.APPROVAL, *VERDICTS)


@dataclass
class _Turn:
    task: Task
    copied: bool
    worked: bool = False


class Conversation:
    def __init__(self, session: Session, paths: Paths) -> None:
        self.session = session
        self.paths = paths
        self.reading = Reading()
        self.shown: dict[str, None] = {}
        self.tasks: deque[Task] = deque()
        self.turns: deque[_Turn] = deque(maxlen=100)
        self.not_yet_given: Sequence[Rule] = ()
        self.branch = session.branch
        self.last_folder = ""

    def instruct(self, rules: Sequence[Rule]) -> None:
        """Each is heard once the session comes to a file or folder that it holds for."""
        self.not_yet_given = rules
        self._come_to("")
        self._come_to_folder(self.session.folder)

    def _come_to_folder(self, folder: str | None) -> None:
        if self.not_yet_given and (inside := self.paths.subfolder(folder or "")):
            self._come_to(f"{inside}/")

    def _come_to(self, path: str) -> None:
        given = [rule for rule in self.not_yet_given if rule.holds_for([path])]
        self.not_yet_given = [rule for rule in self.not_yet_given if rule not in given]
        for rule in given:
            self._read(Read(rule.path, rule.text, "instructions"))

    def hear(self, activity: Activity) -> None:
        match activity:
            case Prompt():
                self._message(activity)
            case OnBranch(name):
                self.branch = name
            case Read():
                self._read(activity)
            case Rewound(turns):
                for turn in [self.turns.pop() for _ in range(min(turns, len(self.turns)))]:
                    if turn.worked:
                        turn.task.verdicts.add("rejected")
            case Interrupted(said) if self.tasks and (task := self._own_task()):
                task.verdicts.add("left unfinished")
                self._refused(task, said)
            case Used() | Loaded() | Ran() | Edited():
                self._work(activity)

    def finished(self, *, keep: int) -> Iterator[Task]:
        """The tasks that nothing later can change. With `keep=0`, all that are left."""
        while len(self.tasks) > keep:
            task = self.tasks.popleft()
            if task.tools or task.diff or task.first_commands:
                task.delivery = self._delivery(task)
                yield task

    def only_talk(self) -> Task | None:
        """Its one task, if a person asked something of their own and the agent never used a tool."""
        is_own = len(self.tasks) == 1 and self._own_task() and not self.session.sub_agent
        return self.tasks[0] if is_own and not self.tasks[0].started else None

    def _delivery(self, task: Task) -> Delivery:
        """Edits that a task left uncommitted go into the next commit, and that into the next pull request."""
        commits, pull_request, branch = task.delivered()
        if task.diff and "rejected" not in task.verdicts:
            for later in self.tasks:
                if commits and (pull_request or later.diff):
                    break
                following = later.delivered()
                branch = branch if commits else following.branch
                commits, pull_request = commits or following.commits, pull_request or following.pull_request
        # Work that is begun on one branch is often committed on a new one.
        return Delivery(commits, pull_request, branch or ("" if task.branch == DETACHED else task.branch))

    def _message(self, prompt: Prompt) -> None:
        words, context, stock = unwrapped(prompt.text)
        if words:
            # A plan's own first words say nothing of the task before it.
            intent = Intent.NEW_TASK if self.session.sub_agent else intent_of(prompt.text if stock else words)
            self._prompt(replace(prompt, text=words, stock=stock), intent)
        for block in context:
            self._read(Read("context from around a prompt", block, "instructions"))

    def _prompt(self, prompt: Prompt, intent: Intent) -> None:
        if intent is Intent.NEW_TASK and prompt.mid_turn:
            intent = Intent.MORE
        if len(self.tasks) > 1 and not self.tasks[-1].started and intent in ABOUT_WORK and self.tasks[-2].started:
            self._set_aside(self.tasks.pop())  # A question between the work and "commit it".
        if self.tasks and not self.session.sub_agent and not prompt.copied and approves(prompt.text):
            self.tasks[-1].verdicts |= {"approved"} if self.tasks[-1].started else set()
        self._note_follow_up(prompt)
        if intent is Intent.CORRECTION and not corrects(prompt.text):
            intent = Intent.MORE
        if intent is Intent.NEW_TASK or not self.tasks:
            self._open(prompt)
        else:
            self._follow_up(self.tasks[-1], prompt, intent)
        if not prompt.mid_turn or not self.turns:
            self.turns.append(_Turn(self.tasks[-1], prompt.copied))
        if self.session.sub_agent:
            self._read(Read("its parent agent's instructions", prompt.text))
        self.shown |= dict.fromkeys(patterns_in("", prompt.text))

    def _note_follow_up(self, prompt: Prompt) -> None:
        """It is kept with the work that it came after, though it may start the next task."""
        worked = next((task for task in reversed(self.tasks) if task.started), None)
        is_typed = not (self.session.sub_agent or prompt.copied or prompt.stock or prompt.text.startswith("/"))
        if not (worked and is_typed):
            return
        if len(prompt.text) <= PASTED and len(worked.follow_ups) < MOST_NAMES:
            worked.follow_ups[prompt.text] = None
        if corrects(prompt.text):
            self._correct(worked, prompt.text)

    def _refused(self, task: Task, said: str) -> None:
        """What the person said on refusing a tool call."""
        if words := unwrapped(said).words:
            self._note_follow_up(Prompt("", words))
            if redirects(words):
                self._correct(task, words)

    def _open(self, prompt: Prompt) -> None:
        task = Task(self.session, prompt)
        self._say(task, prompt.text)
        if len(self.tasks) == 1 and not self.tasks[0].started and not self.session.sub_agent:
            # Talk before a session's first work leads up to it.
            for words in self.tasks.pop().said:
                self._say(task, words)
        elif self.tasks:
            self._set_aside(self.tasks[-1] if self.tasks[-1].started else self.tasks.pop())
        self.tasks.append(task)

    def _follow_up(self, task: Task, prompt: Prompt, intent: Intent) -> None:
        # A slash command or a lost prompt says too little of the task to do without the rest.
        is_vague = not task.started or task.opening.text.startswith(("/", NO_PROMPT))
        if intent is Intent.MORE or is_vague:
            self._say(task, prompt.text)
        elif len(prompt.text) > PASTED:
            self.reading.add("an earlier prompt", prompt.text)
        if intent in VERDICTS and task.started and not prompt.copied:
            task.verdicts = task.verdicts - {"approved"} | {VERDICTS[intent]}

    def _say(self, task: Task, words: str) -> None:
        if not task.say(words):
            self.reading.add("a long prompt", words)

    def _set_aside(self, task: Task) -> None:
        for words in task.said:
            if len(words) > PASTED:
                self.reading.add("an earlier prompt", words)

    def _correct(self, task: Task, said: str) -> None:
        if said and len(task.corrections) < MOST_NAMES:
            words = start_of(said, MAX_CORRECTION_CHARACTERS)
            task.corrections[words] = None
            task.may_have_copied(self.reading.origins_of(words))

    def _read(self, read: Read) -> None:
        if not read.text.strip():
            return
        if read.kind == "command" and self.last_folder in ("", self.session.folder):
            self.branch = branch_after(read.name, read.text) or self.branch
        name = source_name(read, self.paths)
        self.shown |= dict.fromkeys(patterns_in(read.name, read.text))
        self.reading.add(name, read.text, lasting=read.kind == "instructions")
        if read.kind in ("file", "command"):
            self._come_to(name)
        if self.tasks and (task := self._own_task()):
            if OPENING in read.text:  # A hook may have the last word, with no work after it.
                task.shown = tuple(self.shown)
            if skill := skill_of(name):
                task.skills[skill] = None
            if not name.startswith(("the output of ", "context from ")):
                task.read(name)

    def _work(self, work: Used | Loaded | Ran | Edited) -> None:
        if not self.tasks:
            self._open(Prompt("", NO_PROMPT))
        self.tasks[-1].started = True
        if not (task := self._own_task()):
            return
        task.shown = tuple(self.shown)
        if isinstance(work, Ran):
            self.last_folder = work.folder
        if not task.diff:
            task.branch = self.branch
        match work:
            case Used(tool):
                task.tools[tool] = None
            case Loaded(skill) if skill:
                task.skills[skill] = None
            case Ran(run) if run.strip() and not runs_wellworn(run):
                self._ran(task, work)
            case Edited(path) if path:
                self._edited(task, work)

    def _own_task(self) -> Task | None:
        """None during a turn that was copied from another session, which counts there."""
        return None if self.turns and self.turns[-1].copied else self.tasks[-1]

    def _ran(self, task: Task, ran: Ran) -> None:
        if len(ran.run) > MAX_RUN_CHARACTERS:
            ran.run = ends_of(ran.run)
        self._come_to_folder(ran.folder)
        task.run(ran, self.paths.subfolder(ran.folder))
        if steps := invocations(ran.run):
            self._note_work(task)
        for step in steps:
            task.may_have_copied(self.reading.origins_of(step.text))
        # A source may give a fix on one line and its error on another.
        for sign in [one for one in signs_in(ran.output) if one.sounds_wrong][:ERRORS_LOOKED_UP] if ran.exit else ():
            task.may_have_copied(self.reading.origins_of(" ".join(sign.words)))

    def _edited(self, task: Task, edit: Edited) -> None:
        path = self.paths.in_repository(edit.path)
        if path is None:
            task.diff.outside[portable(edit.path).rpartition("/")[2]] = None
            return
        self._come_to(path)
        task.branch = self.branch
        moved_to = edit.moved_to and self.paths.in_repository(edit.moved_to)
        task.diff.add(replace(edit, path=path, moved_to=moved_to))
        task.edited_since[moved_to or path] = None
        task.verdicts.discard("approved")
        self._note_work(task)
        if task.diff.records_lines_of(moved_to or path):
            for line in (line for hunk in edit.hunks or () for line in hunk if line[0] != " "):
                task.may_have_copied(self.reading.origins_of(line[1:]))

    def _note_work(self, task: Task) -> None:
        task.verdicts.discard("left unfinished")
        if self.turns:
            self.turns[-1].worked = True
