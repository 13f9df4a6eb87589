import pytest

from wellworn.mining.selection.nouns import listed_in, may_list, thing_of

VARIED = ["Support Zulip", "feat: Webex", "Gotify, at last", "Talk to Matrix"]


@pytest.mark.parametrize(
    ("shape", "titles", "thing"),
    [
        ("server/notification-providers/*.js", VARIED, "notification provider"),
        ("app/capabilities/*.py", VARIED, "capability"),
        ("app/builders/*/targets.go", VARIED, "builder"),
        ("providers/dns/*/*.go", [f"Add DNS provider for {name}" for name in "ABCD"], "DNS provider"),
        ("lib/cop/*/*.rb", [f"Add new {name} cop" for name in ("Foo", "Bar", "Baz")], "cop"),
        ("lint/rules/style/*.kt", [f"Add {name} rule" for name in ("Foo", "Bar", "Baz")], "style rule"),
        ("db/migration/sqlite/*.sql", VARIED, "migration"),
        ("web/messages/*.json", VARIED, "language"),
        ("docs/*.rst", VARIED, "docs page"),
        ("src/system/*.rs", [f"Add system packages for {name}" for name in "ABCD"], None),
        ("src/utils/*.py", VARIED, None),
        ("rules/utils/*.js", [f"Add {name} rule" for name in ("Foo", "Bar", "Baz")], None),
    ],
)
def test_a_thing_is_named_by_its_place_and_never_by_titles_alone(shape, titles, thing):
    assert thing_of(shape, titles) == thing


def test_only_a_file_that_any_project_would_keep_a_list_in_is_one():
    assert [may_list(path) for path in ("a/options.go", "a/hookspecs.py", "a/config.py", "a/users.py")] == [1, 1, 1, 0]
    assert listed_in("config/options.go", VARIED) == "config option"
    assert listed_in("app/cli.py", ["Add --foo option"] * 3) == "command-line option"
    assert listed_in("app/cli.py", VARIED) is None
