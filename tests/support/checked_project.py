"""A project whose default branch has conventions that `check` can hold a change against."""

from tests.support.conventions import convention, needed
from tests.support.repos import Repo

SKILL = ".agents/skills/conventions/SKILL.md"
PROTO = convention("api/*.proto", needed("gen/**", generated=True, made_with="make proto"), title="Regenerate gen")
CHANGESET = convention("src/**", needed(".changeset/*.md", "add"), titled=("fix",), title="Add a changeset")
TWINS = convention("db/<name>.sql", "db/<name>.yml", title="Describe each table")
SOURCES = dict.fromkeys(("api/memo.proto", "api/user.proto", "gen/memo.go", "src/a.js", "db/a.sql", "db/a.yml"), "0\n")


def skill_of(*patterns):
    entries = "\n".join(pattern.markdown for pattern in patterns)
    return f"---\nname: conventions\ndescription: What goes together.\n---\n\n## Learned Patterns\n\n{entries}"


FILES = SOURCES | {SKILL: skill_of(PROTO, CHANGESET, TWINS), ".gitignore": "*.tmp\n"}


def checked_project(path, branch="trunk"):
    return Repo(path, FILES, branch)
