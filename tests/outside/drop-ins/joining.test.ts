// A drop-in among a server's own tools.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { identity } from "../harness/agents/clients.ts";
import { freePort } from "../harness/loopback.ts";
import { start } from "../harness/programs.ts";
import { connect, inEach, installed, lowLevel, notRecorded, REPORT, rust } from "./notes.ts";
import { receiver } from "./receiver.ts";

const servers = await installed();

inEach([rust, ...servers, ...servers.map(lowLevel)], (notes) => {
  test("lists every tool once, defines its own as Rust does, and passes calls on", async (t) => {
    const settings = { FEEDBACK_URL: (await receiver(t)).url, NOTES_TOOLS: "a,b,c" };
    const [agent, reference] = await Promise.all([
      connect(t, notes, settings),
      connect(t, rust, settings),
    ]);
    assert.deepEqual(await agent.names(), ["a", "b", "c", "send_feedback"]);
    assert.equal(await agent.run("b"), "ran b");

    const tool = (await agent.tools()).at(-1);
    assert.match(tool?.description ?? "", /^Report a problem with Notes /);
    assert.deepEqual(tool, (await reference.tools()).at(-1));
  });

  test("joins a server that has no tools", async (t) => {
    const agent = await connect(t, notes, {
      FEEDBACK_URL: (await receiver(t)).url,
      NOTES_TOOLS: "",
    });
    assert.deepEqual(await agent.names(), ["send_feedback"]);
    assert.equal((await agent.send()).recorded, true);
    assert.deepEqual(
      await agent.send({ ...REPORT, situation: undefined }),
      notRecorded("`situation` must be given"),
    );
  });

  test("a clash on any page stops the start, and the option it names mends it", async (t) => {
    const hook = await receiver(t);
    const settings = { FEEDBACK_URL: hook.url, NOTES_TOOLS: "a,send_feedback,z" };
    const clash = `already has a tool \`send_feedback\`; rename this one with ${notes.renameOption}`;
    await assert.rejects(connect(t, notes, settings), new RegExp(clash));

    const agent = await connect(t, notes, { ...settings, FEEDBACK_TOOL_NAME: "report" });
    assert.deepEqual(await agent.names(), ["a", "report", "send_feedback", "z"]);
    assert.equal(await agent.run("send_feedback"), "ran send_feedback");
    assert.equal((await agent.send(REPORT, "report")).recorded, true);
    assert.equal(hook.posts.length, 1);
  });

  // The Rust example's tools are fixed.
  if (notes !== rust) {
    test("gives way to a tool of the same name that the server gains later", async (t) => {
      const hook = await receiver(t);
      const agent = await connect(t, notes, {
        FEEDBACK_URL: hook.url,
        NOTES_TOOLS: "a",
        NOTES_LATE_TOOL: "send_feedback",
      });
      assert.equal((await agent.send()).recorded, true);
      await agent.run("a");
      assert.deepEqual(await agent.names(), ["a", "send_feedback"]);
      assert.equal(await agent.run("send_feedback"), "ran send_feedback");
      assert.equal(hook.posts.length, 1);
    });
  }

  test("serves the 2.x client, on the newest revision that the server speaks", async (t) => {
    const hook = await receiver(t);
    const client = new Client(identity, { versionNegotiation: { mode: "auto" } });
    t.after(() => client.close());
    const { command, args } = notes;
    const env = { ...notes.env, FEEDBACK_URL: hook.url, NOTES_TOOLS: "" };
    await client.connect(new StdioClientTransport({ command, args, env, stderr: "ignore" }));
    const newest = notes.name.startsWith("TypeScript 1.x") ? /^2025-/ : /^2026-07-28$/;
    assert.match(client.getNegotiatedProtocolVersion() ?? "", newest);

    assert.deepEqual(
      (await client.listTools()).tools.map(({ name }) => name),
      ["send_feedback"],
    );
    const result = await client.callTool({ name: "send_feedback", arguments: REPORT });
    assert.partialDeepStrictEqual(result.structuredContent, { recorded: true });
    assert.partialDeepStrictEqual(hook.json().data, {
      client: identity.name,
      server_version: "1.2.3",
    });
  });
});

inEach([rust, ...servers], (notes) => {
  test("a bad URL, key or secret stops the start, and is not repeated", async (t) => {
    const { url } = await receiver(t);
    for (const [settings, complaint] of [
      [{ FEEDBACK_URL: "ftp://127.0.0.1/swordfish" }, /the destination is not a URL/],
      [{ FEEDBACK_URL: url, FEEDBACK_KEY: "swordfish\n1" }, /the feedback key is empty, or/],
      [{ FEEDBACK_URL: url, FEEDBACK_SECRET: "whsec_swordfish!" }, /secret is not `whsec_` and/],
    ] as const) {
      await assert.rejects(connect(t, notes, settings), ({ message }: Error) => {
        assert.match(message, complaint);
        assert.doesNotMatch(message, /swordfish/);
        return true;
      });
    }
  });
});

// Each request meets a new server, which has seen no handshake.
inEach(servers, ({ command, args, env }) => {
  test("over stateless HTTP, a report has the server's version", async (t) => {
    const [hook, port] = await Promise.all([receiver(t), freePort()]);
    const url = new URL(`http://127.0.0.1:${port}/mcp`);
    const server = start(command, args, { ...env, FEEDBACK_URL: hook.url, NOTES_PORT: `${port}` });
    t.after(server.stop);
    await server.ready(() => fetch(url, { method: "PUT" }).catch(() => undefined));

    for (const mode of ["legacy", "auto"] as const) {
      const client = new Client(identity, { versionNegotiation: { mode } });
      await client.connect(new StreamableHTTPClientTransport(url));
      assert.equal((await client.listTools()).tools.at(-1)?.name, "send_feedback");
      await client.callTool({ name: "send_feedback", arguments: { ...REPORT, situation: mode } });
      assert.partialDeepStrictEqual(hook.json().data, { situation: mode, server_version: "1.2.3" });
      await client.close();
    }
  });
});
