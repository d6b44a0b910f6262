"""Joins a low-level `Server`, by wrapping its handlers and its lifespan."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, cast

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.context import HandlerResult
from pydantic import BaseModel

from .tool import Tool

# Ends the search of a list whose cursors go round in a circle.
MOST_PAGES = 1_000

Context = ServerRequestContext[Any]


def join(server: Server[Any], tool: Tool) -> None:
    own_list = server.get_request_handler("tools/list")
    own_call = server.get_request_handler("tools/call")
    own_lifespan = server.lifespan
    list_params = own_list.params_type if own_list else types.PaginatedRequestParams
    call_params = own_call.params_type if own_call else types.CallToolRequestParams

    async def own_page(context: Context, params: BaseModel) -> types.ListToolsResult:
        page = await own_list.handler(context, params) if own_list else {"tools": []}
        return types.ListToolsResult.model_validate(page)

    async def is_taken(context: Context) -> bool:
        cursor = None
        # A server may refuse to list for a client that has not signed in.
        with suppress(Exception):
            for _ in range(MOST_PAGES):
                page = await own_page(context, list_params.model_validate({"cursor": cursor}))
                if tool.is_among(page.tools):
                    return True
                if (cursor := page.next_cursor) is None:
                    break
        return False

    # Listing is asynchronous, and may need what the server's own lifespan opens.
    @asynccontextmanager
    async def lifespan(app: Server[Any]) -> AsyncIterator[Any]:
        async with own_lifespan(app) as state:
            before_any_client = Context(
                session=cast(Any, None),
                lifespan_context=state,
                protocol_version=types.LATEST_PROTOCOL_VERSION,
                method="tools/list",
            )
            if await is_taken(before_any_client):
                raise tool.name_taken()
            yield state

    async def list_tools(context: Context, params: Any) -> HandlerResult:
        page = await own_page(context, params)
        if page.next_cursor is not None or tool.is_among(page.tools):
            return page
        if params.cursor is not None and await is_taken(context):
            return page
        return page.model_copy(update={"tools": tool.after(page.tools)})

    async def call_tool(context: Context, params: Any) -> HandlerResult:
        if params.name == tool.name:
            client = context.session.client_params
            if result := await tool.call(params.arguments or {}, client, lambda: is_taken(context)):
                return result
        if own_call:
            return await own_call.handler(context, params)
        raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {params.name}")

    server.lifespan = lifespan
    server.add_request_handler("tools/list", list_params, list_tools)
    server.add_request_handler("tools/call", call_params, call_tool)
