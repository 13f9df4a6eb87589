import subprocess

import pytest

from wellworn.skills.ignored import ignoring
from wellworn.skills.snapshot import snapshot_of

PATHS = [".agents/skills/ship/SKILL.md", ".agents/skills/other/SKILL.md", ".claude/skills/ship", "skills/ship/SKILL.md"]


@pytest.mark.parametrize(
    "files",
    [
        {".gitignore": "# .claude\n\n.agents\r\n/skills/  \n"},
        {".gitignore": "\ufeff.*\n!.claude\n"},
        {".gitignore": ".claude/\n!.claude/skills/ship\n"},
        {".gitignore": ".agents/*\n!.agents/skills/\n.agents/skills/*\n!.agents/skills/ship/\n"},
        {".gitignore": "ship/\n"},
        {".gitignore": "**/skills/**\n!**/ship\n"},
        {".gitignore": "*.md\n!/skills/**/SKILL.md\n.claude/settings.json\n"},
        {".gitignore": "*\n!*/\n!SKILL.md\n"},
        {".gitignore": ".{claude,agents}\n./skills\n.[^a]*\n/\n!\n"},
        {".gitignore": "ship\n", ".agents/.gitignore": "!ship\n/skills/other\n", ".claude/skills/.gitignore": "*\n"},
    ],
)
def test_the_line_that_ignores_a_path_is_the_one_that_git_names(tmp_path, files):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(text.encode())
    asked = ["git", "-c", "core.excludesFile=", "check-ignore", "-v", *PATHS]
    rows = (
        row.split("\t")
        for row in subprocess.run(asked, cwd=tmp_path, capture_output=True, text=True).stdout.splitlines()
    )
    by_git = {path: tuple(rule.split(":")[:2]) for rule, path in rows if ":!" not in rule}

    contents = {path: text.encode() for path, text in files.items()}
    snapshot = snapshot_of("trunk", "0" * 40, dict.fromkeys(files, "100644"), contents)
    assert {path: (line.path, str(line.line)) for path in PATHS if (line := ignoring(path, snapshot))} == by_git
