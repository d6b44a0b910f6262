// The receiver of examples/autopilot on loopback, with a stand-in for GitHub's API behind it.

import assert from "node:assert/strict";
import { cpSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";
import { answers, receiver } from "../../drop-ins/receiver.ts";
import { eventually } from "../eventually.ts";
import { listen } from "../loopback.ts";
import { inRepository, scratchFolder } from "../paths.ts";
import { openSetup } from "../projects.ts";
import { submit } from "../sign-in.ts";
import type { Trigger } from "./actions.ts";
import type { Maker } from "./maker.ts";
import { REPOSITORY } from "./repository.ts";

const installed = scratchFolder();
cpSync(inRepository("examples/autopilot"), installed, { recursive: true });
symlinkSync(inRepository("tests/outside/node_modules"), join(installed, "node_modules"));
const { default: worker } = await import(join(installed, "receiver.ts"));

interface Post {
  headers: Record<string, string>;
  body: string;
}

/** Adds it to the maker's project as a webhook. It lasts as long as the test. */
export async function addReceiver(t: TestContext, { phone, local, project }: Maker) {
  const github = await receiver(t, answers(204));
  const settings = {
    WEBHOOK_SECRET: "",
    GITHUB_TOKEN: "actions:write",
    GITHUB_REPOSITORY: REPOSITORY,
    GITHUB_API_URL: new URL(github.url).origin,
  };
  const posts: Post[] = [];
  const { port, stop } = await listen(
    createServer(async (request, response) => {
      const post = { headers: request.headers as Post["headers"], body: await text(request) };
      const reply = await worker.fetch(new Request(url, { method: "POST", ...post }), settings);
      posts.push(post);
      response.writeHead(reply.status).end(await reply.text());
    }),
  );
  t.after(stop);
  const url = `http://127.0.0.1:${port}/`;

  await openSetup(phone, local.webUrl, project);
  await phone.locator("[name=alerts_only]").check();
  await submit(phone, "url", url);
  settings.WEBHOOK_SECRET = (await phone.locator("#secret").textContent()) ?? "";

  return {
    url,
    github,
    secret: settings.WEBHOOK_SECRET,
    /** Waits until it has answered a post whose body matches. */
    received: (pattern: RegExp) =>
      eventually(`a post like ${pattern}`, async () => posts.find((it) => pattern.test(it.body))),
    /** What GitHub makes of the latest request. */
    dispatched(): Trigger {
      assert.partialDeepStrictEqual(github.last(), {
        method: "POST",
        path: `/repos/${REPOSITORY}/actions/workflows/autopilot.yml/dispatches`,
        headers: { authorization: "Bearer actions:write" },
      });
      return { event_name: "workflow_dispatch", event: github.json() };
    },
  };
}
