import assert from "node:assert/strict";
import { proxy, renameChallenge } from "../proxy.ts";
import type { Ministack } from "./ministack.ts";
import { selfSigned } from "./self-signed.ts";

/** Loopback stand-ins for the Function URLs, whose own names would lead to the real AWS. */
export async function functionUrls(aws: Ministack, mcpUrl: string) {
  const mcp = new URL(mcpUrl);
  // The emulator picks the function by `Host`.
  const forClients = await proxy(aws.endpoint, {
    request: (headers) => ({ ...headers, host: mcp.host }),
    reply: renameChallenge,
  });
  // A browser must see https and the real names, or its cookies and redirects would not be real.
  const forBrowsers = await proxy(aws.endpoint, {
    reply: renameChallenge,
    tls: (await selfSigned(["*.on.aws"])).tls,
  });

  function onLoopback(url: string): string {
    const { origin, pathname, search } = new URL(url);
    assert.equal(origin, mcp.origin);
    return forClients.origin + pathname + search;
  }

  const loopbackFetch: typeof fetch = async (url, init) =>
    fetch(onLoopback(String(url)), { ...init, redirect: "manual" });

  return {
    onLoopback,
    fetch: loopbackFetch,
    routes: { "*.on.aws": forBrowsers.port },
    async stop() {
      await Promise.all([forClients.stop(), forBrowsers.stop()]);
    },
  };
}
