import pytest

from wellworn.recall.aims import Aim, request_of

WORDINGS = {
    Aim.MAKE: [
        "Could you please write an exporter for ODS?",
        "how do I add an exporter?",
        "feat(app): add ODS exporter",
        "The old one is slow, so I'd like to create a new exporter",
    ],
    Aim.GAIN: [
        "accountants need an ODS download",
        "add support for ODS",
        "let accountants download a spreadsheet",
        "reports ought to open in LibreOffice",
        "we don’t support ODS yet",
        "I'd love an ODS download",
    ],
    Aim.FIX: ["fix(csv): add the missing quote", "the CSV exporter crashes, and it should not", "Repair the export"],
    Aim.REMOVE: ["get rid of the XML exporter", "Drop XML"],
    Aim.CHANGE: ["rename the exporters", "deprecate the XML format"],
    Aim.LEARN: [
        "in which module is an exporter registered",
        "Is the exporter thread safe?",
        "I want to understand the registry",
        "exporting is slow; find out why",
        "can you look into the CSV exporter",
    ],
    Aim.REPORT: [
        "the button is grey",
        "Exporting twice gives two files",
        "no need for a header",
        "",
        "???",
        "导出",
    ],
}


@pytest.mark.parametrize(("aim", "task"), [(aim, task) for aim, tasks in WORDINGS.items() for task in tasks])
def test_what_a_task_wants_is_read_however_it_is_worded(aim, task):
    assert request_of(task).aim is aim


@pytest.mark.parametrize(
    ("task", "noun"),
    [
        ("write an exporter that streams its rows", "exporter"),
        ("Add a header to the CSV exporter", "header"),
        ("offer ODS as an exporter", "exporter"),
        ("there is no exporter for ODS", "exporter"),
    ],
)
def test_the_thing_asked_for_leaves_out_where_and_why(task, noun):
    assert request_of(task).thing[-1] == noun
