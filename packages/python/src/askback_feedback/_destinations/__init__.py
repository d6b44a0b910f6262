"""Where reports go."""

from collections.abc import Awaitable, Callable

import anyio
import httpx2

from .._receipt import Receipt, not_confirmed, not_recorded
from .._report import REQUIRED, Report

Destination = Callable[[str, Report], Awaitable[Receipt]]


async def send(destination: Destination, product: str, report: Report, deadline: float) -> Receipt:
    """Never fails: whatever goes wrong is told in the receipt."""
    if absent := [field for field in REQUIRED if field not in report]:
        return not_recorded(f"`{'`, `'.join(absent)}` must be given")
    try:
        # One deadline for it all: a timeout on each read never ends a reply that trickles.
        with anyio.fail_after(deadline - anyio.current_time()):
            return await destination(product, report)
    except httpx2.HTTPStatusError as error:
        return not_recorded(f"the destination answered {error.response.status_code}")
    except (httpx2.ConnectError, httpx2.ProxyError):
        return not_recorded("the destination could not be reached")
    except Exception:
        return not_confirmed()
