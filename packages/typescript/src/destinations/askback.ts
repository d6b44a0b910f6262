import { notRecorded, type Receipt } from "../receipt.ts";
import type { Destination } from "./destination.ts";
import { parseUrl, post, refused } from "./http.ts";

const LARGEST_RECEIPT = 64 * 1024;

/** An askback server, by its origin or any URL on it, and one of a project's feedback keys. */
export function askback(url: string, feedbackKey: string): Destination {
  const key = feedbackKey?.trim() ?? "";
  if (!/^[ -~]+$/.test(key)) throw new Error("the feedback key is empty, or is not a key");
  const target = new URL("/v1/feedback", parseUrl(url));

  return async (_product, report, until) => {
    const headers = { authorization: `Bearer ${key}` };
    const response = await post(target, headers, JSON.stringify(report), until);
    if (!response.ok) return refused(response);
    const reader = response.body?.getReader();
    let body = Buffer.alloc(0);
    while (reader && body.length <= LARGEST_RECEIPT) {
      const { value } = await reader.read();
      if (!value) break;
      body = Buffer.concat([body, value]);
    }
    await reader?.cancel();
    return parseReceipt(body.toString()) ?? notRecorded("the destination is not an askback server");
  };
}

function parseReceipt(body: string): Receipt | undefined {
  try {
    const { recorded, id, note, fixed_in, message } = JSON.parse(body);
    const given = Object.entries({ id, note, fixed_in }).filter(([, text]) => text != null);
    const texts = [message, ...given.map(([, text]) => text)];
    if (typeof recorded !== "boolean" || texts.some((text) => typeof text !== "string")) return;
    return { recorded, ...Object.fromEntries(given), message };
  } catch {
    return;
  }
}
