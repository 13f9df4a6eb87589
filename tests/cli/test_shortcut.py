import pytest
import typer

from wellworn.cli.check import check_command
from wellworn.cli.main import app
from wellworn.cli.shortcut import run_directly, values_of

COMMAND = typer.main.get_command(app).get_command(None, "check")


@pytest.mark.parametrize(
    "args",
    [
        ["--staged", "--json", "--unreviewed", "--message-file", "a b"],
        ["--base=a=b", "--head", "c", "--rules-from", "d", "--format", "github", "--batch", "-"],
        ["--title", "--help", "--label=", "--label", "--json", "--base", "a", "--base", "b"],
    ],
)
def test_values_are_those_that_typer_gives(args):
    values, by_typer = values_of(COMMAND, check_command, args), COMMAND.make_context("check", list(args)).params

    assert values
    assert values == {name: list(by_typer[name]) if name == "labels" else by_typer[name] for name in values}


@pytest.mark.parametrize("args", [["--help"], ["--base"], ["--json=1"], ["--format", "xml"], ["--stag"], ["a"], ["--"]])
def test_anything_unusual_is_left_to_typer(args):
    assert not run_directly(COMMAND, check_command, None, args)
