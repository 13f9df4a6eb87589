"""The lines that a recipe gives: the whole of an edit or none of it, and only what is true today."""

import pytest

from tests.mining.test_proof import case, edit, witnesses
from wellworn.mining.claims import arrange
from wellworn.mining.claims.kind import Proved
from wellworn.mining.claims.line_forms import is_whole
from wellworn.mining.claims.line_match import Passage
from wellworn.mining.proof.judge import Today, prove
from wellworn.mining.proof.lost_lines import TodaysLines, homes
from wellworn.model.claim import Cause
from wellworn.model.tree import FileTree

NAMES = ["ant", "bee", "cod", "doe", "eel", "fox", "gnu", "hen", "ibis", "jay", "kiwi", "lynx"]
INDEX, SENDER = "app/index.js", "app/senders/<name>.js"


def spelt(lines, name):
    label = f"{NAMES[NAMES.index(name) - 1][::-1]} post"
    return [line.replace("NAME", name).replace("Name", name.title()).replace("LABEL", label) for line in lines]


def added(name, index=(), sender=("x",), origin="history"):
    """The later its name, the newer the case."""
    diff = edit(f"app/senders/{name}.js", *spelt(sender, name), new=True) + edit(INDEX, *spelt(index, name))
    return case(NAMES.index(name), diff, origin=origin, task="Add a sender")


def given(cases, path, texts=None):
    """The lines for the path, and why others are out of date or unfit. `texts` are today's files."""
    heard, today = witnesses(cases), Today(FileTree({INDEX, "app/senders/base.js", *(texts or ())}))
    proof, merged = prove(heard, today), {one.id for one in cases if one.origin == "history"}
    if texts is not None:
        read = {home: texts.get(home, "") for home in homes(proof, heard, today.tree, merged)}
        proof = TodaysLines(today, read, merged).true_today(proof, heard)
    lines = [step.text for step in arrange(Proved(proof.steps, heard)) if step.kind == "line" and step.path == path]
    return lines, {held.reason for held in proof.held if held.cause in (Cause.OUT_OF_DATE, Cause.UNFIT)}


def in_index(*lines):
    return given([added(name, lines) for name in NAMES[:6]], INDEX)[0]


def test_a_registration_comes_with_its_import_and_before_it():
    assert in_index('import Name from "./senders/NAME";', "NAME: Name,") == [
        "<name>: <Name>,",
        'import <Name> from "./senders/<name>";',
    ]


def test_an_import_inside_a_branch_stays_in_its_place():
    lines = ['case "NAME":', 'const Name = require("./NAME");', "return new Name();"]
    assert in_index(*lines) == [line.replace("Name", "<Name>").replace("NAME", "<name>") for line in lines]


def test_a_value_of_each_cases_own_is_left_open():
    assert in_index('register("NAME", "LABEL", "stable");') == ['register("<name>", "<text>", "stable");']


@pytest.mark.parametrize(
    "lines",
    [
        ['import Name from "./senders/NAME";', "register(Name, LABEL);"],
        ["if (wantsName) {", "sendName(message);", "}"],
        ['"NAME",'],
        [f"{verb}(Name);" for verb in ("load", "check", "start", "watch", "stop")],
    ],
    ids=["half of it varies", "a block", "an item of some list", "too long"],
)
def test_an_edit_that_cannot_be_given_whole_and_clear_gives_no_line(lines):
    assert in_index(*lines) == []


@pytest.mark.parametrize(("line", "is_given"), [("- Needs Node {}", True), ("To build it you need Node {} or", False)])
def test_a_line_from_the_middle_of_a_paragraph_is_not_given(line, is_given):
    cases = [case(n, edit("README.md", line.format(f"2{n}.1.0")), origin="history") for n in range(4)]
    assert given(cases, "README.md", {"README.md": line.format("23.1.0")})[0] == [line.format("<version>")] * is_given


def test_a_type_that_is_not_named_after_its_file_is_still_the_name():
    types = dict(zip(NAMES, ["SMS", "Pager", "Mail", "Chat"], strict=False))
    cases = [
        added(name, [f'senders["NAME"] = new {own}Sender();'], [f"class {own}Sender extends Sender {{", "}"])
        for name, own in types.items()
    ]
    assert given(cases, INDEX)[0] == ['senders["<name>"] = new <Name>Sender();']


