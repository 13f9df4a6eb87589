import pytest

from tests.support.github import TOKEN, FakeGitHub
from tests.support.github_serving import under_respx
from tests.support.patterns_to_propose import SKILL, proved, store_pattern
from wellworn.errors import ProposeError
from wellworn.forge.api import Api
from wellworn.forge.forge import api_forge
from wellworn.model.status import Status
from wellworn.skills.entry import find_entries
from wellworn.usecases.patterns.detect import detect
from wellworn.usecases.proposals.propose import propose
from wellworn.usecases.proposals.sync import sync
from wellworn.usecases.upkeep.audit import audit
from wellworn.usecases.upkeep.pause import pin
from wellworn.usecases.upkeep.revise import propose_upkeep, retire, revise, rollback

LATER = [f"kind{letter}" for letter in "abcdefghijkl"]


@pytest.fixture
def host(tmp_path, merged):
    """Puts the repository, as it then is, on a fake GitHub."""
    with under_respx(FakeGitHub(tmp_path / "github")) as github:

        def hosted():
            github.time = merged.repo.time
            repository = github.add_repository("acme/app", merged.repo.path)
            return repository, api_forge(Api(TOKEN, github.url), "acme/app", merged.workspace.settings.proposals)

        yield hosted


def also_merge(project, title, paths):
    pattern = store_pattern(project.workspace, proved(title, paths))
    project.merge(propose(project.workspace, pattern.id, target_skill="exporters", dry_run=True))
    return pattern.id


def test_a_changed_practice_revises_its_entry_and_makes_no_second_one(merged):
    with pytest.raises(ProposeError, match="no newer practice"):
        revise(merged.workspace, merged.id, dry_run=True)
    merged.repo.commit("Start a changelog", {"CHANGES.md": "# Changes\n"})
    merged.add_exporters(LATER, without="docs/formats.md", more="CHANGES.md")
    assert [pattern.id for pattern in detect(merged.workspace).patterns] == [merged.id]
    merged.merge(revise(merged.workspace, merged.id, dry_run=True))
    [entry] = find_entries(merged.repo.read(SKILL))
    assert (entry.id, "CHANGES.md" in entry.text, "docs/formats.md" in entry.text) == (merged.id, True, False)
    assert audit(merged.workspace).findings == ()


def test_a_practice_whose_files_moved_is_revised_and_not_retired(merged, host):
    merged.repo.git("mv", "app", "src")
    merged.repo.commit("Move the package", {})
    detect(merged.workspace)
    merged.configure(propose_changes=True)
    [proposal] = propose_upkeep(merged.workspace, host()[1])
    assert (proposal.kind, proposal.draft, proposal.patterns) == ("revise", True, (merged.id,))
    assert "src/registry.py" in proposal.content
    assert "app/registry.py" not in proposal.content


def test_a_stale_entry_is_retired_unasked_only_if_the_repository_opts_in(merged, host):
    merged.repo.commit("Drop the list", {"docs/formats.md": None})
    hosted, forge = host()
    assert propose_upkeep(merged.workspace, forge) == []
    assert hosted.pulls == {}
    merged.configure(propose_changes=True)
    [proposal] = propose_upkeep(merged.workspace, forge)
    assert (proposal.kind, proposal.draft) == ("retire", True)
    assert "docs/formats.md no longer exists" in proposal.body
    merged.wait(10)
    assert propose_upkeep(merged.workspace, forge) == []
    hosted.merge(proposal.number)
    sync(merged.workspace, forge)
    assert (merged.pattern.status, find_entries(hosted.read(SKILL))) == (Status.RETIRED, [])


def test_a_refused_retirement_is_not_proposed_again_and_leaves_the_pattern_merged(merged, host):
    merged.repo.commit("Drop the list", {"docs/formats.md": None})
    merged.configure(propose_changes=True)
    hosted, forge = host()
    hosted.close(propose_upkeep(merged.workspace, forge)[0].number)
    merged.wait(365)
    assert propose_upkeep(merged.workspace, forge) == []
    assert (len(hosted.pulls), merged.pattern.status) == (1, Status.MERGED)


@pytest.mark.parametrize("change", [revise, retire, rollback])
def test_an_entry_that_is_pinned_or_edited_is_left_alone(merged, change):
    pin(merged.workspace, merged.id)
    with pytest.raises(ProposeError, match="is pinned"):
        change(merged.workspace, merged.id, dry_run=True)
    pin(merged.workspace, merged.id, pinned=False)
    merged.commit("Reword", {SKILL: merged.repo.read(SKILL).replace("Create", "Make")})
    with pytest.raises(ProposeError, match="A person has edited"):
        change(merged.workspace, merged.id, dry_run=True)


def test_rollback_takes_the_last_entries_but_not_an_edited_one_nor_an_older_one_for_it(merged, host):
    release = also_merge(merged, "Prepare a release", ["CHANGES", "VERSION"])
    images = also_merge(merged, "Update the base image", ["Dockerfile", "compose.yaml"])
    assert rollback(merged.workspace, 2, dry_run=True).patterns == (images, release)
    merged.commit("Reword", {SKILL: merged.repo.read(SKILL).replace("`Dockerfile`", "our `Dockerfile`")})
    hosted, forge = host()
    hosted.merge(rollback(merged.workspace, 2, forge=forge).number)
    assert [entry.id for entry in find_entries(hosted.read(SKILL))] == [merged.id, images]
