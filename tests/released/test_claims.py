"""Rejections, approvals and merged entries are matched by claims' digests, so the same work must keep its digest."""

import pytest

from tests.released.product import Wellworn, mined_claims, new_ids, parsed_steps
from tests.released.release import PROJECTS, arrived, identity, within
from tests.support.repos import Repo


def test_cases_still_make_every_claim_that_they_made(release):
    lost = {
        claim: now
        for cluster in release.json("mined.json")
        for then, now in zip(cluster["claims"], mined_claims(cluster["cases"]), strict=True)
        for claim in then
        if claim not in now
    }
    assert lost == {}


def test_taught_steps_keep_their_keys_and_their_procedure_its_id(release, repo):
    for lesson in release.json("taught.json"):
        assert identity(Wellworn(repo.path).json("teach", "Work", *lesson["steps"])) == lesson["pattern"]


@pytest.mark.parametrize("release", PROJECTS, ids=str)
def test_each_form_of_export_is_imported_whole_with_the_same_keys_and_ids(release, tmp_path):
    for name, then in release.json("imported.json").items():
        wellworn = Wellworn(Repo(tmp_path / name / "project", {"README.md": name}).path)
        wellworn.text("import", release.folder / name)
        assert within(list(map(arrived, wellworn.json("list"))), then) == then


def test_a_pattern_with_no_steps_or_whose_id_is_taken_gets_the_same_id(release):
    then = release.json("ids.json")
    assert new_ids(then["patterns"]) == then["ids"]


def test_the_same_work_gives_patterns_the_same_ids_claims_and_witnesses(project):
    then = project.story["detected"]
    project.git("update-ref", "refs/remotes/origin/trunk", then["rev"])
    project.git("reset", "-q", "--hard", then["rev"])
    project.ingest()
    now = {pattern["id"]: identity(pattern) for pattern in project.wellworn.json("detect")}
    assert [now.get(pattern["id"]) for pattern in then["patterns"]] == then["patterns"]


def test_an_entry_that_it_wrote_parses_to_the_steps_that_it_was_written_from(release):
    def said(step):
        text = None if step["kind"] == "recovery" and step["path"] else step["text"]
        return str([text, *(step[name] for name in ("kind", "action", "path", "trigger", "optional", "generated"))])

    written = [one for one in release.json("answers.json")["list"] if one["steps"] and not one["edited"]]
    assert len({step["kind"] for one in written for step in one["steps"]}) == 5
    for one in written:
        assert sorted(map(said, parsed_steps(one["markdown"]))) == sorted(map(said, one["steps"]))
