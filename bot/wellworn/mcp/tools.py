"""The tools. Each class's docstring is its description, and each calls the use case of the command of its name."""

from abc import abstractmethod
from dataclasses import replace
from typing import Annotated, Any, ClassVar

from pydantic import Field, WithJsonSchema

from wellworn.entries.taught import FORMS
from wellworn.mcp.arguments import Arguments
from wellworn.model.pattern import Scope
from wellworn.recall.query import Asker, Query
from wellworn.recall.recalled import title_line
from wellworn.usecases.agents.context import context_pack
from wellworn.usecases.agents.feedback import describe_feedback, give_feedback
from wellworn.usecases.agents.observe import describe_observed, observe
from wellworn.usecases.agents.procedure import procedure
from wellworn.usecases.agents.recall import recall
from wellworn.usecases.agents.related import related_text
from wellworn.usecases.agents.status import describe_status, status
from wellworn.usecases.agents.teach import describe_taught, teach
from wellworn.usecases.checks.check import Question
from wellworn.usecases.checks.for_agents import check_for_agent
from wellworn.usecases.workspace import Workspace

NOTHING = "No pattern fits. Carry on as usual."
TEXT = {"type": "string"}
COMMAND = {"type": "object", "properties": {"run": TEXT, "exit": {"type": "integer"}, "output": TEXT}}
CASE = {
    "type": "object",
    "properties": {
        "task": TEXT,
        "success": {"type": "boolean"},
        "diff": TEXT,
        "commands": {"type": "array", "items": COMMAND},
        "corrections": {"type": "array", "items": TEXT, "description": "The user's, verbatim"},
        "session": TEXT,
    },
    "required": ["task", "success"],
}


class Tool(Arguments):
    only_reads: ClassVar[bool] = False
    """Whether it changes nothing but the record of what was delivered."""
    needs_patterns: ClassVar[bool] = True

    @abstractmethod
    def run(self, workspace: Workspace, asker: Asker) -> str: ...


class Recall(Tool):
    """Call before a task, or on an error. Gives this repository's rules and the proved procedures that fit, each
    marked follow or consider."""

    only_reads = True
    task: str = ""
    """One line, like a commit title"""
    files: list[str] = Field(default_factory=list)
    error: str = ""
    tools: list[str] = Field(default_factory=list)
    tags: list[str] = Field(default_factory=list)
    scopes: list[Scope] = Field(default_factory=list)
    unreviewed: bool = False
    search: bool = False
    """List titles only"""
    session: str = ""

    def run(self, workspace: Workspace, asker: Asker) -> str:
        query = Query(self.task, tuple(self.files), self.error, tuple(self.tools), tuple(self.tags), tuple(self.scopes))
        asker = _in_session(asker, self.session)
        if self.search:
            found = recall(workspace, query, unreviewed=self.unreviewed, asker=asker)
            return "\n".join(map(title_line, found)) or NOTHING
        return context_pack(workspace, query, unreviewed=self.unreviewed, asker=asker).text or NOTHING


class Procedure(Tool):
    """A pattern's steps with its <placeholders> filled in, for you to carry out."""

    only_reads = True
    id: str
    values: dict[str, str] = Field(default_factory=dict)
    unreviewed: bool = False
    session: str = ""

    def run(self, workspace: Workspace, asker: Asker) -> str:
        asker = _in_session(asker, self.session)
        return procedure(workspace, self.id, self.values, unreviewed=self.unreviewed, asker=asker).text


class Check(Tool):
    """Call before you commit. Says what a change lacks. With no paths or diff, it checks the working tree."""

    only_reads = True
    files: list[str] = Field(default_factory=list)
    added: list[str] = Field(default_factory=list)
    diff: str = ""
    title: str = ""
    unreviewed: bool = False

    def run(self, workspace: Workspace, asker: Asker) -> str:
        question = Question(title=self.title, unreviewed=self.unreviewed)
        return check_for_agent(workspace, question, self.files, self.added, self.diff)


class Feedback(Tool):
    """After following a pattern, say whether it worked."""

    id: str
    success: bool
    note: str = ""
    session: str = ""

    def run(self, workspace: Workspace, asker: Asker) -> str:
        asker = _in_session(asker, self.session)
        return describe_feedback(give_feedback(workspace, self.id, self.success, note=self.note, asker=asker))


class Observe(Tool):
    """Record finished work, failed too, so that what recurs can be learned. A success needs a passing check among
    its commands."""

    needs_patterns = False
    cases: Annotated[list[dict[str, Any]], WithJsonSchema({"type": "array", "items": CASE})]

    def run(self, workspace: Workspace, asker: Asker) -> str:
        return describe_observed(observe(workspace, self.cases, asker=asker))


class Teach(Tool):
    """Suggest a procedure. Nobody gets it until other work reproduces it or a person approves it."""

    title: str
    steps: list[str] = Field(description=f"Each is {FORMS}. Use <name> for what varies")
    when: str = ""
    tags: list[str] = Field(default_factory=list)

    def run(self, workspace: Workspace, asker: Asker) -> str:
        return describe_taught(teach(workspace, self.title, self.steps, when=self.when, tags=self.tags, asker=asker))


class Related(Tool):
    """What goes with a file, command or error in past work, and its history."""

    only_reads = True
    entity: str

    def run(self, workspace: Workspace, asker: Asker) -> str:
        return related_text(workspace, self.entity, asker)


class Status(Tool):
    """Counts of patterns, cases and feedback, and which patterns have changed."""

    only_reads = True
    since: str = ""
    """7d, or an ISO time"""

    def run(self, workspace: Workspace, asker: Asker) -> str:
        return describe_status(status(workspace, self.since))


TOOLS: dict[str, type[Tool]] = {
    tool.__name__.lower(): tool for tool in (Recall, Procedure, Feedback, Observe, Teach, Related, Status, Check)
}


def _in_session(asker: Asker, session: str) -> Asker:
    return replace(asker, session=session.strip() or asker.session)