@pytest.mark.parametrize(
    ("body", "second"),
    [
        (["constructor() {", "async send(message) {", 'client = connect("NAME");'], "async send(message)"),
        (["async send(message) {", "async close() {", 'code = "NAME";'], 'code = "<name>";'),
    ],
)
def test_a_new_file_gives_its_type_and_its_one_method_or_its_name(body, second):
    sender = ['import Sender from "./base";', "class Name extends Sender {", *body]
    cases = [added(name, sender=sender) for name in NAMES[:4]]
    assert given(cases, SENDER)[0] == ["class <Name> extends Sender", second]


def test_a_method_that_some_new_files_do_without_is_not_given():
    head = ["class Name extends Sender {"]
    cases = [added(name, sender=head + ["async retry(message) {"] * (name != "ant")) for name in NAMES[:6]]
    assert given(cases, SENDER)[0] == ["class <Name> extends Sender"]


@pytest.mark.parametrize("line", ["sql := `", "call(a, {", "}, {", ") + f(", 'say("hello'])
def test_a_line_that_leaves_something_open_is_not_whole(line):
    assert not is_whole(line)


@pytest.mark.parametrize(
    ("lines", "fits"),
    [
        (["add( 'big-cat',BigCat )"], True),
        (["add(", '"Big Cat (beta)",', "BigCat,", ");"], True),
        (['re_add("cat", Cat)'], False),
        (['add("cat", Cat, lazy=True)'], False),
    ],
)
def test_a_line_is_found_whatever_its_spacing_quotes_and_wrapping(lines, fits):
    assert Passage(lines).has('add("<name>", <Name>);') == fits


def test_a_line_with_many_placeholders_is_matched_quickly():
    assert not Passage(["a." * 90]).has("<name>." * 25 + "!")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("enrol(Owl);", f"`register` is no longer in {INDEX}"),
        ("register(Owl, options);", f"{INDEX} no longer has such a line"),
        ("// register(Owl);", f"{INDEX} no longer has such a line"),
    ],
)
def test_a_line_that_the_file_has_lost_is_out_of_date(text, reason):
    cases = [added(name, ["register(Name);"]) for name in NAMES[:4]]
    assert given(cases, INDEX, {INDEX: text}) == ([], {f"out of date: {reason}"})
    assert given(cases, INDEX, {INDEX: "register(\n  Owl,\n)"}) == (["register(<Name>);"], set())


def test_a_line_that_was_never_merged_is_new_and_not_lost():
    cases = [added(name, ["register(Name);"], origin="file") for name in NAMES[:4]]
    assert given(cases, INDEX, {INDEX: ""}) == (["register(<Name>);"], set())


def test_one_file_that_was_left_behind_does_not_keep_a_line_of_a_shape():
    cases = [added(name, sender=["class Name extends Sender {"]) for name in NAMES[:4]]
    texts = {f"app/senders/{name}.js": "class Any extends Channel {" for name in NAMES[:4]}
    assert given(cases, SENDER, texts | {"app/senders/ant.js": "class Ant extends Sender {"})[0] == []


@pytest.mark.parametrize("text", ["enrol(Owl);", "enrol(Owl);\nregister(Ant);"])
def test_where_the_newest_cases_took_another_way_the_recipe_follows_them(text):
    cases = [added(name, ["register(Name);" if name in NAMES[:9] else "enrol(Name);"]) for name in NAMES]
    assert given(cases, INDEX, {INDEX: text})[0] == ["enrol(<Name>);"]


def test_two_new_cases_are_too_few_to_follow():
    cases = [added(name, ["register(Name);" if name in NAMES[:10] else "enrol(Name);"]) for name in NAMES]
    assert given(cases, INDEX, {INDEX: "enrol(Owl);"})[0] == []


def test_a_line_between_a_tools_marks_is_not_for_people_to_write():
    cases = [added(name, ["register(Name);"]) for name in NAMES[:4]]
    text = "// START SENDERS\nregister(Owl);\n// END SENDERS\n"
    assert given(cases, INDEX, {INDEX: text}) == ([], {"unfit to publish: a tool writes that part of the file"})
    assert given(cases, INDEX, {INDEX: f"{text}register(Ant);"})[0] == ["register(<Name>);"]
