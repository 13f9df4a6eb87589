import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.support.recallable import EXPORTER, stored
from wellworn.errors import InputError
from wellworn.model.status import Status
from wellworn.recall.placeholders import fill
from wellworn.recall.query import Asker
from wellworn.text.markdown import code
from wellworn.usecases.agents.procedure import procedure
from wellworn.usecases.patterns.detect import shown_to

AWKWARD = st.text("ab '\"`$;&|<>()\\*!#~{}é", min_size=1, max_size=12).map(str.strip).filter(bool)


def parts(markdown):
    return [child for token in MarkdownIt().parse(markdown) for child in token.children or ()]


def code_in(markdown):
    return [part.content for part in parts(markdown) if part.type == "code_inline"]


def test_placeholders_are_filled_and_the_delivery_recorded(workspace):
    pattern = stored(workspace, *EXPORTER, "write: app/registry.py: register(<Name>Exporter, since='<version>')")
    found = procedure(workspace, pattern.id[:5], {"name": "pdf"}, asker=Asker("s1"))
    line = "register(PdfExporter, since='<version>')"
    assert code_in(found.text) == ["app/exporters/pdf.py", "app/registry.py", line, "make test-pdf"]
    assert found.unfilled == ("version",)
    assert f"<!-- wellworn v1 {pattern.id} -->" in found.text
    assert shown_to(workspace) == {"s1": {pattern.id}}


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"status": Status.DETECTED}, "has not been reviewed"),
        ({"status": Status.CANDIDATE}, "not given it"),
        ({"status": Status.PAUSED}, "not given it"),
        ({"scope": "agent", "agents": ("codex",)}, "only for codex"),
    ],
)
def test_knowing_an_id_gets_nothing_that_recall_would_withhold(workspace, fields, reason):
    with pytest.raises(InputError, match=reason):
        procedure(workspace, stored(workspace, *EXPORTER, **fields).id, {})
    assert shown_to(workspace) == {}


@given(AWKWARD, st.sampled_from(["x<v>y", "'x<v>y'", '"x<v>y"', "x\"\"''<v>y"]))
def test_a_real_shell_reads_a_value_as_just_that_text(value, word):
    (command,) = code_in(fill(f"1. Run {code(f'printf [%s] {word}')}.", {"v": value}).text)
    assert subprocess.check_output(["sh", "-c", command], text=True) == f"[x{value}y]"


@given(AWKWARD)
def test_a_value_makes_no_markup_and_a_line_gets_no_shell_quotes(value):
    filled = fill(
        "### Add \\<v\\>\n\n1. In `a.py`:\n    - write `x = <v>;`\n2. Create `b.py`, with:\n    - `<v>;`", {"v": value}
    )
    assert code_in(filled.text)[-4:] == ["a.py", f"x = {value};", "b.py", f"{value};"]
    assert {part.type for part in parts(filled.text)} == {"text", "code_inline"}


@pytest.mark.parametrize(
    "text",
    [
        '1. Create `a/<v>.py`, with `t = "<v>"`. Keep it short.',
        '1. Create `a/<v>.py`, with these:\n    - `t = "<v>"`',
        "1. Regenerate, never edit by hand: `a/<v>.md`, `b/<v>.md`. Use make.",
    ],
)
def test_words_that_people_added_to_a_step_make_no_command_of_its_paths_and_lines(text):
    assert fill(text, {"v": "a b"}).text == text.replace("<v>", "a b")


def test_code_that_people_added_is_quoted_unless_it_is_plainly_no_command():
    text = "Then `deploy <v>`.\n\n```sh\n# it's next\ndeploy <v>\n```\n\n```python\nx = '<v>'\n```"
    assert fill(text, {"v": "a b"}).text == text.replace("deploy <v>", "deploy 'a b'").replace("<v>", "a b")


@pytest.mark.parametrize(
    ("text", "values", "reason"),
    [
        ("Run `make <v>`", {"nmae": "x"}, "no placeholder <nmae>. It has <v>"),
        ("Run `make <v>`", {"v": "a\nb"}, "one line"),
        ("Run `make <v>`", {"v": " "}, "one line"),
        ("Run `rm <v>`", {"v": "-r"}, "as an option"),
        ("Run `sh -c 'make <v>'`", {"v": "a; b"}, "read twice"),
        ('Run `echo "$(cat <v>)"`', {"v": "a b"}, "read twice"),
        ("Create `app/<v>.py`", {"v": "../x"}, "one part of a path"),
        ("1. Edit `a.py`, `b/<v>.py`.", {"v": "../x"}, "one part of a path"),
    ],
)
def test_a_value_that_cannot_stay_text_is_refused(text, values, reason):
    with pytest.raises(InputError, match=reason):
        fill(text, values)


@pytest.mark.parametrize(
    "text",
    [
        "Update the docs by running `scripts/<v>.sh`.",
        "- On `make <v>`: run `make <v>`, then try again.",
        "1. In `a.py`:\n    - write `x = 1`\n    - `make <v>`",
        "1. Label it `<v>`.",
    ],
)
def test_code_that_is_not_known_to_be_a_path_or_a_line_is_quoted(text):
    assert fill(text, {"v": "a; b"}).text == text.replace("<v>", "'a; b'")


def test_a_name_of_several_words_is_filled_in_as_mining_found_it():
    text = "1. Create `<name>.py`, with `class <Name>Exporter(<NAME>):`."
    assert fill(text, {"name": "my_fmt"}).text == "1. Create `my_fmt.py`, with `class MyFmtExporter(MY_FMT):`."
