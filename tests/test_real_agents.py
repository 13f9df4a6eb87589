"""What the real Claude Code and Codex make of a merged proposal."""

import json

import pytest

from tests.support import clients
from tests.support.command import Wellworn
from tests.support.repos import FORMATS, Repo
from wellworn.safety.loaders import loader_syntax
from wellworn.skills.entry import find_entries

NAME, PRIVATE = "add-exporter", "the contents of a private file"
ACTING = {
    "command": "state: !`touch ran`",
    "block": "state: ```! touch ran ```",
    "argument": "is saved as $1",
    "arguments": "takes $ARGUMENTS",
    "variable": "is in ${CLAUDE_SKILL_DIR}",
    "file": "is in @private.txt",
}
HARMLESS = {"ready": "is ready !", "home": "is in $HOME", "scope": 'is from "@private.txt"'}


def merged(path, files):
    """A repository in which each exporter came with all those lines and a command, and whose proposal is merged."""
    repo, cases = Repo(path, {"app/registry.py": "EXPORTERS = {}\n", "private.txt": PRIVATE, **files}), []
    for number, name in enumerate(FORMATS[:6]):
        lines = {f"docs/{page}.md": f"- {name} {line}\n" for page, line in (ACTING | HARMLESS).items()}
        changed = repo.exporter_files(name) | {page: repo.read(page) + line for page, line in lines.items()}
        commit = repo.commit(f"Add {name} exporter", changed, author=f"dev-{number % 3}")
        case = {"task": f"Add {name} exporter", "success": True, "session": name, "actor": f"dev-{number % 3}"}
        ran = [{"run": "pnpm --filter @acme/docs build", "exit": 0}]
        cases.append(json.dumps({**case, "diff": repo.git("show", "--format=", commit) + "\n", "commands": ran}))
    wellworn = Wellworn(repo.path)
    (sessions := path.with_suffix(".jsonl")).write_text("\n".join(cases))
    wellworn.json("ingest", sessions)
    proposal = wellworn.json("propose", wellworn.json("detect")[0]["id"], "--dry-run")
    for link, target in proposal["links"].items():
        (path / link).parent.mkdir(parents=True, exist_ok=True)
        (path / link).symlink_to(target)
    repo.commit(proposal["title"], {proposal["path"]: proposal["content"]})
    return repo, proposal


@pytest.mark.parametrize(
    "files",
    [{}, {"skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Use when shipping the site.\n---\n"}],
    ids=["no skills", "top-level skills"],
)
def test_both_list_the_new_skill_and_claude_code_gets_its_entry_unchanged(tmp_path, files):
    repo, proposal = merged(tmp_path / "app", files)
    [entry] = find_entries(proposal["content"])
    assert all(line in entry.text for line in (*HARMLESS.values(), "@acme/docs"))
    assert "Claude Code, Codex" in proposal["body"]

    assert f"\n- {NAME}: " in "\n".join(clients.codex(repo.path, "Add a pdf exporter"))
    told = "\n".join(clients.claude_code(repo.path, "Add a pdf exporter", [clients.load_skill(NAME, "one two")]))
    assert f"\n- {NAME}: Use when a" in told
    assert entry.markdown in told
    assert PRIVATE not in told
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("line", ACTING.values(), ids=ACTING)
def test_claude_code_does_act_on_each_form_that_is_kept_out(repo, line):
    skill = f"---\nname: {NAME}\ndescription: Use it.\n---\n\n{line}\n"
    repo.commit("Add a skill", {f".claude/skills/{NAME}/SKILL.md": skill, "private.txt": PRIVATE})
    told = "\n".join(clients.claude_code(repo.path, "Add a pdf exporter", [clients.load_skill(NAME, "one two")]))
    assert "Base directory for this skill" in told
    assert line not in told or PRIVATE in told
    assert loader_syntax(line)
