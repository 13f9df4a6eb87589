import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellworn.mining.triggers.task_titles import title_of
from wellworn.model.case import Case
from wellworn.text.subjects import intent_of

NAMES = ["Zig", "Odin", "Gleam", "Hare"]


def wording(tasks, **options):
    return title_of([Case(id=str(n), task=task, success=True, reward=1) for n, task in enumerate(tasks)], **options)


@pytest.mark.parametrize(
    ("form", "title"),
    [
        ("Add {name} lexer (#{n})", "Add a lexer"),
        ("feat: added {name} exporter", "Add an exporter"),
        ("Add DNS provider for {name}", "Add a DNS provider"),
        ("Add {name} provider for x{n} and y{n} locales", "Add a provider"),
        ("feat({name}): new validator", "Add a validator"),
        ("feat({name}): Add {name} module", "Add a module"),
        ("plugins.{name}: new plugin", "Add a plugin"),
        ("[{name}] remove extractor", "Remove an extractor"),
        ("Added {name} Support", "Add a notifier"),
        ("Bump version: 1.{n}.0 → 1.{n}.1", "Bump the version"),
        ("Bumping version", "Bump version"),
        ("Updated translations", "Update translations"),
        ("Prepare release v2.{n}.0", "Prepare a release"),
        ("release: 7.{n}.0", "Release a version"),
        ("v1.{n}.0", "Release a version"),
        ("Drop support for Python 3.{n}", "Drop support for a Python version"),
        (":memo: Update CHANGELOG.md", "Update CHANGELOG.md"),
        ("Déployer le site 部署", "Déployer le site 部署"),
    ],
)
def test_a_title_reads_as_a_person_would_write_it(form, title):
    assert wording([form.format(name=name, n=n) for n, name in enumerate(NAMES)], made="notifier").text == title


@pytest.mark.parametrize(
    ("title", "same", "other"),
    [
        (
            "Add a lexer",
            ["feat(zig): add Zig lexer", "New lexer for Odin"],
            ["Add an alias to the lexer", "Fix a lexer"],
        ),
        ("Release a version", ["cut a new release", "Prepare 5.2.0", "Bump the version"], ["Bump ruff to 1.2"]),
    ],
)
def test_a_task_in_other_words_has_the_intent_of_the_title(title, same, other):
    assert [intent_of(task) == intent_of(title) for task in same + other] == [True] * len(same) + [False] * len(other)


def test_tasks_with_no_word_in_common_get_no_title():
    assert wording(["Fix the parser", "Speed up the tests", "Explain the licence"]) is None


def test_a_topic_is_no_action():
    assert not wording([f"parser: {name} handling" for name in NAMES]).has_action


@given(st.lists(st.lists(st.sampled_from(["add", "lexer", "for", "new", "v1.2", ":", "(#3)"]), max_size=6), min_size=3))
def test_a_word_of_only_two_witnesses_is_never_published(tasks):
    found = wording([" ".join([*words[:2], "beacon" * (n < 2), *words[2:]]) for n, words in enumerate(tasks)])
    assert "beacon" not in repr(found).lower()
