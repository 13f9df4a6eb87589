"""`mcp`."""

import sys

import typer

from wellworn.cli.recall import Agent, Session
from wellworn.cli.terminal import Json, clone_of, emit, tell


def mcp_command(context: typer.Context, session: Session = None, agent: Agent = None, as_json: Json = False) -> None:
    """Serve recall, feedback and the rest to a coding agent, by MCP over stdio.

    With --json it prints the tools that it would offer, and exits. `wellworn serve` offers them over HTTP.

    Example: claude mcp add wellworn -- wellworn mcp
    """
    from wellworn.mcp.server import tool_list
    from wellworn.mcp.stdio import serve_stdio

    if as_json:
        return emit([tool.model_dump(by_alias=True, exclude_none=True) for tool in tool_list()], as_json, str)
    if sys.stdin.isatty():
        tell("Waiting for an MCP client on stdin. An agent starts this command itself: see `wellworn mcp --help`.")
    return serve_stdio(lambda: clone_of(context), session, agent)
