// The TypeScript package stands between a server and its transport, and must disturb neither.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { describe, type TestContext, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { Destination } from "askback-feedback";
import { z } from "zod";
import { identity } from "../harness/agents/clients.ts";
import { installTypeScript } from "../harness/packages.ts";
import { REPORT, UNCONFIRMED } from "./notes.ts";

const SEND = { name: "send_feedback", arguments: REPORT };
const RECEIPT = { recorded: true, message: "Yes." };
const accepts: Destination = async () => RECEIPT;

async function connect(t: TestContext, host: McpServer) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client(identity);
  t.after(() => client.close());
  await Promise.all([host.connect(far), client.connect(near)]);
  return client;
}

const names = async (client: Client) => (await client.listTools()).tools.map(({ name }) => name);

for (const age of ["oldest", "newest"] as const) {
  // As a CommonJS server would load them.
  const require = createRequire(`${(await installTypeScript(age)).folder}/`);
  const { addFeedback }: typeof import("askback-feedback") = require("askback-feedback");

  for (const sdk of ["@modelcontextprotocol/sdk/server/mcp.js", "@modelcontextprotocol/server"]) {
    const notes = (): McpServer => new (require(sdk).McpServer)({ name: "notes", version: "1" });

    describe(`${sdk}, ${age}`, () => {
      test("the check at start-up is not taken for a client", async (t) => {
        const host = notes();
        const [onclose, oninitialized] = [t.mock.fn(), t.mock.fn()];
        Object.assign(host.server, { onclose, oninitialized });
        await addFeedback(host, "Notes", accepts);
        const calls = () => [oninitialized.mock.callCount(), onclose.mock.callCount()];
        assert.deepEqual([...calls(), host.isConnected()], [0, 0, false]);

        const client = await connect(t, host);
        await client.callTool(SEND);
        assert.deepEqual(host.server.getClientVersion(), identity);
        await client.close();
        assert.deepEqual(calls(), [1, 1]);
      });

      test("a server gains its first tool while connected, and connects again", async (t) => {
        const host = notes();
        await addFeedback(host, "Notes", accepts);
        const client = await connect(t, host);
        host.registerTool("a", {}, () => ({ content: [] }));
        await client.close();
        assert.deepEqual(await names(await connect(t, host)), ["a", "send_feedback"]);
      });

      test("other methods are unknown, or go to the server's own fallback", async (t) => {
        const host = notes();
        await addFeedback(host, "Notes", accepts);
        const client = await connect(t, host);
        const ask = (method: string) => client.request({ method }, z.looseObject({}));
        await client.callTool(SEND);
        await assert.rejects(ask("askback-feedback/report"), { code: -32601 });

        host.server.fallbackRequestHandler = async ({ method }) => ({ method });
        assert.deepEqual((await client.callTool(SEND)).structuredContent, RECEIPT);
        assert.deepEqual(await ask("notes/count"), { method: "notes/count" });
      });

      test("a report goes although the server's list of tools hangs", async (t) => {
        const host = notes();
        await addFeedback(host, "Notes", accepts);
        host.server.removeRequestHandler("tools/list");
        host.server.fallbackRequestHandler = () => new Promise(() => {});
        const client = await connect(t, host);
        assert.deepEqual((await client.callTool(SEND)).structuredContent, RECEIPT);
      });

      test("a destination that throws is not an error", async (t) => {
        const host = notes();
        await addFeedback(host, "Notes", () => assert.fail());
        const client = await connect(t, host);
        assert.deepEqual((await client.callTool(SEND)).structuredContent, UNCONFIRMED);
      });

      test("tools under two names each reach their own destination", async (t) => {
        const host = notes();
        await addFeedback(host, "Notes", accepts);
        const echoes: Destination = async (product) => ({ recorded: true, message: product });
        await addFeedback(host, "Files", echoes, { toolName: "report" });
        const client = await connect(t, host);
        assert.deepEqual((await names(client)).sort(), ["report", "send_feedback"]);
        const results = await Promise.all([
          client.callTool(SEND),
          client.callTool({ ...SEND, name: "report" }),
        ]);
        assert.deepEqual(
          results.map(({ structuredContent }) => structuredContent),
          [RECEIPT, { recorded: true, message: "Files" }],
        );
      });
    });
  }
}
