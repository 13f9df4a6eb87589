"""The `wellworn` command: finds the subcommand, and shows every error in one way."""

import importlib
import io
import os
import signal
import sys
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from wellworn import __version__
from wellworn.cli.commands import GROUPS, MAIN, MODULES
from wellworn.cli.terminal import tell
from wellworn.errors import InputError, WellwornError

PLAIN: dict[str, Any] = {"rich_markup_mode": None, "pretty_exceptions_enable": False}


class Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in MODULES:
            return None
        definition = getattr(importlib.import_module(f"wellworn.cli.{MODULES[cmd_name]}"), f"{cmd_name}_command")
        holder = typer.Typer(add_completion=False, **PLAIN)
        if isinstance(definition, typer.Typer):
            holder.add_typer(definition, name=cmd_name)
        else:
            holder.command(cmd_name)(definition)
        return typer.main.get_group(holder).commands[cmd_name]

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] not in MODULES and not ctx.resilient_parsing:
            from difflib import get_close_matches

            near = get_close_matches(args[0], MODULES, n=1)
            hint = f"Did you mean '{near[0]}'?" if near else "`wellworn --help` lists them."
            raise InputError(f"There is no command '{args[0]}'. {hint}")
        return super().resolve_command(ctx, args)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        formatter.write("Usage: wellworn [-C PATH] COMMAND [--json] [--help] ...\n\n")
        formatter.write_dl([(name, summary) for name, (_, summary) in MAIN.items()])
        formatter.write("\n")
        formatter.write_dl([(f"{group}:", ", ".join(names)) for group, names in GROUPS.items()])
        formatter.write("\n")
        options = (option for option in self.params if option.name != "show_completion")
        formatter.write_dl([record for option in options if (record := option.get_help_record(ctx))])


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"wellworn {__version__}")
        raise typer.Exit


app = typer.Typer(cls=Commands, no_args_is_help=True, context_settings={"help_option_names": ["-h", "--help"]}, **PLAIN)


@app.callback()
def options(
    context: typer.Context,
    directory: Annotated[Path | None, typer.Option("-C", metavar="PATH", help="The git repository to work on.")] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Finds work that keeps succeeding, and proposes it as a skill."""
    if context.invoked_subcommand == "mcp":
        # It has nothing to tidy, and an orderly exit would wait for the thread that is blocked on stdin.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)


def main() -> None:
    _prepare_streams()
    # As on Ctrl-C: temporary files and worktrees are removed, and the terminal gets its cursor back.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    try:
        try:
            if not _checked_directly(sys.argv[1:]):
                app(prog_name="wellworn")
        finally:
            _flush_output()
    except WellwornError as error:
        _fail(str(error), error.exit_code)
    except BrokenPipeError:
        sys.exit(1)  # The reader, such as `head`, has had enough.
    except OSError as error:
        place = f" ({os.fsdecode(error.filename)})" if isinstance(error.filename, str | bytes | Path) else ""
        _fail(f"{error.strerror or error}{place}")
    except MemoryError:
        _fail("There is not enough memory.")
    except Exception:
        from wellworn.usecases.damage import damage_in_store

        if damage := damage_in_store():
            _fail(str(damage))
        raise


def _checked_directly(args: list[str]) -> bool:
    """Hooks run `check` at every commit."""
    directory, args = (args[1], args[2:]) if args[2:] and args[0] == "-C" else (None, args)
    if args[:1] != ["check"]:
        return False
    from wellworn.cli.check import check_command
    from wellworn.cli.shortcut import run_directly

    return run_directly(Commands().get_command(None, "check"), check_command, directory, args[1:])


def _fail(message: str, exit_code: int = 1) -> NoReturn:
    tell(f"error: {message}")
    sys.exit(exit_code)


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # The caller closed it.
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115 - it stays open, as the real one would.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def _flush_output() -> None:
    """Left to the interpreter's exit, a failed write would show as an ignored exception."""
    try:
        if not sys.stdout.closed:
            sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise OSError(error.errno, error.strerror, "stdout") from None
