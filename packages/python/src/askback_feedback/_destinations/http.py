"""One POST, with no redirect. No error or log repeats a URL, which is often a secret."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import httpx2


def parse_url(text: str) -> httpx2.URL:
    with suppress(httpx2.InvalidURL):
        url = httpx2.URL(text.strip())
        if url.scheme in ("https", "http") and url.host:
            return url
    raise ValueError("the destination is not a URL that starts with https:// or http://")


class Endpoint:
    def __init__(self, url: httpx2.URL) -> None:
        self._url = url
        # Made now, since loading certificates would hold up the event loop.
        self._tls = httpx2.create_ssl_context()
        # httpx2 logs the URL of each request, and a webhook's address is often its secret.
        logging.getLogger("httpx2").addFilter(lambda record: url not in (record.args or ()))

    @asynccontextmanager
    async def post(self, extra: dict[str, str], body: str) -> AsyncIterator[httpx2.Response]:
        headers = {"content-type": "application/json", "user-agent": "askback-feedback", **extra}
        async with (
            httpx2.AsyncClient(verify=self._tls, follow_redirects=False) as client,
            client.stream("POST", self._url, headers=headers, content=body) as response,
        ):
            yield response.raise_for_status()
