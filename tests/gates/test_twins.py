from wellworn.entries.render import written
from wellworn.gates.twins import covering
from wellworn.model.claim import Step
from wellworn.model.pattern import Pattern
from wellworn.model.status import Status


def adding(*paths):
    steps = [Step(kind="file", action="add", path=path, key=path, witnesses=5, of=5) for path in paths]
    return Pattern(id="p", title="Add", status=Status.MERGED, markdown="", steps=steps)


def test_a_general_entry_covers_its_special_cases_and_nothing_else():
    general, special = (
        adding("providers/<name>/<locale>.py", "tests/<name>.py"),
        ("providers/bank/<locale>.py", "tests/bank.py"),
    )
    assert covering(adding(*special), [general]) == general
    assert covering(general, [adding(*special)]) is None
    assert covering(adding(*special, "docs/banks.md"), [general]) is None


def test_an_entry_that_this_machine_never_mined_covers_them_too():
    general = written(adding("providers/<name>/<locale>.py", "tests/<name>.py"), "abcd1234").but(steps=())
    assert covering(adding("providers/bank/<locale>.py", "tests/bank.py"), [general]) == general
