// What takes the agent's step in a workflow: Claude Code, or just the files that it would leave.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { claudeCode } from "../real-agents/clients.ts";
import { computerWith } from "../real-agents/computer.ts";
import type { AgentStep } from "./actions.ts";

export const leaving =
  (files: Record<string, string>, about: object = { account: "Mended." }): AgentStep =>
  ({ checkout, temp }) => {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(checkout, name), text);
    mkdirSync(join(temp, "draft"));
    writeFileSync(join(temp, "draft/about.json"), JSON.stringify(about));
  };

interface Model {
  firstRequest: string;
  checkout: string;
  /** Gives the result as the model is shown it. */
  call(name: string, args: Record<string, unknown>): Promise<string>;
}

/** The test plays its model, and returns the structured output that the run ends with. */
export const claudeCodeAs =
  (t: TestContext, play: (model: Model) => Promise<Record<string, string>>): AgentStep =>
  async ({ script, checkout }) => {
    const computer = await computerWith(claudeCode, t, {});
    const { firstRequest, call } = await computer.startAgent(`bash "${script}"`);
    const playing = play({ firstRequest, checkout, call: (name, args) => call({ name, args }) });
    // Also after a failure, or the client would go on trying to reach its model.
    const args = await playing.catch(() => ({ group: "", account: "" }));
    // The model gets no turn after this. A run that fails gives another error.
    await assert.rejects(call({ name: "StructuredOutput", args }), /It ended/);
    await playing;
  };
