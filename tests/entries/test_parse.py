from hypothesis import given, settings
from hypothesis import strategies as st

from wellworn.entries.parse import parse, roles
from wellworn.entries.render import render
from wellworn.mining.claims import in_order, written_step
from wellworn.skills.entry import find_entries

SAID = ("kind", "action", "path", "text", "trigger", "optional", "generated", "verifies", "digest")
PIECES = [*"ab1_-./*`$!<>[]#|&\\'(),:é名", " ", " if needed", ", with", ". ", "Run ", "In ", "<name>", "@x"]
TEXTS = (
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map(lambda p: " ".join("".join(p).split())).filter(bool)
)
PROSE = TEXTS.filter(lambda text: "`" not in text)
PATHS = st.sampled_from(["a.py", "app/<name>.py", "docs/a b.md", "x`y", "<name>/<name>_test.go"])


def steps(kind, **fields):
    return st.builds(written_step, kind=st.just(kind), **fields)


ACTIONS = st.sampled_from(["add", "modify", "delete"])
FILES = steps("file", action=ACTIONS, path=PATHS) | steps(
    "file", action=st.sampled_from(["add", "modify"]), path=PATHS, generated=st.just(True)
)
OTHERS = st.one_of(
    steps("line", action=st.sampled_from(["add", "delete"]), path=PATHS, text=TEXTS),
    steps("command", text=TEXTS, optional=st.booleans(), verifies=st.booleans()),
    steps("recovery", trigger=TEXTS, text=TEXTS),
    steps("recovery", trigger=TEXTS, path=PATHS),
    steps("correction", text=PROSE),
    steps("correction", trigger=PROSE, text=st.none() | PROSE),
)


def said(found):
    return sorted((tuple(getattr(step, name) for name in SAID) for step in found), key=str)


def brief(text):
    return [(step.kind, step.action, step.path or step.text, step.optional) for step in parse(text)]


@settings(max_examples=400)
@given(st.lists(FILES, unique_by=lambda s: s.path), st.lists(OTHERS, unique_by=lambda s: s.digest), PROSE)
def test_parsing_a_rendered_entry_gives_its_steps_back(files, others, title):
    given_steps = in_order([*files, *others])
    markdown = render("0badc0de", title, "a task reads like `x`.", given_steps)
    assert said(parse(markdown)) == said(given_steps)
    assert [(entry.title, entry.when) for entry in find_entries(markdown)] == [(title, "a task reads like `x`.")]


def test_steps_come_back_in_the_order_of_the_text():
    text = "1. Run `make b`.\n2. Create `a.py`, with `x = 1`.\n3. Verify with `make a` if needed."
    assert brief(text) == [
        ("command", None, "make b", False),
        ("file", "add", "a.py", False),
        ("line", "add", "a.py", False),
        ("command", None, "make a", True),
    ]


def test_a_persons_own_words_give_their_files_and_commands_beside_the_rest():
    text = """### Add an exporter

When: you edit `other.py`.

First add `app/exporters/*.py`, but never edit `app/base.py`.

1. In `app/registry.py`, write `EXPORTERS["<name>"] = 1`.
2. If it is public, update `docs/formats.md` too.
3. Run `make test` and read what it says.
"""
    assert brief(text) == [
        ("file", "add", "app/exporters/<name>.py", False),
        ("file", "modify", "app/registry.py", False),
        ("line", "add", "app/registry.py", False),
        ("file", "modify", "docs/formats.md", True),
        ("command", None, "make test", False),
    ]


def test_each_code_span_has_the_role_that_its_form_or_the_words_before_it_give():
    lines = [
        "1. Create `a.py`, with:",
        "    - `x = 1`",
        "2. Regenerate, never edit by hand: `b.json`, `c.json`.",
        "- On `no such table`: run `make db`, then try again.",
        "If you see `locked`, edit `d.ini` and write `wait = 1`, or try `make unlock`.",
    ]
    assert [" ".join(line.values()) for line in roles(lines)] == [
        "path",
        "line",
        "path path",
        "error command",
        "error path line command",
    ]


@given(st.lists(st.sampled_from([*PIECES, "\n", "1. ", "    - ", "- ", "Create ", "Avoid: ", "\0"])).map("".join))
def test_any_text_parses(text):
    assert all(step.key for step in parse(text) if step.path)
