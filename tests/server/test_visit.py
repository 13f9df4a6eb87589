"""What the App does for one repository."""

import shutil

import pytest

from tests.support.app import exporter_files, merge_exporter
from tests.support.app_github import BOT, BOT_ID
from tests.support.github_state import Refusal
from tests.support.recallable import RELEASE, SKILL, pattern_of, skill_with
from tests.support.repos import Repo, exporters_repo
from wellworn.forge.errors import GitHubError
from wellworn.model.base import LONG_AGO
from wellworn.model.case import Case
from wellworn.model.settings import SETTINGS_PATH
from wellworn.model.status import Status
from wellworn.sources.git import GitError
from wellworn.store import cases, installations, marks, patterns, proposals
from wellworn.store.database import Store
from wellworn.usecases.app.visit import CONSOLIDATED

SKILL_REPOSITORY = {SETTINGS_PATH: "proposals:\n  skill_repository: acme/skills\n"}
SHARED = {SETTINGS_PATH: "proposals:\n  shared_with: [acme/project]\n"}


def store_of(app, repository):
    return Store(app.database, installations.find_repository(app.database, repository.id).repository)


def statuses(app, repository):
    return [pattern.status for pattern in patterns.load(store_of(app, repository))]


def check_text(github, repository):
    check = github.own_check(repository)
    assert (check["status"], check["conclusion"]) == ("completed", "neutral")
    return "\n".join(check["output"].values())


def test_installing_mines_the_history_and_a_second_visit_writes_only_the_check_run(github, project, app):
    app.deliver(github.install(project))
    (proposal,) = github.proposals(project)
    assert f"{project.url}/pull/{proposal.number}" in check_text(github, project)
    github.requests.clear()
    app.deliver(github.event(project, "push"))
    assert github.writes() == [("PATCH", "/repos/acme/project/check-runs/1")]


def test_a_visit_sees_an_entry_merged_since_the_last_one_with_no_proposal(github, new, app):
    app.deliver(github.install(new))
    new.push("trunk", {SKILL: skill_with(pattern_of(*RELEASE).markdown)})
    app.deliver(github.event(new, "push"))
    assert statuses(app, new) == [Status.MERGED]


def test_a_proposal_is_rejected_then_reopened_then_merged(github, project, app):
    app.deliver(github.install(project))
    (proposal,) = github.proposals(project)
    project.close(proposal.number)
    app.deliver(github.event(project, "pull_request", "closed"))
    assert (statuses(app, project), proposal.branch in project.branches()) == ([Status.IGNORED], False)

    project.restore_branch(proposal.number)
    project.reopen(proposal.number)
    app.deliver(github.event(project, "pull_request", "reopened"), github.event(project, "pull_request", "closed"))
    assert statuses(app, project) == [Status.PROPOSED]

    project.merge(proposal.number)
    app.deliver(github.event(project, "push"))
    assert (statuses(app, project), github.proposals(project)) == ([Status.MERGED], [proposal])


@pytest.mark.parametrize("person_pushed", [False, True])
def test_a_proposal_in_conflict_is_rebuilt_unless_a_person_pushed_to_it(github, project, app, person_pushed):
    path, skill = (
        "skills/exporters/SKILL.md",
        "---\nname: exporters\ndescription: Add an exporter\n---\n\n# Exporters\n",
    )
    project.push("trunk", {path: skill})
    app.deliver(github.install(project))
    (proposal,) = github.proposals(project)
    if person_pushed:
        project.push(proposal.branch, {"NOTES.md": "Mine\n"})
    before = proposal.sha
    project.push("trunk", {path: skill + "\n## Learned Patterns\n\nA sibling's entry.\n"})
    assert project.merged_tree(proposal) is None
    app.deliver(github.event(project, "push"))
    assert (proposal.sha == before, project.merged_tree(proposal) is None) == (person_pushed, person_pushed)


def test_checks_reviews_and_a_later_revert_decide_the_reward(github, new, app):
    app.deliver(github.install(new))
    merge_exporter(github, new, 0, checks={"tests": "success"}, reviews=[("dev-2", "APPROVED"), ("dev-2", "COMMENTED")])
    merge_exporter(github, new, 1, checks={"tests": "failure", "lint": "success"})
    merge_exporter(github, new, 2, checks={"tests": "success"}, statuses={"ci/build": "error"})
    merge_exporter(github, new, 3, checks={"docs": "cancelled"}, reviews=[("stranger", "CHANGES_REQUESTED")])
    merge_exporter(github, new, 4, checks={"tests": "success"}, reviews=[("dev-0", "CHANGES_REQUESTED")])
    merge_exporter(github, new, 5, checks={"tests": None})
    app.deliver(merge_exporter(github, new, 6, checks={"tests": "failure"}))

    def rewards():
        return {case.pull_request: case.reward for case in cases.load(store_of(app, new), history=True)}

    assert rewards() == {1: 1.0, 2: 0.1, 3: 0.1, 4: 0.8, 5: 0.7, 6: 0.8, 7: 0.1}
    assert github.proposals(new) == []

    github.add_check_run(new, new.pulls[6].sha, "tests", "failure")
    message = f'Revert "Add csv exporter (#1)"\n\nThis reverts commit {new.pulls[1].merge_commit}.'
    new.push("trunk", {"app/exporters/csv.py": None}, message)
    github.requests.clear()
    app.deliver(github.event(new, "push"))
    assert rewards() == {1: 0.0, 2: 0.1, 3: 0.1, 4: 0.8, 5: 0.7, 6: 0.1, 7: 0.1}
    assert [path for _, path in github.requests if path.endswith("/reviews")] == ["/repos/acme/new/pulls/6/reviews"]


