"""Each session's commands in order, across its tasks: the fix for an error may come after the next prompt."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from wellworn.cases.independence import recency
from wellworn.cases.shell.calls import Call, calls
from wellworn.cases.shell.outcomes import outcomes, shows_failure
from wellworn.cases.shell.signs import Sign, signs_in
from wellworn.model.case import Case, Command


@dataclass(eq=False)
class Run:
    case: Case
    command: Command

    @cached_property
    def calls(self) -> tuple[Call, ...]:
        return calls(self.command.run)

    @cached_property
    def failed(self) -> bool:
        if self.command.exit:
            return True
        known = [passed for _, passed in outcomes(self.command)]
        return False in known or (True not in known and shows_failure(self.command.output))

    @cached_property
    def signs(self) -> dict[str, Sign]:
        return {sign.key: sign for sign in reversed(signs_in(self.command.output))}


def sessions_of(cases: Iterable[Case]) -> list[list[Run]]:
    sessions: dict[str, list[Run]] = defaultdict(list)
    for case in sorted((case for case in cases if case.commands), key=recency):
        sessions[case.session or case.id] += (Run(case, command) for command in case.commands)
    return list(sessions.values())
