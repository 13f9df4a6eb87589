from dataclasses import replace

import pytest

from tests.support.command import Wellworn
from tests.support.patterns_to_propose import SKILL, SKILL_TEXT
from wellworn.skills.entry import append_entry, wrap
from wellworn.store import repositories
from wellworn.store.database import Store
from wellworn.usecases.upkeep.audit import audit


@pytest.fixture(params=["known store", "empty store"])
def findings(request, merged):
    def found():
        workspace, database = merged.workspace, merged.workspace.store.database
        if request.param == "empty store":
            workspace = replace(workspace, store=Store(database, repositories.ensure(database, "ci", "acme/app").id))
        return [(one.kind, one.pattern, one.message) for one in audit(workspace).findings]

    return found


def kinds(workspace):
    return [(one.kind, one.path, one.pattern) for one in audit(workspace).findings]


def test_a_path_that_has_gone_is_flagged_until_a_person_mends_the_entry(merged, findings):
    assert findings() == []
    merged.repo.commit("Move the list", {"docs/formats.md": None, "docs/list.md": "# Formats\n"})
    assert findings() == [("gone", merged.id, "`docs/formats.md` no longer exists")]
    merged.repo.commit("Mend the skill", {SKILL: merged.repo.read(SKILL).replace("docs/formats.md", "docs/list.md")})
    assert findings() == []


def test_a_folder_that_has_gone_is_flagged(merged, findings):
    merged.repo.git("mv", "app/exporters", "app/writers")
    merged.repo.commit("Rename the package", {})
    assert findings() == [("gone", merged.id, "`app/exporters/` no longer exists")]


def test_a_step_that_recent_cases_do_without_is_flagged_but_not_after_two(merged, findings):
    merged.add_exporters(["pdf", "png"], without="docs/formats.md")
    assert findings() == []
    merged.add_exporters(["svg", "gif", "tsv"], without="docs/formats.md")
    message = "5 of the last 6 cases of its kind succeeded without `docs/formats.md`"
    assert findings() == [("contradicted", merged.id, message)]


def test_the_later_of_two_entries_that_say_the_same_is_flagged(merged):
    again = wrap("0badc0de", merged.pattern.markdown, merged.pattern.fingerprint.claims)
    merged.commit("Say it again", {SKILL: append_entry(merged.repo.read(SKILL), again)})
    assert kinds(merged.workspace) == [("duplicate", SKILL, "0badc0de")]


def test_a_copy_in_another_skill_is_flagged_but_not_one_skill_kept_for_two_agents(merged):
    text, other = merged.repo.read(SKILL), "skills/writers/SKILL.md"
    merged.repo.commit("Mirror", {".claude/skills/exporters/SKILL.md": text})
    assert kinds(merged.workspace) == []
    merged.repo.commit("Copy", {other: text.replace("name: exporters", "name: writers")})
    assert kinds(merged.workspace) == [("duplicate", other, merged.id)]


def test_drift_from_the_global_shelf_is_flagged_but_not_other_line_endings(merged, own_home):
    text, shelved = merged.repo.read(SKILL), own_home / ".agents/skills/exporters/SKILL.md"
    shelved.parent.mkdir(parents=True)
    shelved.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert kinds(merged.workspace) == []
    shelved.write_text(text.replace("docs/formats.md", "docs/old.md"))
    assert kinds(merged.workspace) == [("drift", SKILL, None)]
    shelved.parent.rename(shelved.parent.with_name("mine"))
    assert kinds(merged.workspace) == [("drift", SKILL, merged.id)]


def test_a_skill_over_either_budget_is_flagged(merged):
    other = wrap("0badc0de", "### Deploy\n\n1. Run `make ship`.", [])
    merged.repo.commit("Add an entry", {SKILL: append_entry(merged.repo.read(SKILL), other)})
    for budget, over in (({"max_entries": 2}, False), ({"max_entries": 1}, True), ({"max_tokens": 50}, True)):
        merged.configure(**budget)
        assert kinds(merged.workspace) == [("budget", SKILL, None)] * over


def test_the_command_fails_on_a_finding_in_the_checked_out_branch(repo):
    repo.commit("Add a skill", {SKILL: SKILL_TEXT})
    repo.git("switch", "-qc", "topic")
    repo.commit("Break it", {SKILL: "# Exporters\n"})
    done = Wellworn(repo.path).run("audit")
    assert done.returncode == 1
    assert done.stdout.startswith(f"{SKILL}: specification: it does not start with front matter")
    assert Wellworn(repo.path).json("audit", "--rev", "trunk")["findings"] == []
