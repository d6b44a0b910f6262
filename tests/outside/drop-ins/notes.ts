// The servers that hold a drop-in, and an official client's connection to one.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, type TestContext } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CallToolResultSchema, type Tool } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { identity } from "../harness/agents/clients.ts";
import { installPython, installTypeScript, type Project } from "../harness/packages.ts";
import { binary } from "../harness/paths.ts";
import type { Environment } from "../harness/programs.ts";

export interface Notes {
  name: string;
  command: string;
  args: string[];
  env: Environment;
  renameOption: string;
}

export const rust: Notes = {
  name: "Rust",
  command: binary("examples/notes"),
  args: [],
  env: {},
  renameOption: "`Feedback::tool_name`",
};

/** Copies the servers into two projects, which must have a drop-in. They are high-level. */
export function notesIn(node: Project, python: Project): Notes[] {
  const inProject = ({ folder, command }: Project, file: string) => {
    cpSync(join(import.meta.dirname, "servers"), folder, { recursive: true });
    return { command, args: [join(folder, file)], env: { NOTES_LEVEL: "high" } };
  };
  return [
    { name: "TypeScript 1.x", ...inProject(node, "notes-1.ts"), renameOption: "`toolName`" },
    { name: "TypeScript 2.x", ...inProject(node, "notes-2.ts"), renameOption: "`toolName`" },
    { name: "Python", ...inProject(python, "notes.py"), renameOption: "`tool_name`" },
  ];
}

export const lowLevel = (notes: Notes): Notes => ({
  ...notes,
  name: `${notes.name}, low-level`,
  env: { NOTES_LEVEL: "low" },
});

/** Each package, installed, on the oldest and the newest of each SDK. */
export async function installed(): Promise<Notes[]> {
  const servers = (["oldest", "newest"] as const).map(async (age) => {
    const projects = await Promise.all([installTypeScript(age), installPython(age)]);
    return notesIn(...projects).map((notes) => ({ ...notes, name: `${notes.name}, ${age}` }));
  });
  return (await Promise.all(servers)).flat();
}

export function inEach(servers: Notes[], cases: (notes: Notes) => void): void {
  for (const notes of servers) describe(notes.name, () => cases(notes));
}

export const REPORT = {
  observed_problem: "find_notes returned nothing for 聊 & <b>.",
  situation: "Looking for a note.",
  expected_solution: "The note.",
};

export const RECORDED =
  "Recorded, thank you. Nothing was retried or changed. Carry on with your task.";

export const notRecorded = (cause: string) => ({
  recorded: false,
  message: `Not recorded: ${cause}. Carry on with your task.`,
});

export const UNCONFIRMED = {
  recorded: false,
  message:
    "Not confirmed: the destination did not answer in time. It may still arrive, so do not send " +
    "it again. Carry on with your task.",
};

const Receipt = z.strictObject({
  recorded: z.boolean(),
  id: z.string().optional(),
  note: z.string().optional(),
  fixed_in: z.string().optional(),
  message: z.string(),
});

/** Fails with the server's log if it does not start. The server ends with the test. */
export async function connect(
  t: TestContext,
  { command, args, env }: Notes,
  settings: Environment,
) {
  const transport = new StdioClientTransport({
    command,
    args,
    env: { ...env, ...settings },
    stderr: "pipe",
  });
  let log = "";
  transport.stderr?.on("data", (text) => {
    log += text;
  });
  const client = new Client(identity, { enforceStrictCapabilities: true });
  const closed = new Promise<void>((resolve) => {
    client.onclose = resolve;
  });
  t.after(() => client.close());

  /** Everything that the server wrote to its standard error. */
  async function stop() {
    await client.close();
    await closed;
    return log;
  }

  await client.connect(transport).catch(async (cause) => {
    throw new Error(await stop(), { cause });
  });

  async function tools() {
    const listed: Tool[] = [];
    let cursor: string | undefined;
    do {
      const page = await client.listTools({ cursor });
      listed.push(...page.tools);
      cursor = page.nextCursor;
    } while (cursor !== undefined);
    return listed;
  }

  async function call(name: string, given?: Record<string, unknown>) {
    const result = CallToolResultSchema.parse(await client.callTool({ name, arguments: given }));
    assert.ok(!result.isError, JSON.stringify(result));
    const [content] = result.content;
    assert.equal(content?.type, "text");
    return { text: content.text, structured: result.structuredContent };
  }

  // Only a client that has listed the tools checks results against their schemas.
  await tools();

  return {
    tools,
    stop,
    names: async () => (await tools()).map(({ name }) => name).sort(),
    run: async (name: string) => (await call(name)).text,
    async send(report: Record<string, unknown> = REPORT, name = "send_feedback") {
      const { text, structured } = await call(name, report);
      assert.deepEqual(JSON.parse(text), structured);
      return Receipt.parse(structured);
    },
  };
}
