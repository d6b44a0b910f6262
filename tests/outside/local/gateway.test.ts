import assert from "node:assert/strict";
import { after, test } from "node:test";
import * as v2 from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioTransport2 } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import * as types from "@modelcontextprotocol/sdk/types.js";
import { identity } from "../harness/agents/clients.ts";
import { launchBrowser, newPhone } from "../harness/browser.ts";
import { mailMentioning } from "../harness/deployment.ts";
import { eventually } from "../harness/eventually.ts";
import { officialServer, wrapped } from "../harness/gateway.ts";
import { serve } from "../harness/local-mode.ts";
import { freePort } from "../harness/loopback.ts";
import { followButton, optionButton, press } from "../harness/person.ts";
import { start } from "../harness/programs.ts";
import { skip } from "../harness/real-agents/computer.ts";
import { signIn } from "../harness/sign-in.ts";
import { visitor } from "../harness/visit.ts";

const browser = await launchBrowser();
const servers = { en: await serve("en"), fr: await serve("fr") };
after(() => Promise.all([browser.close(), servers.en.stop(), servers.fr.stop()]));

const everything = [process.execPath, officialServer("everything")];

/** Uses every feature of the official server, and gives all that the client was told. */
async function tour(transport: Transport): Promise<unknown> {
  const capabilities = { sampling: {}, elicitation: {}, roots: {} };
  const client = new Client(identity, { capabilities });
  const [asked, notified] = [[] as unknown[], new Set<string>()];
  const answer =
    <T>(result: T) =>
    ({ params }: { params?: unknown }) => {
      asked.push(params);
      return result;
    };
  const sampled = { role: "assistant", model: "m", content: { type: "text", text: "Hi" } } as const;
  client.setRequestHandler(types.CreateMessageRequestSchema, answer(sampled));
  client.setRequestHandler(types.ElicitRequestSchema, answer({ action: "decline" } as const));
  client.setRequestHandler(types.ListRootsRequestSchema, () => ({ roots: [{ uri: "file:///a" }] }));
  client.fallbackNotificationHandler = async ({ method }) => void notified.add(method);
  await client.connect(transport);
  try {
    const heard = (method: string) =>
      eventually(method, async () => notified.has(method) || undefined);
    const call = (name: string, args = {}, options = {}) =>
      client.callTool({ name, arguments: args }, undefined, options).catch(String);
    // It logs the roots once it has asked for them, and has added its last tools by then.
    await heard("notifications/message");

    const [slow, progress] = ["trigger-long-running-operation", [] as unknown[]];
    const abort = new AbortController();
    const { resources } = await client.listResources();
    const uri = resources[0]?.uri ?? "";
    const seen = {
      greeting: [
        client.getServerVersion(),
        client.getServerCapabilities(),
        client.getInstructions(),
      ],
      lists: [
        await client.listTools(),
        await client.listPrompts(),
        await client.listResourceTemplates(),
      ],
      resources: [
        resources,
        await client.readResource({ uri }),
        await client.subscribeResource({ uri }),
      ],
      prompt: await client.getPrompt({ name: "args-prompt", arguments: { city: "Nîmes" } }),
      completion: await client.complete({
        ref: { type: "ref/prompt", name: "completable-prompt" },
        argument: { name: "department", value: "E" },
      }),
      calls: [
        await call("echo", { message: `\r\n\u2028👩‍👩‍👧${"x".repeat(1_000_000)}` }),
        await call("get-sum", { a: 1e21, b: "wrong" }),
        await call("get-tiny-image"),
        await call("get-structured-content", { location: "Chicago" }),
        await call("get-roots-list"),
        await call("no-such-tool"),
        await call("trigger-sampling-request", { prompt: "Hello" }),
        await call("trigger-elicitation-request"),
        await call(
          slow,
          { duration: 1, steps: 3 },
          { onprogress: (it: unknown) => progress.push(it) },
        ),
        await call(
          slow,
          { duration: 2, steps: 4 },
          { signal: abort.signal, onprogress: () => abort.abort() },
        ),
      ],
      // The last one races the result.
      progress: progress.slice(0, 2),
      asked,
      ping: await client.ping(),
    };
    assert.deepEqual([seen.asked.length, seen.progress.length], [2, 2]);

    await call("toggle-subscriber-updates");
    await heard("notifications/resources/updated");
    await call("gzip-file-as-resource", { name: "a.gz", data: "data:text/plain,a" });
    await heard("notifications/resources/list_changed");
    return seen;
  } finally {
    await client.close();
  }
}

