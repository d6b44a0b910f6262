import assert from "node:assert/strict";
import { z } from "zod";
import type { Deployment } from "../deployment.ts";

/** Connects with one MCP client, calls one tool, and returns the tool's raw result. */
export type McpClient = (
  deployment: Deployment,
  tool: string,
  args: Record<string, unknown>,
) => Promise<unknown>;

const ToolResult = z.object({
  isError: z.boolean().optional(),
  content: z.array(z.object({ text: z.string() })),
  structuredContent: z.unknown().optional(),
});

const Question = z.looseObject({
  id: z.string(),
  status: z.enum(["pending", "answered", "expired", "cancelled"]),
  message: z.string(),
});
export type Question = z.infer<typeof Question>;

export interface Ask {
  question: string;
  options?: string[];
  fields?: object[];
  context?: string;
  agent_name?: string;
  expires_in_minutes?: number;
  wait_seconds?: number;
}

/** Calls tools that must not fail, and returns their structured results. */
export function caller(client: McpClient, deployment: Deployment) {
  return async (tool: string, args: object): Promise<unknown> => {
    const result = ToolResult.parse(await client(deployment, tool, { ...args }));
    assert.ok(!result.isError, `${tool} failed: ${JSON.stringify(result.content)}`);
    return result.structuredContent;
  };
}

export function agent(client: McpClient, deployment: Deployment) {
  const call = caller(client, deployment);

  return {
    ask: async (ask: Ask) => Question.parse(await call("ask_human", ask)),
    wait: async (id: string, wait_seconds = 45) =>
      Question.parse(await call("wait_for_answer", { id, wait_seconds })),
    cancel: async (id: string, reason: string) =>
      Question.parse(await call("cancel_question", { id, reason })),
    list: async (filter: { status?: string; scope?: string } = {}) =>
      z.object({ questions: z.array(Question) }).parse(await call("list_questions", filter))
        .questions,
    /** The text of the tool error that a call is expected to give. */
    async refusal(tool: string, args: object): Promise<string> {
      const result = ToolResult.parse(await client(deployment, tool, { ...args }));
      assert.equal(result.isError, true);
      return result.content.map((part) => part.text).join("\n");
    },
  };
}
