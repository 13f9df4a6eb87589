"""What each kind of proposal does to skill files."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from wellworn.errors import ProposeError
from wellworn.model.proposal import Kind, Subject
from wellworn.model.settings import Settings
from wellworn.skills.entry import append_entry, remove_entry, replace_entry
from wellworn.skills.listings import redescribed
from wellworn.skills.skill import SYMLINK, SkillFile
from wellworn.skills.snapshot import Snapshot
from wellworn.skills.target import refuse_unwritable
from wellworn.text.outline import LINE


def apply_change(
    kind: Kind, subjects: Sequence[Subject], texts: Mapping[str, str], snapshot: Snapshot, settings: Settings
) -> list[SkillFile]:
    """The existing files that change, with their new text. `texts` holds the new entries, by pattern id."""
    changed: dict[str, SkillFile] = {}
    for subject in subjects:
        file = changed.get(subject.path) or snapshot.file(subject.path)
        if file is None:
            raise ProposeError(f"There is no skill at {subject.path} on {snapshot.branch}.")
        refuse_unwritable(file, snapshot, settings)
        changed[file.path] = with_change(kind, file, subject.id, texts.get(subject.id, ""))
    return list(changed.values())


def with_change(kind: Kind, file: SkillFile, pattern_id: str, markdown: str = "") -> SkillFile:
    if kind == "append":
        text = append_entry(file.text, markdown)
    elif kind == "revise":
        text = replace_entry(file.text, pattern_id, markdown)
    else:
        text = remove_entry(file.text, pattern_id)
    changed = replace(file, text=redescribed(file.text, text))
    refuse_loader_syntax(changed, pattern_id)
    return changed


def refuse_loader_syntax(file: SkillFile, pattern_id: str) -> None:
    """The last look, at the entry in its place. It also catches text that an earlier release stored."""
    if reasons := [why for entry in file.entries if entry.id == pattern_id for why in file.loader_syntax_in(entry)]:
        raise ProposeError(f"Pattern {pattern_id} is not fit to publish in {file.path}: {'; '.join(reasons)}.")


def unified_diff(files: Sequence[SkillFile], snapshot: Snapshot) -> str:
    lines: list[str] = []
    for file in files:
        old = snapshot.file(file.path)
        if file.mode == SYMLINK:
            lines.append(f"diff --git a/{file.path} b/{file.path}\nnew file mode {SYMLINK}\n")
        names = (f"a/{file.path}" if old else "/dev/null", f"b/{file.path}")
        lines += difflib.unified_diff(LINE.findall(old.text if old else ""), LINE.findall(file.text), *names)
    return "".join(line if line.endswith(("\n", "\r")) else f"{line}\n\\ No newline at end of file\n" for line in lines)
