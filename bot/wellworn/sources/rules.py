"""Reads people's core rules: the instruction files, and the rule files that the settings name."""

import re
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Any

from pydantic import ValidationError

from wellworn.encoding import decode
from wellworn.errors import InputError
from wellworn.model.agents import instructed_folder
from wellworn.model.rule import Rule
from wellworn.skills.skill import SYMLINK, front_matter
from wellworn.sources.git import Git
from wellworn.sources.instructions import MAX_BYTES, instructions_at, instructions_in_work_tree, read_in_work_tree
from wellworn.text.outline import LINE, front_matter_length, with_newline

SUFFIXES = (".md", ".qmd")
PRIORITIES = {"critical": 100, "high": 75, "medium": 50, "normal": 50, "low": 25}
SCOPES = {"owner": "team", "repo": "repository", "project": "repository"}


def read_rules(git: Git, globs: Collection[str], *, merged: bool = False) -> list[Rule]:
    """Highest priority first. They are the work tree's, or the default branch's if `merged` or in a bare clone."""
    if not merged and (git.path / ".git").exists():
        instructions, files = instructions_in_work_tree(git), _in_work_tree(git, globs)
    elif commit := git.default_tip():
        instructions, files = instructions_at(git, [commit])[commit], _at_commit(git, globs, commit)
    else:
        return []
    named = [parse_rule(path, content) for path, content in files.items()]
    rules = [*(rule for rule in instructions if rule.path not in files), *named]
    return sorted((rule for rule in rules if rule.text), key=lambda rule: (-rule.priority, rule.path))


def parse_rule(path: str, content: bytes) -> Rule:
    if len(content) > MAX_BYTES:
        raise InputError(f"The rule file {path} is larger than {MAX_BYTES // 1024 // 1024} MB.")
    text = with_newline(decode(content, path), "\n").lstrip()
    lines = LINE.findall(text)
    length = front_matter_length(lines)
    if not length and re.match(r"---\s*\n\w+:", text):
        raise InputError(f"{path}: its front matter is not closed by a `---` line.")
    try:
        has_fields = "".join(lines[1 : length - 1]).strip() if length else ""
        fields = _rule_fields(front_matter(text)) if has_fields else {}
        body = "".join(lines[length:]).strip()
        return Rule.model_validate({"id": PurePosixPath(path).stem, **fields, "path": path, "text": body})
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{path}: `{fault['loc'][0]}` in its front matter: {fault['msg'].lower()}.") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}.") from None


def _rule_fields(written: dict[str, Any]) -> dict[str, Any]:
    """The keys that mean something here. Quarto and other tools have their own, which are left alone."""
    given = {key.lower(): value for key, value in written.items() if value}
    fields = {"id": given["id"]} if "id" in given else {}
    for key, words in (("priority", PRIORITIES), ("scope", SCOPES)):
        if word := str(given.get(key, "")).strip().lower():
            fields[key] = words.get(word, word)
    for key, value in (("tags", given.get("tags")), ("agents", given.get("agents") or given.get("agent"))):
        names = value.split(",") if isinstance(value, str) else value or ()
        fields[key] = [name.strip() if isinstance(name, str) else name for name in names]
    if fields.get("scope") == "agent" and not fields["agents"]:
        raise ValueError("its scope is `agent`, so its front matter needs `agent: NAME` too")
    return fields


def _rule_paths(paths: Iterable[str], globs: Collection[str]) -> list[str]:
    documents = (path for path in paths if path.lower().endswith(SUFFIXES))
    spellings = {spelling for glob in globs for spelling in (glob, glob.replace("**/", ""), f"{glob.rstrip('/')}/*")}
    named = (path for path in documents if any(fnmatchcase(path, glob) for glob in spellings))
    # A broad glob also fits `AGENTS.md`, which every agent has without being given it again.
    return sorted(path for path in named if path.count("/") > 1 or instructed_folder(path) != "")


def _in_work_tree(git: Git, globs: Collection[str]) -> dict[str, bytes]:
    # Naming the globs' fixed folders keeps git from walking the whole tree.
    folders = {re.split(r"[*?\[]", glob)[0].rpartition("/")[0] or "." for glob in globs}
    inside = [folder for folder in folders if not folder.startswith("/") and ".." not in folder.split("/")]
    listing = git.text("ls-files", "-z", "-co", "--exclude-standard", "--", *inside) if inside else ""
    contents = {path: read_in_work_tree(git, path) for path in _rule_paths(listing.split("\0"), globs)}
    return {path: content for path, content in contents.items() if content is not None}


def _at_commit(git: Git, globs: Collection[str], commit: str) -> dict[str, bytes]:
    tree = git.tree(commit)
    blobs = {path: tree[path].blob for path in _rule_paths(tree, globs) if tree[path].mode != SYMLINK}
    contents = git.read_blobs(blobs.values())
    return {path: contents[blob] for path, blob in blobs.items() if blob in contents}
