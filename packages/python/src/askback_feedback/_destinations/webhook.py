import base64
import hmac
import uuid
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal, get_args

from .._receipt import Receipt, recorded
from .._report import Report, to_json
from . import Destination
from .chat import for_discord, for_slack
from .http import Endpoint, parse_url

Format = Literal["json", "slack", "discord"]


def webhook(url: str, *, format: Format | None = None, secret: str | None = None) -> Destination:
    """Any webhook. Slack's and Discord's are known by their hosts, and others get JSON.

    `format` is for a service that takes theirs at another host. A `whsec_…` secret signs JSON as
    Standard Webhooks.
    """
    target = parse_url(url)
    key = None if secret is None else _parse_secret(secret)
    format = format or ("json" if key else format_of(url))
    if format not in get_args(Format):
        raise ValueError("the format is not json, slack or discord")
    if key and format != "json":
        raise ValueError("only JSON can be signed")
    # Without it, Discord reports success for a message that it then drops.
    if format == "discord" and "wait" not in target.params:
        target = target.copy_add_param("wait", "true")
    endpoint = Endpoint(target)

    async def send(product: str, report: Report) -> Receipt:
        report_id = f"report_{uuid.uuid4().hex}"
        headers = {}
        if format == "json":
            now = datetime.now(UTC)
            at, seconds = now.isoformat().replace("+00:00", "Z"), str(int(now.timestamp()))
            data = {**report, "id": report_id, "created_at": at, "product": product}
            body = to_json({"type": "feedback.reported", "timestamp": at, "data": data})
            headers = {"webhook-id": report_id, "webhook-timestamp": seconds}
            if key:
                mac = hmac.digest(key, f"{report_id}.{seconds}.{body}".encode(), "sha256")
                headers["webhook-signature"] = f"v1,{base64.b64encode(mac).decode()}"
        else:
            for_chat = for_slack if format == "slack" else for_discord
            body = to_json(for_chat(f"Feedback on {product}", report))
        async with endpoint.post(headers, body):
            return recorded(report_id)

    return send


def format_of(url: str) -> Format:
    """The format that a webhook gets when it is given none."""
    target = parse_url(url)
    if target.host in ("hooks.slack.com", "hooks.slack-gov.com"):
        return "slack"
    is_discord = f".{target.host}".endswith((".discord.com", ".discordapp.com"))
    return "discord" if is_discord and target.path.startswith("/api/") else "json"


def _parse_secret(secret: str) -> bytes:
    with suppress(ValueError):
        if key := base64.b64decode(secret.strip().removeprefix("whsec_"), validate=True):
            return key
    raise ValueError("the webhook's secret is not `whsec_` and base64")