def test_only_the_reviews_of_people_who_may_write_count(github, new, app):
    ignored = [(login, "CHANGES_REQUESTED") for login in ("once-a-contributor", "reviewer[bot]", None)]
    github.install(new)
    app.deliver(merge_exporter(github, new, 0, reviews=[("dev-2", "APPROVED"), *ignored]), github.install(new))
    assert [case.reward for case in cases.load(store_of(app, new), history=True) if case.pull_request] == [0.9]


def test_the_sign_off_names_the_app_as_github_names_its_commits_author(github, project, app):
    project.push("trunk", {SETTINGS_PATH: "proposals:\n  sign_off: true\n"})
    app.deliver(github.install(project))
    message = project.git("log", "-1", "--format=%B", github.proposals(project)[0].sha)
    assert f"Signed-off-by: {BOT} <{BOT_ID}+{BOT}@users.noreply.127.0.0.1>" in message


def test_a_token_that_has_expired_is_replaced_by_the_retry(github, new, app):
    app.deliver(github.install(new))
    for access in github.tokens.values():
        access.expires = 0
    new.push("trunk", {"NOTES.md": "Notes\n"})
    with pytest.raises(GitHubError, match="expired"):
        app.deliver(github.event(new, "push"))
    app.deliver(github.event(new, "push"))
    assert github.own_check(new)


def test_the_commits_of_a_rebased_pull_request_are_one_case_and_earlier_ones_are_not(github, new, app):
    new.push("trunk", {"a.txt": "a\n"}, "Tidy")
    work = [("Tidy", {"b.txt": "b\n"}), ("Add csv exporter", exporter_files(new, "csv"))]
    for message, files in work:
        new.push("work", files, message, "dev-1")
    pull = new.open_pull("work", "Export to CSV")
    landed = [new.push("trunk", files, message, "dev-2") for message, files in work]
    new.close(pull.number)
    pull.merged_at, pull.merge_commit = pull.closed_at, landed[-1]
    app.deliver(github.install(new))
    history = cases.load(store_of(app, new), history=True)
    assert {case.id for case in history if case.pull_request == pull.number} == set(landed)


def test_broken_settings_are_shown_and_stop_proposals_until_the_default_branch_mends_them(github, project, app):
    project.push("trunk", {SETTINGS_PATH: "proposals:\n  max_opne: 2\n"})
    project.push("mend", {SETTINGS_PATH: None})
    app.deliver(github.install(project))
    assert "line 2: unknown key `proposals.max_opne`. Did you mean `proposals.max_open`?" in check_text(github, project)
    assert github.proposals(project) == []
    project.merge(project.open_pull("mend", "Mend the settings").number)
    app.deliver(github.event(project, "push"))
    assert len(github.proposals(project)) == 1


def test_the_check_run_tells_what_nearly_passed(github, app, tmp_path):
    repository = github.add_repository("acme/few", exporters_repo(tmp_path / "few", 0).path)
    for name in ("csv", "xml", "yaml", "toml", "avro"):
        repository.push("trunk", exporter_files(repository, name), f"Add {name} exporter")
    app.deliver(github.install(repository))
    assert github.proposals(repository) == []
    assert "### Came close\n\n- **" in check_text(github, repository)


def test_the_check_run_gives_a_waiting_patterns_text_file_and_commits(github, project, app):
    newest = project.branches()["trunk"]
    project.push("trunk", {SETTINGS_PATH: "proposals:\n  max_open: 0\n"})
    app.deliver(github.install(project))
    text = check_text(github, project)
    assert "ready to propose" in text
    assert "/SKILL.md`:\n\n  ```markdown\n  ### Add an exporter\n" in text
    assert f"[`{newest[:7]}`]({project.url}/commit/{newest})" in text


def test_forks_and_archived_and_empty_repositories_get_no_proposal(github, sources, app, tmp_path):
    fork = github.add_repository("acme/fork", sources[1], fork=True)
    archived = github.add_repository("acme/archived", sources[1], archived=True)
    empty = github.add_repository("acme/empty", Repo(tmp_path / "empty").path)
    app.deliver(github.install(fork, archived, empty))
    assert "is a fork" in check_text(github, fork)
    assert [path for _, path in github.writes() if path.startswith("/repos")] == ["/repos/acme/fork/check-runs"]


