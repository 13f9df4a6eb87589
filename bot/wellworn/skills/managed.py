"""Skills that another tool writes. It would drop an entry at its next run, and that would count as a rejection."""

import json
import posixpath
import re

from wellworn.skills.layout import LOCK_FILE, PLAIN_FOLDER, TOOLS_FOLDERS, main_file
from wellworn.skills.skill import MAX_FRONT_MATTER, SkillFile
from wellworn.skills.snapshot import Snapshot
from wellworn.text.outline import BOM, LINE, front_matter_length

PROVENANCE = ("github-repo", "github-tree-sha", "generatedby", "generated-by", "generated_by")
"""The keys that installers and generators leave in front matter."""
NOTICE_LINES = 8
NOTICE_IN_COMMENT = re.compile(
    r"\b(?:(?:auto)?generated|managed by|synced|overwritten|do not (?:edit|modify))\b", re.IGNORECASE
)
NOTICE_IN_PROSE = re.compile(
    r"^[\W_]{0,12}(?:(?:auto\w{0,9}[- ]?)generated|generated (?:by|from))"
    r"|this (?:file|skill) (?:is|was|has been) (?:auto\w{0,9}[- ]?)?(?:generated|managed by|synced)"
    r"|(?:^|[.!:;,>*_—-] ?)do not (?:edit|modify)(?: (?:this (?:file|skill)|by hand|directly|manually)|[.!:;*_]|\s*$)"
    r"|(?:local|manual) (?:changes|edits) (?:will be|are) (?:overwritten|lost)|do not edit this (?:file|skill)",
    re.IGNORECASE | re.MULTILINE,
)


def why_overwritten(file: SkillFile, snapshot: Snapshot) -> str | None:
    skill = snapshot.file(main_file(file.path)) or file
    folder = posixpath.dirname(posixpath.dirname(skill.path))
    names = (skill.name, str(skill.fields.get("name") or skill.name))  # An installer tidies the name for the folder.
    for path, text in snapshot.companions.items():
        top = path.removesuffix(LOCK_FILE)
        is_in_reach = top != path and skill.path.startswith(top)
        if is_in_reach and any(_is_locked(name, folder.removeprefix(top), text) for name in names):
            return f"{path} lists it as installed from elsewhere"
    if f"{skill.path}.tmpl" in snapshot.modes:
        return f"it is made from {skill.path}.tmpl"
    for source in TOOLS_FOLDERS:
        if folder.startswith(".") and folder != source and snapshot.file(f"{source}/{skill.name}/SKILL.md"):
            return f"it is a copy of {source}/{skill.name}"
    if keys := [key for place in skill.settings for key in place if key.lower() in PROVENANCE]:
        return f"its front matter has `{keys[0]}`"
    return "it says that it is generated" if _has_notice(skill.text) else None


def _has_notice(text: str) -> bool:
    """A skill's prose may well speak of generated files, so loose words count only in a comment."""
    lines = LINE.findall(text[:MAX_FRONT_MATTER])
    length = front_matter_length(lines)
    start = "".join(lines[length : length + NOTICE_LINES])
    comments = [line for line in lines[:length] if line.startswith("#")]
    comments += [part.partition("-->")[0] for part in start.split("<!--")[1:]]
    return any(map(NOTICE_IN_COMMENT.search, comments)) or NOTICE_IN_PROSE.search(start) is not None


def _is_locked(name: str, folder: str, lock: str) -> bool:
    """The installer of the npm package `skills` also takes a skill from the repository's own `skills/`."""
    try:
        listed = json.loads(lock.removeprefix(BOM))["skills"][name]
        return folder.startswith(".") or (folder == PLAIN_FOLDER and listed["sourceType"] != "local")
    except ValueError:  # Edited by hand, or left in conflict. It will be mended.
        return folder.startswith(".") and f'"{name}":' in lock
    except (LookupError, TypeError, RecursionError):
        return False
