"""What one session did about a failure. Each thing that it tried is kept, and the proof drops the detours."""

import re
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from wellworn.cases.shell.calls import MENDER, Call
from wellworn.cases.shell.errors import ADVICE
from wellworn.cases.shell.invocations import invocations
from wellworn.cases.shell.programs import DISPATCHERS, TASK_RUNNERS, only_looks, verifies
from wellworn.cases.shell.respelling import Part, Retry, common_start, instead, retries
from wellworn.mining.lessons.runs import Run
from wellworn.mining.thresholds import FURTHEST, MOST_FIXES
from wellworn.text.shared_words import GAP

# Pulling after a refused push is known everywhere. A submodule that must be fetched is this repository's own.
EVERYDAY_GIT = re.compile(r"(?:git (?!submodule|lfs|config)|gh |rm .*\.lock$|kill|pkill)")
USUAL_WORDS = (
    DISPATCHERS
    | TASK_RUNNERS
    | set("bun mise run install build generate setup sync compose check fmt format fix".split())
)
"""Any output may hold these, and they start nothing but a project's own tasks."""
TELLS_TO = re.compile(r"\b(?:without|omit|drop|leave out|instead|did you mean|hint|tip)\b", re.IGNORECASE)


class Fix(NamedTuple):
    failure: Run
    failing: Call
    """The call that it blames."""
    after: Run
    """Where the error would have shown again."""
    is_direct: bool
    """Whether no file was edited meanwhile, so that nothing else can have helped."""
    retry: Retry | None = None
    remedy: str = ""
    mends: bool = False

    @property
    def key(self) -> str:
        return self.retry.respelling.key if self.retry else self.remedy.removesuffix(f" {GAP}")

    @property
    def way(self) -> Hashable:
        """The same for two spellings of one fix, such as an install with and without a flag."""
        return self.retry.respelling.way if self.retry else self.key if self.mends else self.key.partition(" -")[0]

    def ends(self, sign: str) -> bool:
        return sign in self.failure.signs and sign not in self.after.signs


def fixes_in(session: Sequence[Run]) -> Iterator[Fix]:
    for at, run in enumerate(session):
        if run.calls and run.failed and run.signs:
            later = session[at + 1 : at + 1 + FURTHEST]
            for call in dict.fromkeys(run.calls):
                yield from (fix for fix in _fixes(run, call, later) if not _is_dictated(fix))


def _fixes(failure: Run, failing: Call, later: Sequence[Run]) -> Iterator[Fix]:
    prepared: dict[str, None] = {}
    other: Fix | None = None
    is_direct, is_next = True, True
    for at, run in enumerate(later):
        is_direct = is_direct and not run.command.edited
        for call in run.calls:
            found = [] if call in failure.calls or call.mends > failing.mends else list(retries(failing, call))
            if is_direct and call.mends and not failing.mends and _is_a_check(failing):
                yield Fix(failure, failing, run, is_direct, remedy=_as_mender(call), mends=True)
            elif found and _comes_to_work(call, later[at:]):
                yield from (Fix(failure, failing, run, is_direct, retry) for retry in found)
                if not run.failed:
                    return
            elif _is_same_work(call, failing):
                if is_direct and len(prepared) <= MOST_FIXES and _comes_to_work(call, later[at:]):
                    yield from (Fix(failure, failing, run, is_direct, remedy=text) for text in prepared)
                return
            elif is_direct and call not in failure.calls and not only_looks(call.words):
                if is_next and not run.failed:
                    other = Fix(failure, failing, run, is_direct, instead(failing, call))
                is_next = False
                prepared |= dict.fromkeys(_as_set_up(call, run))
    if other:
        yield other


def _is_same_work(call: Call, other: Call) -> bool:
    """One may have an argument that reads like a subcommand."""
    shared = common_start([call.name, other.name])
    return call.name == other.name or (len(shared) > 1 and shared in (call.name, other.name))


def _is_a_check(call: Call) -> bool:
    """A commit runs its hooks."""
    return (
        verifies(" ".join(call.words)) or call.name[:2] in (("git", "commit"), ("git", "push")) or "check" in call.name
    )


def _comes_to_work(call: Call, runs: Sequence[Run]) -> bool:
    """The right command may at first fail for another reason, such as a test."""
    return any(not run.failed and any(_is_same_work(one, call) for one in run.calls) for run in runs)


def _as_mender(call: Call) -> str:
    """Without the files that it was given."""
    name = call.name[: next((at + 1 for at, word in enumerate(call.name) if MENDER.fullmatch(word)), None)]
    has_files = any(word[0] != "-" for word in call.words[len(name) :])
    return " ".join([*name, *call.mending_flags, *[GAP] * has_files])


def _as_set_up(call: Call, run: Run) -> Iterator[str]:
    for one in invocations(run.command.run):
        is_this = one.words[len(call.variables) :][: len(call.name)] == call.name
        if is_this and one.whole and not verifies(one.text) and not EVERYDAY_GIT.match(one.text) and not call.mends:
            yield f"cd {one.folder} && {one.whole}" if one.folder else one.whole


def _is_dictated(fix: Fix) -> bool:
    """A fix that the error gives has one origin, and the next agent will be told it there too."""
    lines = [" ".join(line.split()) for line in fix.failure.command.output.splitlines()]
    change = fix.retry and fix.retry.respelling
    if change and change.part in (Part.ARGUMENTS, Part.FOLDER):
        return False
    if change and fix.retry and not change.new:
        advice = (line for line in lines if _names(line, change.old[0]))
        working = " ".join(fix.retry.name)
        return any(TELLS_TO.search(line) or (ADVICE.search(line) and _names(line, working)) for line in advice)
    words = change.new if change else fix.key.rpartition("&& ")[2].split()
    # In whatever words it is asked for, a package or a flag must be named.
    names = [word for word in words if word not in fix.failing.words and word not in USUAL_WORDS and len(word) > 2]
    return any(_names(line, one) for line in lines for one in (*names, *[" ".join(words)] * (len(words) > 1)))


def _names(line: str, words: str) -> bool:
    return words in line and bool(re.search(rf"(?<![\w/-]){re.escape(words)}(?![\w-])", line))
