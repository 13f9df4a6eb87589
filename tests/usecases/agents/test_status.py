from dataclasses import replace
from datetime import timedelta

from tests.support.recallable import EXPORTER, RELEASE, SCHEMA, merge_and_look, pattern_of, stored
from wellworn.model.base import now
from wellworn.model.status import Status
from wellworn.usecases.agents.changes import changes_since
from wellworn.usecases.agents.feedback import give_feedback
from wellworn.usecases.agents.recall import recall, recall_many
from wellworn.usecases.agents.status import describe_status, status


def changed(workspace, since):
    return {change.title: change.what for change in changes_since(workspace, since)}


def test_an_empty_store_knows_what_was_merged_and_edited_since_a_time(repo, workspace):
    exporter, release, schema = (pattern_of(*procedure).markdown for procedure in (EXPORTER, RELEASE, SCHEMA))
    merge_and_look(repo, workspace, exporter, release)
    since = repo.time + timedelta(hours=1)
    merge_and_look(repo, workspace, exporter.replace("registry", "plugins"), release, schema)
    assert changed(workspace, since) == {EXPORTER[0]: "edited", SCHEMA[0]: "merged"}
    assert changed(workspace, repo.time + timedelta(hours=1)) == {}


def test_a_deleted_entry_is_a_change_and_a_candidate_is_none(repo, workspace):
    merge_and_look(repo, workspace, pattern_of(*EXPORTER).markdown)
    since = now()
    merge_and_look(repo, workspace)
    stored(workspace, *RELEASE, status=Status.CANDIDATE)
    assert changed(workspace, since) == {EXPORTER[0]: "ignored"}


def test_a_server_with_no_clone_sees_an_edit_to_what_it_has_delivered(repo, workspace):
    entry = pattern_of(*EXPORTER).markdown
    merge_and_look(repo, workspace, entry)
    recall(workspace, "Add a PDF exporter")
    since = now()
    merge_and_look(repo, workspace, entry.replace("registry", "plugins"))
    assert changed(replace(workspace, clone=None), since) == {EXPORTER[0]: "edited"}


def test_status_counts_patterns_recalls_and_feedback(workspace):
    pattern = stored(workspace, *EXPORTER)
    recall_many(workspace, ["Add a PDF exporter", "Rotate the TLS keys"])
    give_feedback(workspace, pattern.id, False)
    assert describe_status(status(workspace, "7d")).splitlines()[1:] == [
        "Patterns: 1 merged",
        "Cases: 0",
        "Core rules: 0",
        "Recall: 1 of 2 answered",
        "Feedback: 0 of 1 succeeded",
        "Changes: 1",
        f"- {pattern.id} merged: Add an exporter",
    ]
