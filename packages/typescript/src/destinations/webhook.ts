import { createHmac, randomUUID } from "node:crypto";
import { recorded } from "../receipt.ts";
import { forDiscord, forSlack } from "./chat.ts";
import type { Destination } from "./destination.ts";
import { discard, parseUrl, post, refused } from "./http.ts";

export type Format = "json" | "slack" | "discord";

/**
 * Any webhook. Slack's and Discord's are known by their hosts, and others get JSON. `format` is for
 * a service that takes theirs at another host. A `whsec_…` secret signs JSON as Standard Webhooks.
 */
export function webhook(
  url: string,
  options: { format?: Format | undefined; secret?: string | undefined } = {},
): Destination {
  const target = parseUrl(url);
  const key = options.secret === undefined ? undefined : parseSecret(options.secret);
  const format = options.format ?? (key ? "json" : formatOf(target));
  if (!["json", "slack", "discord"].includes(format)) {
    throw new Error("the format is not json, slack or discord");
  }
  if (key && format !== "json") throw new Error("only JSON can be signed");
  // Without it, Discord reports success for a message that it then drops.
  if (format === "discord" && !target.searchParams.has("wait")) {
    target.searchParams.append("wait", "true");
  }

  return async (product, report, until) => {
    const id = `report_${randomUUID().replaceAll("-", "")}`;
    const headers: Record<string, string> = {};
    let body: string;
    if (format === "json") {
      const now = new Date();
      const seconds = String(Math.floor(now.getTime() / 1_000));
      const data = { ...report, id, created_at: now, product };
      body = JSON.stringify({ type: "feedback.reported", timestamp: now, data });
      headers["webhook-id"] = id;
      headers["webhook-timestamp"] = seconds;
      if (key) {
        const mac = createHmac("sha256", key).update(`${id}.${seconds}.${body}`);
        headers["webhook-signature"] = `v1,${mac.digest("base64")}`;
      }
    } else {
      const message = format === "slack" ? forSlack : forDiscord;
      body = JSON.stringify(message(`Feedback on ${product}`, report));
    }
    const response = await post(target, headers, body, until);
    if (!response.ok) return refused(response);
    discard(response);
    return recorded(id);
  };
}

/** The format that a webhook gets when it is given none. */
export function formatOf({ hostname, pathname }: URL): Format {
  if (/^hooks\.slack(-gov)?\.com$/.test(hostname)) return "slack";
  const isDiscord = /(^|\.)discord(app)?\.com$/.test(hostname) && pathname.startsWith("/api/");
  return isDiscord ? "discord" : "json";
}

function parseSecret(secret: string): Buffer {
  const encoded = secret.trim().replace(/^whsec_/, "");
  const key = Buffer.from(encoded, "base64");
  if (key.length && key.toString("base64") === encoded) return key;
  throw new Error("the webhook's secret is not `whsec_` and base64");
}
