"""The words of a pull request. Mined text in them stays text."""

from collections.abc import Iterable, Iterator
from posixpath import dirname

from wellworn.errors import ProposeError
from wellworn.forge.evidence import Evidence, example, folded, how_often, in_full, risks, summary, trial, witness_links
from wellworn.forge.marker import Marker, write_marker
from wellworn.model.claim import Citation
from wellworn.model.pattern import Pattern
from wellworn.model.settings import SETTINGS_PATH
from wellworn.model.settings.proposals import ProposalSettings
from wellworn.skills.target import Target
from wellworn.text.conditions import condition
from wellworn.text.markdown import code, fenced, plain, quoting
from wellworn.wording import counted, listed

MAX_BODY = 64_000
"""GitHub takes 65,536 characters. The rest is for a note, if wellworn later withdraws it."""
ROWS = (60, 20, 5, 0)
"""How many steps and witnesses to show: the most that fit."""
UNDO = "press **Restore branch** at the foot of this page, then **Reopen pull request**"
FEWER = f"**Get fewer of these:** set `proposals.interval_days` or `proposals.enabled` in `{SETTINGS_PATH}`."


def append_body(evidence: Evidence, target: Target, marker: Marker, introduction: str = "") -> str:
    pattern = evidence.pattern
    adds = f"This adds **{plain(pattern.title)}** to {place_of(target)}"
    why = "so that a coding agent need not work out the steps again"
    reasons = [how_often(evidence), summary(pattern), example(evidence), _checking(pattern)]
    opening = [f"{adds}, {why}. {who_loads(target)}", "\n".join(f"- {reason}" for reason in reasons if reason)]
    restore = f"`wellworn restore {pattern.id}`, then `wellworn propose {pattern.id}`"
    closing = [choices(are_many=False), introduction]
    return _fitted(opening, evidence, closing, marker, small_print(restore, _placing(target)))


def choices(*, are_many: bool) -> str:
    lines = [
        "**To accept,** mark this ready for review and merge it. You can edit the text first.",
        "**To drop one,** first delete its entry on this branch, with the two comments around it." * are_many,
        f"**To reject{' all' * are_many},** close this. {'They' if are_many else 'It'} will not be proposed again.",
    ]
    return "\n".join(["### Your call", "", *(f"- {line}" for line in lines if line)])


def small_print(restore: str, placing: str) -> str:
    lines = [placing, f"**Undo a rejection:** {UNDO}. Or run {restore}.", FEWER]
    return folded("Undoing a rejection, and getting fewer of these", "\n".join(f"- {line}" for line in lines if line))


def _placing(target: Target) -> str:
    return f"It goes in this skill because {target.why}."


def place_of(target: Target) -> str:
    return f"{'a new skill,' if target.is_new and target.file.is_main else 'the skill'} {code(target.file.path)}"


def _checking(pattern: Pattern) -> str:
    if not pattern.checked:
        return ""
    asks = f"If you run `wellworn check`, it catches a forgotten file when {quoting(condition(pattern.checked.when))}"
    return f"{asks} {trial(pattern) if pattern.trial and pattern.trial.applied else ''}".rstrip()


def who_loads(target: Target) -> str:
    agents, within = [agent.name for agent in target.reach.agents], target.reach.within
    if agents:
        where = f" when working in {code(within)}" if within else ""
        sentences = [f"{listed(agents)} will load this skill{where}."]
    else:
        sentences = ["No agent looks in this folder by itself. Each loads the skill once it is installed or copied."]
    if target.links:
        links = listed([code(path) for path in target.links])
        sentences.append(f"{links} {'is a symlink' if len(target.links) == 1 else 'are symlinks'} to it.")
    if agents and target.missed:
        missed = [f"{agent.name} looks in {code(agent.skills[0])}" for agent in target.missed]
        sentences.append(f"{listed(missed)}, and will not find it.")
    for link, line in target.unlinked.items():
        sentences.append(f"No symlink is added in {code(f'{dirname(link)}/')}, since {_line(line)} ignores it.")
    if target.ignored:
        sentences.append(
            f"**{_line(target.ignored)} ignores the skill's path.** Git tracks the file all the same once this is "
            "merged, but tools that go by that line will skip it, so add an exception there."
        )
    if target.drawback:
        sentences.append(f"Mind that {plain(target.drawback.replace('`', ''))}.")
    return " ".join(sentences)


def _line(cited: Citation) -> str:
    return f"{code(cited.path)}, line {cited.line},"


def change_body(marker: Marker, why: str, diff: str, evidence: Evidence | None) -> str:
    verb = {"revise": "brings up to date", "retire": "retires", "rollback": "takes back"}[marker.kind]
    entries = ", ".join(f"**{plain(subject.title)}** in {code(subject.path)}" for subject in marker.subjects)
    opening = [
        f"This {verb} {entries}. It touches only text that wellworn wrote and nobody has edited.",
        f"**Why:** {plain(why[:4000])}",
        fenced(diff, "diff") if len(diff) < MAX_BODY / 4 else "",
    ]
    closing = [
        "### Your call",
        "- **Accept:** mark this ready for review, and merge.\n"
        "- **Reject:** close this. The skill stays as it is, and this change is not proposed again.\n"
        f"- **Undo a rejection:** {UNDO}.",
    ]
    return _fitted(opening, evidence, closing, marker)


def introduction(settings: ProposalSettings, *, of_sessions: bool = False) -> str:
    """For the first pull request that nobody asked for."""
    days = settings.interval_days
    pace = f"one {'a week' if days == 7 else f'every {days:g} days'} and " if days else ""
    rejections = settings.pause_after_rejections
    pause = f", and pauses after {counted(rejections, 'rejection')} in a row" if rejections else ""
    read, work = ("history and its agents' sessions", "sessions") if of_sessions else ("history", "changes")
    return (
        "> [!NOTE]\n"
        f"> **This is wellworn's first proposal here.** It reads this repository's {read}, "
        f"and writes down the steps that separate {work} have in common. No language model writes them. "
        f"It only opens drafts, at most {pace}{settings.max_open} at a time{pause}."
    )


def _fitted(opening: list[str], evidence: Evidence | None, closing: list[str], marker: Marker, last: str = "") -> str:
    def blocks(rows: int) -> Iterator[str]:
        yield from (*opening, *(risks(evidence.pattern, rows) if evidence else ()), *closing)
        yield folded("The evidence", "\n\n".join(filter(None, in_full(evidence, rows)))) if evidence else ""
        yield from (last, witness_links(evidence, rows) if evidence else "")

    return first_that_fits(map(blocks, ROWS), marker)


def first_that_fits(versions: Iterable[Iterable[str]], marker: Marker) -> str:
    for blocks in versions:
        if len(body := "\n\n".join(filter(None, [*blocks, write_marker(marker)])) + "\n") <= MAX_BODY:
            return body
    raise ProposeError("This change is too large to describe in one pull request.")
