"""What an audit can find wrong with skills."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from wellworn.entries.chances import Chance, lapsed
from wellworn.entries.parse import gone_paths, steps_of
from wellworn.gates.duplicates import find_repeat
from wellworn.gates.passages import passages
from wellworn.gates.twins import find_twin
from wellworn.model.pattern import Pattern
from wellworn.model.settings.upkeep import UpkeepSettings
from wellworn.model.tree import FileTree
from wellworn.skills.entry import find_entries, unwrap
from wellworn.skills.layout import skill_name
from wellworn.skills.skill import SkillFile, specification_faults
from wellworn.text.markdown import code
from wellworn.text.outline import BOM, with_newline
from wellworn.text.tokens import count_tokens
from wellworn.text.words import Similarity
from wellworn.upkeep.conventions import gone_from
from wellworn.wording import listed

Kind = Literal["gone", "contradicted", "duplicate", "drift", "budget", "specification", "loader"]


@dataclass(frozen=True)
class Finding:
    kind: Kind
    path: str
    message: str
    pattern: str | None = None


def staleness(pattern: Pattern, tree: FileTree | None, known: Sequence[Chance]) -> Iterator[Finding]:
    if tree and (gone := missing_paths(pattern, tree)):
        message = f"{', '.join(map(code, gone))} no longer {'exists' if len(gone) == 1 else 'exist'}"
        yield Finding("gone", pattern.path or "", message, pattern.id)
    elif lost := _lost_commands(pattern):
        yield Finding("gone", pattern.path or "", f"the tree no longer gives {listed(lost)} for its files", pattern.id)
    elif first := next(lapsed(known, pattern), None):
        yield Finding("contradicted", pattern.path or "", first[1], pattern.id)


def missing_paths(pattern: Pattern, tree: FileTree) -> list[str]:
    return gone_from(pattern, tree) if pattern.is_convention else gone_paths(pattern, tree)


def _lost_commands(pattern: Pattern) -> list[str]:
    """Those that the last `detect` could no longer cite, for files that are still generated."""
    today = (
        {step.path: step.made_with for step in pattern.revised.steps} if pattern.revised and not pattern.edited else {}
    )
    cited = {step.made_with for step in steps_of(pattern) if step.path in today} if today else set()
    return [code(command) for command in sorted(filter(None, cited - set(today.values())))]


def duplicates(entries: Sequence[Pattern], skills: Sequence[SkillFile], similarity: Similarity) -> Iterator[Finding]:
    """`entries` are oldest first, and of two that say the same the later is named."""
    written = [part for skill in skills for part in passages(skill.path, skill.text) if not part.entry]
    for index, pattern in enumerate(entries):
        if twin := find_twin(pattern, entries[:index], similarity):
            message = f"it repeats entry {twin.pattern.id} in {code(twin.pattern.path or '')} ({twin.figure})"
        elif pattern.is_recipe and (repeat := find_repeat(unwrap(pattern.markdown), written, similarity)):
            message = f"it repeats {code(repeat.passage.path)}, line {repeat.passage.line} ({repeat.figure})"
        else:
            continue
        yield Finding("duplicate", pattern.path or "", message, pattern.id)


def copies(skills: Sequence[SkillFile]) -> Iterator[Finding]:
    """One skill kept in the folders of several agents is no duplicate."""
    first: dict[str, SkillFile] = {}
    for skill in skills:
        for entry in skill.entries:
            other = first.get(entry.id)
            if other and (other is skill or other.name != skill.name):
                yield Finding("duplicate", skill.path, f"it is a copy of the entry in {other.path}", entry.id)
            first.setdefault(entry.id, skill)


def drift(skills: Sequence[SkillFile], shelf: Mapping[str, str]) -> Iterator[Finding]:
    """An agent that reads both the repository's skills and the global shelf would be told two things."""
    entries = {entry.id: (path, entry) for path, text in shelf.items() for entry in find_entries(text)}
    namesakes = {_within_shelf(path): path for path in reversed(list(shelf))}
    for skill in skills:
        namesake = namesakes.get(_within_shelf(skill.path))
        if namesake and _tidied(shelf[namesake]) != _tidied(skill.text):
            yield Finding("drift", skill.path, f"it differs from the global skill of the same name, {namesake}")
            continue
        for entry in skill.entries:
            path, other = entries.get(entry.id, ("", entry))
            if other.text != entry.text:
                yield Finding("drift", skill.path, f"it differs from its copy in {path}", entry.id)


def over_budget(skill: SkillFile, settings: UpkeepSettings) -> Iterator[Finding]:
    """References are read only on demand, so the limit on tokens is for `SKILL.md` alone."""
    if len(skill.entries) > settings.max_entries:
        message = f"it has {len(skill.entries)} entries, and upkeep.max_entries is {settings.max_entries}"
        yield Finding("budget", skill.path, message)
    if skill.is_main and (tokens := count_tokens(skill.text)) > settings.max_tokens:
        message = f"it takes about {tokens} tokens, and upkeep.max_tokens is {settings.max_tokens}"
        yield Finding("budget", skill.path, message)


def acting_on_load(skill: SkillFile) -> list[Finding]:
    found = ((entry, skill.loader_syntax_in(entry)) for entry in skill.entries)
    return [Finding("loader", skill.path, "; ".join(reasons), entry.id) for entry, reasons in found if reasons]


def against_specification(skill: SkillFile) -> list[Finding]:
    return [Finding("specification", skill.path, fault) for fault in specification_faults(skill)]


def _within_shelf(path: str) -> tuple[str, str]:
    return skill_name(path), path.rpartition("/")[2]


def _tidied(text: str) -> str:
    return with_newline(text.removeprefix(BOM), "\n").strip()
