"""The tool, as it is in either kind of server."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass

import anyio
from mcp import types

from .._definition import definition
from .._destinations import Destination, send
from .._report import read

# In seconds. It leaves a little of the promised 2 s for the way back to the agent.
PATIENCE = 1.8
# The part of that which the server may spend on listing its own tools.
LISTING = 0.5


@dataclass(frozen=True)
class Tool:
    name: str
    product: str
    destination: Destination
    workspace: str | None
    server_version: str

    def after(self, others: Iterable[types.Tool]) -> list[types.Tool]:
        return [*others, definition(self.name, self.product)]

    def is_among(self, others: Iterable[types.Tool]) -> bool:
        return any(other.name == self.name for other in others)

    def name_taken(self) -> ValueError:
        return ValueError(
            f"the server already has a tool `{self.name}`; rename this one with `tool_name`"
        )

    async def call(
        self,
        arguments: Mapping[str, object],
        client: types.InitializeRequestParams | None,
        is_taken: Callable[[], Awaitable[bool]],
    ) -> types.CallToolResult | None:
        """`None` if the server has gained a tool of the same name, which comes first."""
        deadline = anyio.current_time() + PATIENCE
        with anyio.move_on_after(LISTING):
            if await is_taken():
                return None

        details = {
            "surface": "mcp",
            "client": client and client.client_info.name,
            "workspace": self.workspace,
            "server_version": self.server_version,
        }
        receipt = await send(self.destination, self.product, read(arguments, details), deadline)
        # Never `is_error`: a model would take that for a failure of its own task.
        return types.CallToolResult(
            content=[types.TextContent(text=receipt.model_dump_json(exclude_none=True))],
            structured_content=receipt.model_dump(exclude_none=True),
        )
