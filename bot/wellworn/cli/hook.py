"""`hook install`, `hook uninstall` and `hook run`."""

from typing import TYPE_CHECKING, Annotated

import typer

from wellworn.cli.terminal import Json, emit, repository_path

if TYPE_CHECKING:
    from wellworn.usecases.hooks.install import Hook

hook_command = typer.Typer(
    help="Have agents told the merged entries at the right moment, and their sessions ingested.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
Agents = Annotated[
    list[str] | None,
    typer.Option("--agent", metavar="NAME", help="Only claude-code, codex or gemini-cli. May be repeated."),
]


@hook_command.command()
def install(context: typer.Context, agents: Agents = None, as_json: Json = False) -> None:
    """Add this repository's hooks to your own settings of each agent on this machine.

    An agent is then given the lesson for a known error, and told what `check` warns of before it stops. Its session is
    ingested when it ends. Your other settings stay, and so do the repository's files.

    \b
    Example:
      wellworn hook install
    """
    from wellworn.usecases.hooks.install import install_hook

    emit(install_hook(repository_path(context), agents or ()), as_json, _describe_installed)


@hook_command.command()
def uninstall(context: typer.Context, agents: Agents = None, as_json: Json = False) -> None:
    """Remove this repository's hooks. The cases that they stored stay.

    \b
    Example:
      wellworn hook uninstall
    """
    from wellworn.usecases.hooks.install import uninstall_hook

    emit(uninstall_hook(repository_path(context), agents or ()), as_json, _describe_removed)


@hook_command.command()
def run(as_json: Json = False) -> None:
    """Answer one event of an agent, read from stdin. The plugin calls this.

    It prints the agent's JSON or nothing, and always exits with 0.

    \b
    Example:
      wellworn hook run < event.json
    """
    from wellworn.cli.hook_run import run_hook

    if not run_hook() and as_json:
        emit({}, as_json, "")


def _describe_installed(hook: "Hook") -> str:
    from wellworn.usecases.hooks.status import REVIEW

    lines = [
        f"{one.title}: {'added the hooks to' if one.changed else 'the hooks are already in'} {one.settings}."
        for one in hook.agents
    ]
    lines += [
        "",
        "In this repository, an agent now gets the merged lessons, and what `check` warns of before it stops.",
        f"Sessions are ingested as they end. The last run's output goes to {hook.log}.",
    ]
    return "\n".join(lines + [f"\n{REVIEW}" for one in hook.agents if one.agent == "codex" and one.changed])


def _describe_removed(hook: "Hook") -> str:
    lines = [f"{one.title}: removed the hooks from {one.settings}." for one in hook.agents if one.changed]
    return "\n".join(lines) or "There were no hooks for this repository."
