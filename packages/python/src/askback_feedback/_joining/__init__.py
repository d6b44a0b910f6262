"""Joining a server. `add_tool` will not do: it refuses an incomplete call before the tool runs."""

from typing import Any

from mcp.server import MCPServer, Server

from .._destinations import Destination
from . import high_level, low_level
from .tool import Tool


def add_feedback(
    server: MCPServer[Any] | Server[Any],
    product: str,
    destination: Destination,
    *,
    tool_name: str = "send_feedback",
    workspace: str | None = None,
) -> None:
    """Call it after setting any `tools/list` and `tools/call` handlers, and before running.

    `product` is the name by which agents know the server. `workspace` goes with each report, to
    say whose installation it came from. The server fails to start if `tool_name` is taken.
    """
    tool = Tool(tool_name, product, destination, workspace, server.version)
    if isinstance(server, MCPServer):
        high_level.join(server, tool)
    else:
        low_level.join(server, tool)
