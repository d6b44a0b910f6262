// One POST, with no redirect. No error repeats a URL, which is often a secret.

import { notRecorded, type Receipt } from "../receipt.ts";

export function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === "https:" || url?.protocol === "http:") return url;
  throw new Error("the destination is not a URL that starts with https:// or http://");
}

export function post(to: URL, extra: Record<string, string>, body: string, signal: AbortSignal) {
  const headers = new Headers({
    "content-type": "application/json",
    "user-agent": "askback-feedback",
  });
  // `fetch` refuses a URL that holds a name or a password.
  if (to.username || to.password) {
    const login = Buffer.from(decodeURIComponent(`${to.username}:${to.password}`));
    headers.set("authorization", `Basic ${login.toString("base64")}`);
  }
  for (const [name, value] of Object.entries(extra)) headers.set(name, value);
  const url = to.origin + to.pathname + to.search;
  return fetch(url, { method: "POST", headers, body, signal, redirect: "manual" });
}

export function discard(response: Response): void {
  response.body?.cancel().catch(() => {});
}

export function refused(response: Response): Receipt {
  discard(response);
  return notRecorded(`the destination answered ${response.status}`);
}
