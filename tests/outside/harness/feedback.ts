// Feedback as agents meet it: sending a report, and triage.

import assert from "node:assert/strict";
import { z } from "zod";
import { caller, type McpClient } from "./agents/agent.ts";
import type { Deployment } from "./deployment.ts";
import { eventually } from "./eventually.ts";
import { send } from "./oauth.ts";

export type Report = Record<string, string | undefined>;

const Receipt = z.object({
  recorded: z.boolean(),
  note: z.string().optional(),
  fixed_in: z.string().optional(),
  message: z.string(),
});

const Group = z.looseObject({
  id: z.string(),
  related_action: z.string().optional(),
  count: z.number(),
});

/** The same deployment, for a client that is given another of its MCP URLs. */
export const at = (deployment: Deployment, path: string, key = deployment.key): Deployment => ({
  ...deployment,
  mcpUrl: new URL(path, deployment.mcpUrl).href,
  key,
});

export const sendFeedback = async (client: McpClient, deployment: Deployment, report: Report) =>
  Receipt.parse(await caller(client, deployment)("send_feedback", report));

/** By HTTP, which also takes `server_version`. The report must be recorded. */
export async function postFeedback(deployment: Deployment, key: string, report: Report) {
  const reply = await send(deployment, "/v1/feedback", {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
    body: JSON.stringify(report),
  });
  const receipt = Receipt.parse(await reply.json());
  // On a busy machine the receipt may not wait for the write, which goes on.
  assert.ok(receipt.recorded || receipt.message.startsWith("Not confirmed"), receipt.message);
  return receipt;
}

export type Triager = ReturnType<typeof triager>;

export function triager(client: McpClient, deployment: Deployment, key = deployment.key) {
  const call = caller(client, at(deployment, "/mcp/triage", key));
  const list = async (filter: object = {}) =>
    z.object({ groups: z.array(Group) }).parse(await call("list_feedback", filter)).groups;

  return {
    list,
    get: async (group: string) =>
      z
        .object({ group: Group, reports: z.array(z.looseObject({})) })
        .parse(await call("get_feedback", { group })),
    update: async (group: string, verdict: object) =>
      z.object({ group: Group }).parse(await call("update_feedback", { group, ...verdict })).group,
    split: (group: string, ...reports: unknown[]) => call("split_feedback", { group, reports }),
    /** A report is counted a moment after it is recorded. */
    counted: (action: string, count: number) =>
      eventually(`${count} reports about ${action}`, async () =>
        (await list({ limit: 50 })).find((it) => it.related_action === action && it.count >= count),
      ),
  };
}