def test_where_pull_requests_are_off_the_check_run_says_so_and_nothing_is_retried(github, project, app):
    project.has_pull_requests = False
    app.deliver(github.install(project))
    assert "pull requests are switched off in acme/project" in check_text(github, project)
    assert (statuses(app, project), list(project.branches())) == ([Status.DETECTED], ["trunk"])
    project.has_pull_requests = True
    app.deliver(github.event(project, "repository", "edited"))
    assert github.proposals(project)[0].labels == ["automated", "learned-pattern"]
    project.has_pull_requests = False
    app.deliver(github.event(project, "repository", "edited"))
    assert installations.find_repository(app.database, project.id).open_proposals == 0
    assert statuses(app, project) == [Status.PROPOSED]


def test_a_refusal_by_github_is_shown_in_the_check_run(github, project, app):
    github.fail("POST", "/git/refs", Refusal(422, "Repository rule violations found"))
    with pytest.raises(GitHubError):
        app.deliver(github.install(project))
    assert "Repository rule violations found" in check_text(github, project)
    assert installations.find_repository(app.database, project.id).open_proposals == 0
    project.drafts = False
    app.deliver(github.event(project, "push"))
    assert "Draft pull requests are not available" in check_text(github, project)


def test_the_clone_holds_no_token_and_survives_damage_and_a_new_default_branch(github, new, app):
    app.deliver(github.install(new))
    clone = app.context.clones.folder / f"{new.id}.git"
    assert "uthorization" not in (clone / "config").read_text()
    shutil.rmtree(clone / "objects")
    with pytest.raises(GitError):
        app.deliver(github.event(new, "push"))
    app.deliver(github.event(new, "push"))
    new.push("next", {"NOTES.md": "Notes\n"})
    new.default_branch = "next"
    app.deliver(github.event(new, "repository", "edited"))
    assert "Learned from 1 change " in check_text(github, new)


def test_a_skill_repository_takes_the_proposal_and_its_closing_there_is_a_rejection(github, project, sources, app):
    skills = github.add_repository("acme/skills", sources[0])
    skills.push("trunk", SHARED)
    project.push("trunk", SKILL_REPOSITORY)
    app.deliver(github.install(project, skills))
    (proposal,) = github.proposals(skills)
    assert github.proposals(project) == []
    skills.close(proposal.number)
    app.deliver(github.event(skills, "pull_request", "closed"))
    assert (statuses(app, project), proposal.branch in skills.branches()) == ([Status.IGNORED], False)


@pytest.mark.parametrize(
    ("visibility", "installation", "reason"),
    [("public", 1, "it is public"), ("internal", 1, "it is internal"), ("private", 2, "not in this installation")],
)
def test_evidence_stays_out_of_a_more_public_or_foreign_skill_repository(
    github, project, sources, app, visibility, installation, reason
):
    skills = github.add_repository("acme/skills", sources[0], visibility=visibility)
    skills.push("trunk", SHARED)
    project.push("trunk", SKILL_REPOSITORY)
    app.deliver(github.install(skills, installation=installation))
    github.requests.clear()
    app.deliver(github.install(project))
    assert reason in check_text(github, project)
    assert [path for _, path in github.writes() if "acme/skills" in path] == []


def test_an_entry_whose_files_are_gone_is_retired_only_where_the_repository_opts_in(github, project, app):
    app.deliver(github.install(project))
    project.merge(github.proposals(project)[0].number)
    everything = project.git("ls-tree", "-r", "--name-only", "trunk", "app", "docs").split()
    project.push("trunk", dict.fromkeys(everything), "Drop the exporters")
    app.deliver(github.event(project, "push"))
    assert len(github.proposals(project)) == 1
    project.push("trunk", {SETTINGS_PATH: project.read(SETTINGS_PATH) + "upkeep:\n  propose_changes: true\n"})
    app.deliver(github.event(project, "push"))
    assert [proposal.kind for proposal in proposals.load(store_of(app, project))] == ["append", "retire"]


def test_old_sessions_are_pruned_once_a_day(github, new, app):
    new.push("trunk", {SETTINGS_PATH: "upkeep:\n  keep_cases: 0\n"})
    app.deliver(github.install(new))
    store = store_of(app, new)
    cases.save(store, [Case(id="old", task="Tidy up", success=True, reward=1, origin="session", time=LONG_AGO)])
    app.deliver(github.event(new, "push"))
    assert cases.find(store, ["old"])
    marks.put(store, CONSOLIDATED, "2020-01-01")
    app.deliver(github.event(new, "push"))
    assert not cases.find(store, ["old"])
