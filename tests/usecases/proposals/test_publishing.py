"""Plans made by hand: with symlinks, and under other branch prefixes."""

from dataclasses import replace

import pytest

from tests.support.patterns_to_propose import SKILL, SKILL_TEXT
from wellworn.errors import ProposeError
from wellworn.forge.errors import UnavailableError
from wellworn.model.proposal import BRANCH_PREFIX
from wellworn.skills.skill import SYMLINK, SkillFile
from wellworn.sources.settings_file import SettingsError, parse_settings
from wellworn.usecases.proposals.planning import plan_append, plan_change
from wellworn.usecases.proposals.propose import destination_of
from wellworn.usecases.proposals.publishing import publish
from wellworn.usecases.proposals.sync import in_step

NEW = ".agents/skills/formats/SKILL.md"
LINKS = {".claude/skills/formats": "../../.agents/skills/formats"}


def published(team, links=None, prefix=BRANCH_PREFIX, retire=False):
    with in_step(team.workspace, team.forge) as step:
        if retire:
            plan = plan_change(team.workspace, "retire", [team.stored()], "It is old.", destination_of(step))
        else:
            plan = plan_append(team.workspace, team.stored(), destination_of(step), NEW if links else "exporters")
        files = [plan.files[0], *(SkillFile(path, target, SYMLINK) for path, target in (links or {}).items())]
        proposal = plan.proposal.but(branch=plan.proposal.branch.replace(BRANCH_PREFIX, prefix))
        return publish(team.workspace, step, replace(plan, files=files, proposal=proposal))


def links_on(team, branch):
    rows = [row.split(maxsplit=3) for row in team.hosted.git("ls-tree", "-r", branch).splitlines()]
    return {path: team.hosted.read(path, branch) for mode, _, _, path in rows if mode == SYMLINK}


def test_a_link_is_committed_and_told_of_each_time(team_of, project, writer):
    (project.path / "older").symlink_to("app")
    project.commit("Link", {"x": "y"})
    team = team_of(project, writer)
    first = published(team, LINKS)
    assert links_on(team, first.branch) == {**LINKS, "older": "app"}
    assert first.links == team.propose().links == LINKS
    team.hosted.push(first.branch, {NEW: first.content + "Mine.\n"})
    assert team.propose().links == LINKS


@pytest.mark.parametrize("again", [LINKS, {".claude/skills/other": "../../.agents/skills/formats"}])
def test_a_branch_is_used_again_only_if_it_has_the_same_links(either, again):
    either.github.fail("POST", "/pulls$", 502)
    with pytest.raises(UnavailableError):
        published(either, LINKS)
    pushed = either.bot_branches()
    either.github.requests.clear()
    assert links_on(either, published(either, again).branch) == again
    assert (either.bot_branches() == pushed) == (again == LINKS)
    assert again != LINKS or not [path for _, path in either.github.writes() if "/git/" in path]


@pytest.mark.parametrize(
    ("in_the_way", "kept"),
    [({NEW: SKILL_TEXT}, LINKS), ({".claude/skills": "A file\n"}, {}), ({NEW: "", ".claude/skills/formats/a": ""}, {})],
)
def test_a_rebuild_keeps_a_link_unless_its_place_is_taken(either, in_the_way, kept):
    branch = published(either, LINKS).branch
    either.hosted.push("trunk", in_the_way)
    either.new_store()
    assert "#1: rebuilt on trunk" in either.sync().changes
    either.hosted.merge(1)
    assert (links_on(either, branch), links_on(either, "trunk")) == (kept, kept)
    assert either.pattern.markdown in either.hosted.read(NEW)


@pytest.mark.parametrize("prefix", [BRANCH_PREFIX, "docs/skills-"])
def test_a_proposal_is_followed_though_the_prefix_has_changed_since(either, prefix):
    branch = published(either, prefix=prefix).branch
    assert list(either.bot_branches()) == [branch]
    either.configure(branch_prefix="chore/")
    either.hosted.close(1)
    either.new_store()
    assert either.sync().changes == ["#1 is rejected", "#1: branch deleted"]


def test_a_new_prefix_gets_no_change_past_its_rejection(team):
    team.hosted.merge(team.propose().number)
    team.hosted.close(published(team, retire=True).number)
    with pytest.raises(ProposeError, match="proposed and rejected"):
        published(team, prefix="chore/", retire=True)


def test_a_persons_branch_under_the_prefix_is_no_proposal_though_it_quotes_one(team):
    team.configure(branch_prefix="docs/")
    planned = team.propose(dry_run=True)
    sha = team.hosted.push("docs/typos", {SKILL: planned.content})
    team.hosted.close(team.hosted.open_pull("docs/typos", "Mend typos", planned.body).number)
    assert (team.sync().proposals, team.bot_branches(), team.github.writes()) == ([], {"docs/typos": sha}, [])


def test_a_branch_in_the_prefixs_way_is_named(either):
    either.hosted.push("docs", {"index.md": "x"})
    with pytest.raises(ProposeError, match="The branch docs is in the way"):
        published(either, prefix="docs/skills/")


@pytest.mark.parametrize("prefix", ["", "/a", "a//", "-a", "a b/", "a..b/", "a.lock/", "refs/heads/", "a/.b", "a~"])
def test_a_prefix_that_git_would_refuse_is_an_error_in_the_settings(prefix):
    with pytest.raises(SettingsError, match=r"line 2: `proposals\.branch_prefix`: expected the start of a branch"):
        parse_settings(f'proposals:\n  branch_prefix: "{prefix}"\n'.encode())
