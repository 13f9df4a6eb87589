"""How a pattern from another repository or agent fits here."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from pydantic import Field

from wellworn.cases.shell.invocations import invocations
from wellworn.mining.triggers import read_trigger
from wellworn.model.base import Model
from wellworn.model.shapes import PLACEHOLDER, is_open
from wellworn.model.tree import FileTree
from wellworn.safety.anonymise import PROJECT
from wellworn.transfer.bundle import SharedPattern, SharedStep
from wellworn.transfer.markdown_form import sentence_of
from wellworn.transfer.tools import Profile, counterparts, program_of, purpose_of_step, tool_for_step

LEAST_SHARE = 0.6
NEEDS = {"run": "run commands", "create": "create files", "edit": "edit files"}


class FoundStep(Model):
    step: str
    lacks: str | None = None
    """The file that is not here, or the program that no case here has run."""
    tool: str | None = None
    """The agent's tool for it."""


class Found(Model):
    id: str
    repository: str | None
    """None for a pattern that another agent proved in this repository."""
    title: str
    agents: tuple[str, ...]
    steps: tuple[FoundStep, ...]
    share: float
    """Of its steps, those that apply here."""
    similar_cases: int = 0
    tools: dict[str, str] = Field(default_factory=dict)
    """For each tool that its cases used, the agent's own."""
    missing_tools: tuple[str, ...] = ()

    @property
    def applies(self) -> bool:
        return self.repository is None or self.share >= LEAST_SHARE

    @property
    def fits(self) -> bool:
        """Many repositories have a README and a changelog, so a pattern must apply whole, or its task come up here."""
        return self.repository is None or self.similar_cases > 0 or (self.share == 1 and len(self.steps) > 1)


class Discovery(Model):
    agents: list[Profile]
    agent: str | None
    """The one whose tools the steps are mapped to."""
    repositories: int
    patterns: list[Found]


@dataclass(frozen=True)
class Place:
    """A repository, as a pattern from elsewhere finds it."""

    tree: FileTree
    names: Collection[str]
    programs: Collection[str] = ()
    """Those that its cases have run."""

    def localised(self, pattern: SharedPattern) -> SharedPattern:
        """With this project's name where the other's was in a path, if it then names something that is here."""
        named = (*read_trigger(pattern.when).paths, *(step.path for step in pattern.steps))
        paths = [path for path in named if path and PROJECT in path]

        def found(name: str) -> int:
            return sum(self._has(path.replace(PROJECT, name), new=True) for path in paths)

        name = max(self._spellings, key=found, default="")
        return pattern.reworded(lambda text: text.replace(PROJECT, name)) if name and found(name) else pattern

    def lacks(self, step: SharedStep) -> str | None:
        """The file or program that the step needs and does not have here."""
        if step.path:
            return None if self._has(step.path, new=(step.kind, step.action) == ("file", "add")) else step.path
        line = PLACEHOLDER.sub("value", step.text or "") if step.kind != "correction" else ""
        needed = (program_of(one) for one in invocations(line))
        return next((one for one in needed if one not in self.programs and one not in self.tree.files), None)

    def _has(self, path: str, *, new: bool) -> bool:
        # A folder called `src` or `docs` proves little. Files of that very shape do.
        return not self.tree.gone(path, is_new=new and not is_open(path))

    @cached_property
    def _spellings(self) -> list[str]:
        return list(dict.fromkeys(form for name in self.names for form in _forms(name.rpartition("/")[2])))


def fitted(
    pattern_id: str, repository: str | None, pattern: SharedPattern, place: Place, agent: Profile | None
) -> Found:
    # An agent whose cases record no tools cannot be said to lack any.
    agent = agent if agent and agent.tools else None
    steps = tuple(
        FoundStep(step=sentence_of(step), lacks=place.lacks(step), tool=agent and tool_for_step(step, agent))
        for step in pattern.steps
    )
    tools = counterparts(pattern.tools, agent) if agent else {}
    undone = (step for step, found in zip(pattern.steps, steps, strict=True) if agent and not found.tool)
    needs = [f"a tool to {NEEDS[purpose]}" for purpose in map(purpose_of_step, undone) if purpose]
    if causes := read_trigger(pattern.when).paths:
        # A convention does not apply where nothing could set it off.
        lacks = None if any(map(place.tree.has, causes)) else causes[0]
        steps = (FoundStep(step=f"When {pattern.when}", lacks=lacks), *steps)
    return Found(
        id=pattern_id,
        repository=repository,
        title=pattern.title,
        agents=pattern.agents,
        steps=steps,
        # An entry that people rewrote has no steps to check, so its task alone decides.
        share=round(sum(not step.lacks for step in steps) / len(steps), 2) if steps else LEAST_SHARE,
        tools={theirs: ours for theirs, ours in tools.items() if ours},
        missing_tools=tuple(dict.fromkeys([*(theirs for theirs, ours in tools.items() if not ours), *needs])),
    )


def _forms(name: str) -> Iterable[str]:
    return (name, *(re.sub(r"[-_. ]", joint, name.lower()) for joint in ("_", "-", "")))
