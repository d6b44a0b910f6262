import re

from pydantic import ValidationError

from .._receipt import Receipt, not_recorded
from .._report import Report, to_json
from . import Destination
from .http import Endpoint, parse_url

LARGEST_RECEIPT = 64 * 1024


def askback(url: str, feedback_key: str) -> Destination:
    """An askback server, by its origin or any URL on it, and one of a project's feedback keys."""
    key = feedback_key.strip()
    if not re.fullmatch("[ -~]+", key):
        raise ValueError("the feedback key is empty, or is not a key")
    endpoint = Endpoint(parse_url(url).join("/v1/feedback"))

    async def send(product: str, report: Report) -> Receipt:
        body = b""
        async with endpoint.post({"authorization": f"Bearer {key}"}, to_json(report)) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > LARGEST_RECEIPT:
                    break
        try:
            return Receipt.model_validate_json(body)
        except ValidationError:
            return not_recorded("the destination is not an askback server")

    return send
