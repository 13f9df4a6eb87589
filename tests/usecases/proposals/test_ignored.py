"""A new skill in a repository whose `.gitignore` names agents' folders."""

import pytest

from tests.support.repos import Repo

SHARED, CLAUDES = ".agents/skills/add-exporter/SKILL.md", ".claude/skills/add-exporter/SKILL.md"


@pytest.fixture
def team_ignoring(team_of, tmp_path, writer):
    def make(lines):
        files = {".gitignore": lines, "AGENTS.md": "# Rules\n", "CLAUDE.md": "@AGENTS.md\n"}
        return team_of(Repo(tmp_path / "app", files), writer)

    return make


def test_an_ignored_symlink_is_left_out_and_its_agent_is_not_promised(team_ignoring):
    proposal = team_ignoring("*.log\n.claude\n").propose()
    assert (proposal.path, proposal.links) == (SHARED, {})
    assert "Codex, Gemini CLI, Copilot, Cursor and OpenCode will load this skill." in proposal.body
    assert "Claude Code looks in `.claude/skills/`, and will not find it." in proposal.body
    assert "No symlink is added in `.claude/skills/`, since `.gitignore`, line 2, ignores it." in proposal.body


def test_a_folder_that_is_not_ignored_comes_first(team_ignoring):
    proposal = team_ignoring(".agents\n").propose()
    assert (proposal.path, proposal.links, "ignores the skill's path" in proposal.body) == (CLAUDES, {}, False)


def test_where_every_folder_is_ignored_the_body_cites_the_line(team_ignoring):
    team = team_ignoring(".claude/\n.agents/skills/*\n!.agents/skills/deploy/\n")
    proposal = team.propose()
    assert "`.gitignore`, line 2, ignores the skill's path." in proposal.body
    assert team.hosted.read(SHARED, proposal.branch).strip() == proposal.content.strip()
