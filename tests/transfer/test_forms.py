import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellworn.errors import InputError
from wellworn.transfer.bundle import MAX_PATTERNS, SharedPattern, SharedStep
from wellworn.transfer.json_form import read_json, write_json
from wellworn.transfer.markdown_form import LATER_SENTENCES, SENTENCES, read_markdown, write_markdown

START = "# wellworn patterns, version 1\n\n## Release\n"
WORD = st.text("ab1 `*_\\<>[]()|&-.,:'\"é漢", min_size=1, max_size=12).map(lambda text: " ".join(f"x{text}".split()))
CODE = st.one_of(WORD, WORD.map(lambda word: f"`{word}"))
STEP = st.sampled_from([*SENTENCES, *LATER_SENTENCES]).flatmap(
    lambda sentence: st.builds(
        SharedStep,
        optional=st.booleans(),
        usually=st.booleans() if sentence.fixed["kind"] == "file" else st.just(False),
        **{name: st.just(value) for name, value in sentence.fixed.items()},
        **{slot: st.just("src/<name>`.py") if slot == "path" else CODE for slot in sentence.styles},
    )
)
NAMES = st.lists(CODE, max_size=2)
PATTERN = st.one_of(
    st.builds(SharedPattern, title=WORD, when=WORD, steps=st.lists(STEP, min_size=1, max_size=6), tags=NAMES),
    st.builds(SharedPattern, title=WORD, text=st.just("1. One\n\n    > two\n## three"), agents=NAMES, tools=NAMES),
)


def bundle(*steps, **fields):
    return json.dumps(
        {"format": "wellworn-patterns", "version": 1, "patterns": [{"title": "T", "steps": steps}]} | fields
    )


@given(st.lists(PATTERN, max_size=3))
def test_both_forms_give_back_what_was_written(patterns):
    assert read_json(write_json(patterns), "file") == patterns
    assert read_markdown(write_markdown(patterns), "file") == patterns


@given(st.lists(st.sampled_from(["## ", "1. ", "Run ", "`", "a", "\n", "\r", "> ", "When:", "Tags:", "\\", "Edit "])))
def test_any_markdown_is_read_or_refused_by_name(pieces):
    with suppress(InputError):
        assert all(pattern.steps or pattern.text for pattern in read_markdown(START + "".join(pieces), "file"))


@given(
    st.recursive(
        st.none() | st.integers() | st.sampled_from(["file", "add", ""]),
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["kind", "action", "path", "text"]), inner),
    )
)
def test_any_json_is_read_or_refused_by_name(step):
    with suppress(InputError):
        assert read_json(bundle(step), "file")[0].steps[0].kind == "file"


@pytest.mark.parametrize(
    ("sentence", "fields"),
    [
        ("Create `a`", "kind=file action=add path=a"),
        ("Edit `a`", "kind=file action=modify path=a"),
        ("Delete `a` if needed", "kind=file action=delete path=a optional=1"),
        ("Generate `a`", "kind=file action=add path=a generated=1"),
        ("Regenerate `a`", "kind=file action=modify path=a generated=1"),
        ("Delete the generated `a`", "kind=file action=delete path=a generated=1"),
        ("In `a`, write `b`", "kind=line action=add path=a text=b"),
        ("In `a`, remove `b`", "kind=line action=delete path=a text=b"),
        ("Run `b`", "kind=command text=b"),
        ("Verify with `b`", "kind=command text=b verifies=1"),
        ("On `c`, run `b`", "kind=recovery trigger=c text=b"),
        ("On `c`, edit `a`", "kind=recovery trigger=c path=a"),
        ("Instead of `c`: `b`", "kind=correction trigger=c text=b"),
        ("Avoid `c`", "kind=correction trigger=c"),
        ("Remember `b`", "kind=correction text=b"),
    ],
)
def test_the_sentences_of_version_1_never_change(sentence, fields):
    patterns = [SharedPattern(title="Release", steps=[dict(field.split("=") for field in fields.split())])]
    assert write_markdown(patterns) == f"{START}\n1. {sentence}.\n"
    assert read_markdown(f"{START}\n1. {sentence}.\n", "file") == patterns