test("with everything allowed, the official server is the same through the gateway", async (t) => {
  const [command = "", ...args] = everything;
  const direct = await tour(new StdioClientTransport({ command, args, stderr: "ignore" }));
  const through = (server: string[]) =>
    tour(new StdioClientTransport(wrapped(servers.en, ["--allow", "*", ...server])));

  await t.test("as a command", async () => {
    assert.deepEqual(await through(["--", ...everything]), direct);
  });

  // That server listens on every interface.
  await t.test("at a URL", { skip }, async (t) => {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}/mcp`;
    const server = start(command, [...args, "streamableHttp"], { PORT: String(port) });
    t.after(server.stop);
    await server.ready(() => fetch(url).catch(() => undefined));
    assert.deepEqual(await through(["--url", url]), direct);
  });
});

test("a client of the stateless revision is gated too, here in front of askback itself", async (t) => {
  const { mcpUrl, key } = servers.fr;
  const remote = ["--url", mcpUrl, "--header", `Authorization: Bearer ${key}`];
  const client = new v2.Client(identity, { versionNegotiation: { mode: "auto" } });
  await client.connect(new StdioTransport2(wrapped(servers.en, remote)));
  t.after(() => client.close());
  assert.equal(client.getNegotiatedProtocolVersion(), "2026-07-28");

  const phone = await newPhone(browser);
  for (const [limit, choice] of [
    [77, "Yes"],
    [78, "No"],
  ] as const) {
    const result = client.callTool({ name: "list_questions", arguments: { limit } });
    const mail = await mailMentioning(servers.en, `limit: ${limit}`);
    assert.match(mail.text, /Use list_questions on .*List questions already asked/s);
    await followButton(phone, mail, choice);
    await press(optionButton(phone, choice));
    const { isError = false, structuredContent } = await result;
    const expected = choice === "Yes" ? [false, { questions: [] }] : [true, undefined];
    assert.deepEqual([isError, structuredContent], expected);
  }
});

for (const [language, yes] of [
  ["en", "Yes"],
  ["fr", "Oui"],
] as const) {
  visitor(browser, language)(`a standing approval, in ${language}`, async (phone, look) => {
    const local = servers[language];
    const client = new Client(identity);
    await client.connect(new StdioClientTransport(wrapped(local, ["--", ...everything])));
    const echo = (message: string) => client.callTool({ name: "echo", arguments: { message } });
    try {
      const first = echo("Dear all,\nThe release is out.");
      await followButton(phone, await mailMentioning(local, "The release is out"), yes);
      await phone.locator("[name=standing]").selectOption("1440");
      await look("gateway", "#scope");
      await press(optionButton(phone, yes));
      await look("standing approval, granted", "#standing");
      for (const result of await Promise.all([first, ...["a", "a", "b", "c"].map(echo)])) {
        assert.match(JSON.stringify(result.content), /Echo: /);
      }

      await phone.goto(local.webUrl);
      await signIn(phone, local);
      await look("standing approval, inbox", "#standing");
      await press(phone.locator("#standing a"));
      await look("standing approval, settings", ".uses");
      await press(phone.locator("#standing a[href^='/settings/standing/']"));
      await look("standing approval, all uses", ".uses li:nth-child(4)");
      await press(phone.locator(".uses a").first());
      await look("standing approval, one use", "#standing");
      await phone.goBack();
      await press(phone.locator("form[action$='/end'] button"));

      const askedAgain = echo("After the end").catch(String);
      await mailMentioning(local, "After the end");
      await client.close();
      await askedAgain;
    } finally {
      await client.close();
    }
  });
}
