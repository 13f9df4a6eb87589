"""`export`, `import`, `discover` and `publish`."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wellworn.cli.terminal import Json, PatternId, columns, emit, tell, workspace_of
from wellworn.errors import InputError
from wellworn.wording import counted

if TYPE_CHECKING:
    from wellworn.transfer.fit import Discovery, Found
    from wellworn.usecases.transfer.import_patterns import Imported

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Go on without showing the text and asking.")]
Hide = Annotated[list[str] | None, typer.Option(metavar="WORD", help="Replace this word too. Can be repeated.")]
TOOLS_SHOWN = 8


def export_command(
    context: typer.Context,
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="By default, all proved patterns.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="JSON if it ends in .json, else Markdown.")
    ] = None,
    hide: Hide = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Write patterns as Markdown or JSON, with the project's names replaced. It shows the text and asks first.

    Example: wellworn export -o patterns.md --hide billing
    """
    from wellworn.sources.whole_file import check_writable, write_whole
    from wellworn.usecases.transfer.export import export

    if output:
        check_writable(output)
    exported = export(workspace_of(context), ids or (), hide or ())
    is_json = output.suffix.lower() == ".json" if output else as_json
    text, count = exported.text("json" if is_json else "markdown"), counted(len(exported.patterns), "pattern")
    question = f"{'Replace' if output.exists() else 'Write'} {output}?" if output else f"Export {count}?"
    _confirm(text, exported.replaced, question, yes)
    if output:
        write_whole(output, text)
        tell(f"Wrote {count} to {output}.")
    if as_json or not output:
        sys.stdout.write(exported.text("json") if as_json else text)


def import_command(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="From `wellworn export`. - is standard input.")],
    as_json: Json = False,
) -> None:
    """Read exported patterns. They arrive as candidates: their witnesses do not count here.

    Example: wellworn import patterns.md
    """
    from wellworn.usecases.transfer.import_patterns import import_file

    emit(import_file(workspace_of(context), file), as_json, _describe_imported)


def discover_command(
    context: typer.Context,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="Map the steps to this agent's tools.")] = None,
    take: Annotated[str | None, typer.Option(metavar="ID", help="Import this one, as a candidate.")] = None,
    as_json: Json = False,
) -> None:
    """List patterns from your other repositories and agents that fit here, and the tools that each agent uses.

    Example: wellworn discover --agent codex
    """
    from wellworn.usecases.transfer import discover

    if take is not None:
        emit(discover.take(workspace_of(context), take), as_json, _describe_imported)
    else:
        emit(discover.discover(workspace_of(context), agent), as_json, _describe_discovery)


def publish_command(
    context: typer.Context,
    pattern_id: PatternId,
    skill: Annotated[str | None, typer.Option(metavar="NAME", help="The global skill to append to, or make.")] = None,
    hide: Hide = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Append a merged pattern to one of your global skills, with the project's names replaced. It asks first.

    Example: wellworn publish 3f9a1c2e --skill releases
    """
    from wellworn.usecases.transfer.publish import plan_publication, publish

    workspace = workspace_of(context)
    plan = plan_publication(workspace, pattern_id, skill, tuple(hide or ()))
    if not plan.already_there:
        question = f"{'Create' if plan.start else 'Append to'} {plan.path}?"
        _confirm(f"{plan.start}\n{plan.entry}".lstrip(), plan.replaced, question, yes)
    publish(workspace, plan)
    emit(plan, as_json, lambda done: f"{'It is already in' if done.already_there else 'Appended to'} {done.path}.")


def _confirm(text: str, replaced: Mapping[str, str], question: str, yes: bool) -> None:
    if not yes:
        tell(text)
    tell("Replaced: " + (", ".join(f"{old} → {new}" for old, new in sorted(replaced.items())) or "nothing"))
    if yes:
        return
    if not sys.stdin.isatty():
        raise InputError("Nothing was written. If the text above may leave this project, add --yes.")
    sys.stderr.write(f"{question} [y/N] ")
    sys.stderr.flush()
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise InputError("Nothing was written. --hide WORD replaces more.")


def _describe_imported(results: Sequence["Imported"]) -> str:
    rows = [(one.id, "imported" if one.new else f"already here ({one.status})", one.title) for one in results]
    advice = "\n\nA candidate is proposed only after the proof here, or `wellworn approve ID`."
    return columns(rows) + advice * any(one.new for one in results) or "The file holds no patterns."


def _describe_discovery(discovery: "Discovery") -> str:
    blocks = [_describe_found(found, discovery.agent) for found in discovery.patterns]
    if any(found.repository for found in discovery.patterns):
        blocks.append("`wellworn discover --take ID` imports one from another repository, as a candidate.")
    if not blocks:
        searched = counted(discovery.repositories, "other repository", "other repositories")
        blocks = [f"Nothing fits here, from {searched}. `wellworn detect` in a repository makes it known."]
    rows = [
        (one.agent, one.cases, ", ".join(list(one.tools)[:TOOLS_SHOWN]) + ", …" * (len(one.tools) > TOOLS_SHOWN))
        for one in discovery.agents
    ]
    return "\n\n".join([*blocks, columns([("Agent", "Cases", "Tools"), *rows])] if rows else blocks)


def _describe_found(found: "Found", agent: str | None) -> str:
    origin = (
        f"{found.repository}, {found.similar_cases} similar cases here" if found.repository else ", ".join(found.agents)
    )
    lines = [f"{found.id}  {found.title}  (from {origin})"]
    for step in found.steps:
        notes = "; ".join(filter(None, (step.tool, step.lacks and f"not here: {step.lacks}")))
        lines.append(f"  {step.step}{f'  [{notes}]' if notes else ''}")
    if mapped := [f"{theirs} → {ours}" for theirs, ours in found.tools.items() if theirs != ours]:
        lines.append(f"  For {agent}: {', '.join(mapped)}")
    if found.missing_tools:
        lines.append(f"  Not seen in {agent}: {', '.join(found.missing_tools)}")
    return "\n".join(lines)