def test_what_the_first_readers_would_refuse_is_quoted_and_comes_back_as_steps():
    file = {"kind": "file", "action": "modify"}
    steps = [
        file | {"path": "po/*.po", "every": True, "usually": True},
        file | {"path": "gen/**", "generated": True, "made_with": "make gen"},
    ]
    patterns = [SharedPattern(title="Release", steps=steps, checked="a change adds `a/<name>.py`.")]
    quoted = [
        "> 1. Usually, edit every one of `po/*.po`.",
        "> 2. Regenerate `gen/**` with `make gen`.",
        ">",
        "> Checked when: a change adds `a/<name>.py`.",
    ]
    assert write_markdown(patterns) == "\n".join([START, *quoted, ""])
    assert read_markdown(write_markdown(patterns), "file") == patterns
    for text in ("> 1. Edit `a`.", f"{quoted[0]}\n> Then rest."):
        assert read_markdown(START + text, "file")[0].text


def test_each_path_of_a_convention_stays_code():
    when = "a change touches `a/<name>.go`, `b/*.go` or `c/**`."
    patterns = [SharedPattern(title="Release", when=when, steps=[{"kind": "file", "action": "add", "path": "x"}])]
    assert f"When: {when}" in write_markdown(patterns)
    assert read_markdown(write_markdown(patterns), "file") == patterns


def test_markdown_typed_by_a_person_is_read():
    typed = "\r\n# Wellworn Patterns, version 1\r\nOur recipes.\r\n##\xa0Release\r\n**when:** tagging\r\n\r\n"
    typed += "- edit  `VERSION`\r\n 2) RUN `make` if needed\r\ntags: ci, release"
    (pattern,) = read_markdown(typed, "file")
    assert (pattern.when, pattern.tags) == ("tagging", ("ci", "release"))
    assert pattern.steps == (
        SharedStep(kind="file", action="modify", path="VERSION"),
        SharedStep(kind="command", text="make", optional=True),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# Notes\n", "not from `wellworn export`"),
        ("# wellworn patterns, version 2\n", "has version 2"),
        (START, "line 3: a pattern needs either steps or a text"),
        (START + "1. Dance `a`\n", "line 4: this is not a step"),
        (START + "1. Run `make` and then deploy\n", "line 4: this is not a step"),
        (START + "1. Run `make`\n<!-- hidden -->\n", "line 5: expected"),
        (START + "1. Edit `../../etc/passwd`\n", "line 4: path: it must be a path inside"),
        (START + "1. Run " + "`" * 9000, "line 4 is longer"),
        (START + "1. Run `a`\n## b\n" * MAX_PATTERNS, "more than 1,000 patterns"),
    ],
    ids=lambda value: value[-30:],
)
def test_bad_markdown_is_refused_with_its_place(text, message):
    with pytest.raises(InputError, match=message):
        read_markdown(text, "file")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"format": }', "line 2: this is not valid JSON"),
        ("[]", "not from `wellworn export`"),
        ("[" * 100_000, "nested too deeply"),
        ('{"version": 1, "version": 2}', "given twice"),
        (bundle(version=2), "has version 2"),
        (bundle({"kind": "file", "path": "a"}), "pattern 1: step 1: a file step needs `action`"),
        (bundle({"kind": "command", "text": "a\nb"}), "step 1 text: it must be one line"),
        (bundle({"kind": "command", "text": "a" * 3000}), "at most 2000 characters"),
        (bundle({"kind": "command", "text": "\ud800"}), "step 1 text"),
        (bundle({"kind": "file", "action": "add", "path": "<a>x" * 9}), "placeholders at most"),
    ],
    ids=lambda value: ascii(value[-30:]),
)
def test_bad_json_is_refused_with_its_place(text, message):
    with pytest.raises(InputError, match=message):
        read_json(text, "file")
