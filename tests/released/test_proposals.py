"""Pull requests, their commits and merged entries outlive the release that wrote them."""

import hashlib
import json
import re

import pytest

from tests.released.release import PROJECTS, within

MARKER = re.compile(r"^<!-- wellworn-proposal v1 (.*) -->$", re.MULTILINE)
GENERATED_BY = re.compile(r"^<!-- generated-by: .*", re.MULTILINE)
ENTRY = re.compile(r"^<!-- wellworn v1 (\w+) (\w+) ([\w,]+) -->\n(.*?)\n<!-- /wellworn -->$", re.MULTILINE | re.DOTALL)
OUTCOME = ("number", "kind", "state", "subjects", "branch", "closed_by")


def v1_hash(*parts, length):
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:length]


def entries(skill):
    """The claims of each entry whose hash is that of its text, by its id. The wording is free to change."""
    found = ENTRY.findall(skill)
    return {name: claims for name, hashed, claims, text in found if hashed == v1_hash(text, length=6)}


def has_v1_seal(hosted, commit):
    message, _, trailers = hosted.git("log", "-1", "--format=%B", commit).rpartition("\n\n")
    tree, parent = hosted.git("log", "-1", "--format=%T %P", commit).split()
    return f"Wellworn-Seal: v1 {v1_hash(' '.join(message.split()), tree, parent, length=12)}" in trailers.split("\n")


@pytest.mark.parametrize("release", PROJECTS, ids=str)
def test_every_kind_of_proposal_keeps_its_branch_and_its_markers(upgraded):
    for plan in upgraded.story["plans"]:
        then, now = plan["proposal"], upgraded.wellworn.json(*plan["command"], "--dry-run")
        assert now["branch"] == then["branch"]
        assert GENERATED_BY.search(now["body"])[0] == GENERATED_BY.search(then["body"])[0]
        marker_then, marker_now = (json.loads(MARKER.search(one["body"])[1]) for one in (then, now))
        assert within(marker_now, marker_then) == marker_then
        assert entries(now["content"]) == entries(then["content"]) != {}


def test_a_new_store_learns_every_outcome_and_entry_from_github_and_the_rejection_holds(project):
    then = [{name: proposal[name] for name in OUTCOME} for proposal in project.story["proposals"]]
    assert within(project.wellworn.json("sync")["proposals"], then) == then

    project.ingest()
    project.wellworn.text("detect")
    now = {pattern["id"]: pattern for pattern in project.wellworn.json("list")}
    expected = {"migration": "ignored", "rolled back": "ignored", "open": "proposed", "exporter": "merged"}
    assert {name: now[project.ids[name]]["status"] for name in expected} == expected
    assert [name for name, pattern in project.ids.items() if now.get(pattern, {}).get("edited")] == ["edited"]
    unreviewed = [pattern["id"] for pattern in now.values() if pattern["status"] == "detected"]
    assert unreviewed == [project.ids["translation"]]


def test_a_released_commit_is_still_known_as_untouched_and_is_withdrawn_with_the_same_marker(upgraded):
    pull, hosted = upgraded.pull("open"), upgraded.hosted
    (path,) = hosted.git("diff", "--name-only", f"{pull.sha}^", pull.sha).split()
    hosted.push("trunk", {path: hosted.read(path, pull.sha)})
    upgraded.wellworn.text("sync")
    assert pull.state == "closed"
    assert pull.body.partition("\n")[0] == upgraded.pull("withdrawn").body.partition("\n")[0]
    assert pull.branch not in hosted.branches()


def test_a_merged_recipe_is_checked_if_its_entry_says_so(project):
    exporter = project.ids["exporter"]
    (then,) = (pattern for pattern in project.json("answers.json")["list"] if pattern["id"] == exporter)
    (project.folder / "app/app/exporters/png.py").write_text("")
    assert (exporter in project.wellworn.text("check", exits=(0, 1))) == ("\nChecked when: " in then["markdown"])


def test_a_new_commit_is_sealed_as_the_release_sealed_its_own(upgraded):
    opened = upgraded.wellworn.json("retire", upgraded.ids["merged"])
    assert has_v1_seal(upgraded.hosted, upgraded.pull("open").sha)
    assert has_v1_seal(upgraded.hosted, opened["branch"])
