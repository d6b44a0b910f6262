"""Joins an `MCPServer`, by overriding on the instance the public methods that a subclass would."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

from anyio.from_thread import start_blocking_portal
from mcp import types
from mcp.server import MCPServer
from mcp.server.mcpserver import Context

from .tool import Tool

# Serving by stdio or by HTTP begins with one of these.
STARTS = ["run_stdio_async", "sse_app", "streamable_http_app"]


def join(server: MCPServer[Any], tool: Tool) -> None:
    own_list, own_call = server.list_tools, server.call_tool

    async def is_taken() -> bool:
        # A server may refuse to list for a client that has not signed in.
        with suppress(Exception):
            return tool.is_among(await own_list())
        return False

    async def list_tools() -> list[types.Tool]:
        tools = await own_list()
        return tools if tool.is_among(tools) else tool.after(tools)

    async def call_tool(
        name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> object:
        if name == tool.name and (result := await tool.call(arguments, _client(context), is_taken)):
            return result
        return await own_call(name, arguments, context)

    def checked(start: Callable[..., object]) -> Callable[..., object]:
        @wraps(start)
        def check_and_start(*args: object, **kwargs: object) -> object:
            if tool.is_among(_registered_tools(server)):
                raise tool.name_taken()
            return start(*args, **kwargs)

        return check_and_start

    starts = {name: checked(getattr(server, name)) for name in STARTS}
    for name, method in {"list_tools": list_tools, "call_tool": call_tool, **starts}.items():
        setattr(server, name, method)


def _client(context: Context[Any, Any] | None) -> types.InitializeRequestParams | None:
    # The server's own code may call a tool outside any request.
    with suppress(ValueError):
        return context.session.client_params if context else None
    return None


def _registered_tools(server: MCPServer[Any]) -> list[types.Tool]:
    # An app is built synchronously, perhaps inside an event loop, so listing needs a loop of its
    # own. A subclass's `list_tools` is kept out of it: what that opens would be tied to this loop.
    with start_blocking_portal() as portal:
        return portal.call(MCPServer.list_tools, server)
