"""The tools that each agent uses, and how a pattern's work maps from one agent's tools to another's."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from wellworn.cases.shell.invocations import Invocation
from wellworn.cases.shell.programs import program_at
from wellworn.mining.claims.command import not_failed
from wellworn.model.base import Model
from wellworn.model.case import Case
from wellworn.transfer.bundle import SharedStep

# What a tool is for, by the names that agents give it, without case or underscores.
PURPOSES = {
    "run": "bash shell shellcommand localshell execcommand exec runshellcommand runterminalcmd powershell writestdin",
    "create": "write writefile createfile",
    "edit": "edit multiedit replace applypatch editfile searchreplace strreplace notebookedit",
    "read": "read readfile readmanyfiles view viewimage",
    "search": "grep glob ls listdir listdirectory searchfilecontent grepsearch grepfiles codebasesearch filesearch",
    "fetch": "webfetch fetch",
    "search the web": "websearch googlewebsearch",
    "delegate": "task agent spawnagent delegatetoagent",
    "plan": "todowrite updateplan writetodos taskcreate taskupdate enterplanmode exitplanmode askuserquestion skill "
    "activateskill toolsearch wait waitagent closeagent updatetopic",
}
PURPOSE_OF = {name: purpose for purpose, names in PURPOSES.items() for name in names.split()}
STAND_INS = {"create": ("edit", "run"), "edit": ("create", "run"), "read": ("run",), "search": ("run",)}


class Profile(Model):
    agent: str
    cases: int
    tools: dict[str, int]
    """In how many cases it used each, most used first."""


def profiles(cases: Iterable[Case]) -> list[Profile]:
    """The busiest agent first."""
    counts: Counter[str] = Counter()
    tools: dict[str, Counter[str]] = defaultdict(Counter)
    for case in cases:
        if case.agent:
            counts[case.agent] += 1
            tools[case.agent].update(sorted(set(case.tools)))
    return [Profile(agent=name, cases=n, tools=dict(tools[name].most_common())) for name, n in counts.most_common()]


def programs_run(cases: Iterable[Case]) -> set[str]:
    """The programs that have worked in these cases."""
    return {program_of(one) for case in cases for command in case.commands for one in not_failed(command)}


def program_of(invocation: Invocation) -> str:
    return "".join(invocation.words[program_at(invocation.words) :][:1]).removeprefix("./")


def tool_for_step(step: SharedStep, profile: Profile) -> str | None:
    return _tool_for(purpose_of_step(step), profile)


def purpose_of_step(step: SharedStep) -> str:
    """What a tool must do to take the step. A correction is only advice, and needs none."""
    if step.kind == "correction":
        return ""
    if step.path is None or step.generated or (step.kind, step.action) == ("file", "delete"):
        return "run"
    return "create" if (step.kind, step.action) == ("file", "add") else "edit"


def counterparts(tools: Iterable[str], profile: Profile) -> dict[str, str | None]:
    """For each tool, the one of this agent that does the same, or None. Tools for planning do none of the work."""
    own = {_bare(name): name for name in profile.tools}
    return {
        tool: own.get(_bare(tool)) or _tool_for(PURPOSE_OF.get(_bare(tool), ""), profile)
        for tool in tools
        if PURPOSE_OF.get(_bare(tool)) != "plan"
    }


def _tool_for(purpose: str, profile: Profile) -> str | None:
    wanted = (purpose, *STAND_INS.get(purpose, ()))
    return next((name for one in wanted for name in profile.tools if PURPOSE_OF.get(_bare(name)) == one), None)


def _bare(tool: str) -> str:
    """Agents spell one MCP tool as `mcp__github__get_issue`, `github__get_issue` or `mcp_github_get_issue`."""
    return re.sub(r"^mcp[\W_]|[\W_]", "", tool.lower())
