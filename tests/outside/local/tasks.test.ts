// MCP Tasks, through the official tasks client.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, type TestContext, test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import {
  createTaskSessionFromClient,
  type RawClientDispatch,
  resultFromTaskOutcome,
  type TaskEnabledSession,
} from "@modelcontextprotocol/ext-tasks/client";
import { z } from "zod";
import { agent } from "../harness/agents/agent.ts";
import { identity, officialClients, typescriptClient } from "../harness/agents/clients.ts";
import { launchBrowser, newPhone } from "../harness/browser.ts";
import { mailAbout } from "../harness/deployment.ts";
import { answerByMail } from "../harness/journey.ts";
import { serve } from "../harness/local-mode.ts";
import { binary, scratchFolder } from "../harness/paths.ts";
import { followButton, statusShown } from "../harness/person.ts";
import { run } from "../harness/programs.ts";

const REVISION = "2026-07-28";
const OTHER = "other@example.com";
const data = `--data=${join(scratchFolder(), "data")}`;
const settings = { ASKBACK_ALLOWED_EMAILS: OTHER };

let local = await serve("en", settings, [data]);
const browser = await launchBrowser();
after(() => Promise.all([browser.close(), local.stop()]));

/** Stops the server, and starts it again on the same folder and ports. */
async function restart<T>(meanwhile?: () => Promise<T>): Promise<T | undefined> {
  await local.stop();
  const done = await meanwhile?.();
  const [port, webPort] = [local.mcpUrl, local.webUrl].map((url) => new URL(url).port);
  local = await serve("en", settings, [data, `--port=${port}`, `--web-port=${webPort}`]);
  return done;
}

const Request = z.looseObject({
  method: z.string(),
  params: z.looseObject({ name: z.string().optional() }),
});

/** The tasks client leaves it to its host to post the messages of this revision. */
function posting(authorization: string): RawClientDispatch {
  return async (message, options) => {
    const request = Request.parse(message);
    const reply = await fetch(local.mcpUrl, {
      method: "POST",
      headers: {
        authorization,
        "content-type": "application/json",
        "mcp-protocol-version": REVISION,
        "mcp-method": request.method,
        ...(request.params.name && { "mcp-name": request.params.name }),
        ...options?.context?.headers,
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, ...request }),
      signal: options?.signal ?? null,
    });
    const { result, error } = JSON.parse(await reply.text());
    return error ? { kind: "error", error } : { kind: "result", result };
  };
}

async function connect(t: TestContext, key = local.key): Promise<TaskEnabledSession> {
  const authorization = `Bearer ${key}`;
  const client = new Client(identity, { versionNegotiation: { mode: "auto" } });
  const options = { requestInit: { headers: { authorization } } };
  await client.connect(new StreamableHTTPClientTransport(new URL(local.mcpUrl), options));
  const session = createTaskSessionFromClient(client, {
    endpointId: "askback",
    rawDispatch: posting(authorization),
    v2RequestFraming: { protocolVersion: REVISION, clientInfo: identity, clientCapabilities: {} },
  });
  t.after(() => session.close().then(() => client.close()));
  return session;
}

async function ask(session: TaskEnabledSession, question: string) {
  const execution = await session.callTool("ask_human", { question, wait_seconds: 1 });
  assert.ok(execution.kind === "task");
  return execution;
}

test("one call gets an answer that comes after its hold", async (t) => {
  const question = "Pay the invoice?";
  const execution = await ask(await connect(t), question);
  await answerByMail(await newPhone(browser), await mailAbout(local, question), "Yes");

  const result = resultFromTaskOutcome((await execution.settle()).outcome);
  const waited = await agent(typescriptClient, local).wait(execution.handle.taskId);
  assert.equal(waited.choice, "Yes");
  assert.deepEqual(result.structuredContent, waited);
});

test("a task survives a restart of the server", async (t) => {
  const question = "Deploy tonight?";
  const execution = await ask(await connect(t), question);
  const [mail, reference] = [await mailAbout(local, question), execution.serializeReference()];
  await execution.detach();
  await restart();

  const resumed = await (await connect(t)).resumeTask(reference);
  await answerByMail(await newPhone(browser), mail, "No");
  assert.partialDeepStrictEqual((await resumed.settle()).outcome, {
    status: "completed",
    result: { structuredContent: { status: "answered", choice: "No" } },
  });
});

test("another account can neither see a task nor cancel it", async (t) => {
  const addKey = ["admin", "key", data, `--email=${OTHER}`];
  const othersKey = await restart(() => run(binary("askback"), addKey));
  assert.ok(othersKey);
  const [owner, other] = [await connect(t), await connect(t, othersKey.trim())];
  const { taskId } = (await ask(owner, "Share the report?")).handle;

  await assert.rejects(other.task(taskId).snapshot(), /no task/);
  await assert.rejects(other.task(taskId).cancel(), /no task/);
  assert.equal((await owner.task(taskId).snapshot()).status, "working");
});

test("a cancelled task can no longer be answered", async (t) => {
  const [session, question] = [await connect(t), "Delete the backups?"];
  const execution = await ask(session, question);
  const mail = await mailAbout(local, question);
  await execution.cancel();

  assert.equal((await session.task(execution.handle.taskId).snapshot()).status, "cancelled");
  const phone = await newPhone(browser);
  await followButton(phone, mail, "Yes");
  assert.equal(await statusShown(phone), "cancelled");
});

for (const [name, client] of Object.entries(officialClients)) {
  test(`${name} does not opt in, and is told to wait`, async () => {
    const asked = await agent(client, local).ask({ question: `Stop ${name}?`, wait_seconds: 1 });
    assert.partialDeepStrictEqual(asked, { status: "pending", next: { tool: "wait_for_answer" } });
  });
}
