"""Adds the `send_feedback` tool to an MCP server. Start at `add_feedback`."""

from ._destinations import Destination
from ._destinations.askback import askback
from ._destinations.webhook import Format, format_of, webhook
from ._joining import add_feedback
from ._receipt import Receipt
from ._report import Report

__all__ = [
    "Destination",
    "Format",
    "Receipt",
    "Report",
    "add_feedback",
    "askback",
    "format_of",
    "webhook",
]
