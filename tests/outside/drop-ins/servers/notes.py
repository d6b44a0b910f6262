"""A small server with the drop-in added. It takes the same settings as `settings.ts`."""

from os import environ
from typing import Any, cast

import anyio
from askback_feedback import Format, add_feedback, askback, webhook
from mcp import types
from mcp.server import MCPServer, Server, ServerRequestContext
from mcp.server.stdio import stdio_server

DESCRIPTION = "Says its own name."
tools = [name for name in environ.get("NOTES_TOOLS", "add_note,find_notes").split(",") if name]
late_tool = environ.get("NOTES_LATE_TOOL")


def add_drop_in(server: MCPServer[Any] | Server[Any]) -> None:
    url, key = environ["FEEDBACK_URL"], environ.get("FEEDBACK_KEY")
    format = cast(Format | None, environ.get("FEEDBACK_FORMAT"))
    secret = environ.get("FEEDBACK_SECRET")
    add_feedback(
        server,
        "Notes",
        webhook(url, format=format, secret=secret) if key is None else askback(url, key),
        tool_name=environ.get("FEEDBACK_TOOL_NAME", "send_feedback"),
        workspace=environ.get("FEEDBACK_WORKSPACE"),
    )


def high_level() -> None:
    server = MCPServer("notes", version="1.2.3", log_level="INFO")

    def add(name: str) -> None:
        def run() -> str:
            if late_tool and name != late_tool:
                add(late_tool)
            return f"ran {name}"

        server.add_tool(run, name=name, description=DESCRIPTION)

    add_drop_in(server)
    for name in tools:
        add(name)
    if port := environ.get("NOTES_PORT"):
        server.run("streamable-http", host="127.0.0.1", port=int(port), stateless_http=True)
    else:
        server.run()


async def list_tools(
    _: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
) -> types.ListToolsResult:
    at = int(params.cursor) if params and params.cursor else 0
    tool = types.Tool(name=tools[at], description=DESCRIPTION, input_schema={"type": "object"})
    return types.ListToolsResult(tools=[tool], next_cursor=str(at + 1) if tools[at + 1 :] else None)


async def call_tool(
    _: ServerRequestContext[Any], params: types.CallToolRequestParams
) -> types.CallToolResult:
    if late_tool and late_tool not in tools:
        tools.insert(0, late_tool)
    return types.CallToolResult(content=[types.TextContent(text=f"ran {params.name}")])


async def low_level() -> None:
    server: Server[Any] = Server(
        "notes",
        version="1.2.3",
        on_list_tools=list_tools if tools else None,
        on_call_tool=call_tool if tools else None,
    )
    add_drop_in(server)
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


if environ.get("NOTES_LEVEL") == "high":
    high_level()
else:
    anyio.run(low_level)
