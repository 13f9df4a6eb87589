"""The MCP server for one workspace, whatever the transport."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any

import mcp_types as types
from anyio import to_thread
from mcp.server import Server, ServerRequestContext
from mcp.shared.exceptions import MCPError

from wellworn import __version__
from wellworn.errors import WellwornError
from wellworn.mcp.tools import TOOLS
from wellworn.recall.query import Asker
from wellworn.store.database import StoreError
from wellworn.text.markdown import one_line
from wellworn.usecases.workspace import Workspace

INSTRUCTIONS = "Procedures learned from this repository's past work. Call recall before a task, and feedback after it."
MAX_CLIENT_NAME = 100

log = logging.getLogger(__name__)


@cache
def tool_list() -> list[types.Tool]:
    return [
        types.Tool(
            name=name,
            description=" ".join((tool.__doc__ or "").split()),
            input_schema=tool.input_schema(),
            annotations=types.ToolAnnotations(read_only_hint=True)
            if tool.only_reads
            else types.ToolAnnotations(destructive_hint=False, open_world_hint=False),
        )
        for name, tool in TOOLS.items()
    ]


def server_for(workspace_of: Callable[[bool], Workspace], asker_of: Callable[[str | None], Asker]) -> Server[Any]:
    """`workspace_of` is told whether the tool needs patterns, and `asker_of` the name that the client goes by."""

    async def list_tools(context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tool_list())

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if (tool := TOOLS.get(params.name)) is None:
            raise MCPError(types.INVALID_PARAMS, f"There is no such tool. The tools are: {', '.join(TOOLS)}.")
        client = context.session.client_params
        name = one_line(client.client_info.name[:MAX_CLIENT_NAME]) if client else None

        def answer() -> str:
            return tool.read(params.arguments or {}).run(workspace_of(tool.needs_patterns), asker_of(name))

        return await to_thread.run_sync(_result_of, answer)

    return Server(
        "wellworn", version=__version__, instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )


def _result_of(answer: Callable[[], str]) -> types.CallToolResult:
    """An error goes into the result, where the model sees it and can mend its call."""
    try:
        text, failed = answer(), False
    except StoreError as error:
        log.error("%s", error)  # It names the database, which is no business of a token's holder.
        text, failed = "wellworn cannot use its store. The server's log says why.", True
    except WellwornError as error:
        text, failed = str(error), True
    except Exception:
        log.exception("A tool failed")
        text, failed = "wellworn failed, through no fault of the call. The server's log says why.", True
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=failed)
