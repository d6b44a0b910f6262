// One stack, walked in order, so that every table call of a gate's question meets its role.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser, newPhone } from "../harness/browser.ts";
import { mailAbout } from "../harness/deployment.ts";
import { followButton, optionButton, press } from "../harness/person.ts";
import { createKey } from "../harness/settings.ts";
import { signIn } from "../harness/sign-in.ts";
import { deploy } from "../harness/stack/deploy.ts";
import { loggedLines } from "../harness/stack/logs.ts";
import { startMinistack } from "../harness/stack/ministack.ts";

const aws = await startMinistack();
const stack = await deploy(aws);
const browser = await launchBrowser(stack.routes);
after(async () => {
  await Promise.all([browser.close(), stack.stop()]);
  await aws.stop();
});

const phone = await newPhone(browser);
await phone.goto(stack.webUrl);
await signIn(phone, stack);
const key = await createKey(phone, stack.webUrl, "Gate");

async function post(path: string, body: object) {
  const reply = await fetch(new URL(`/v1/questions${path}`, stack.mcpUrl), {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  assert.ok(reply.ok, `${reply.status}`);
  return (await reply.json()) as Record<string, unknown>;
}

const ask = (question: string) =>
  post("", { question, call_key: question, scope: "files: write_file", wait_seconds: 0 });

test("an answer that grants a standing approval is collected once", async () => {
  const { id } = await ask("Write the plan?");
  await followButton(phone, await mailAbout(stack, "Write the plan?"), "Yes");
  await phone.locator("[name=standing]").selectOption("60");
  await press(optionButton(phone, "Yes"));

  assert.partialDeepStrictEqual(await ask("Write the plan?"), { id, choice: "Yes" });
  assert.deepEqual(await post(`/${id}/collect`, { token: "first" }), { collected: true });
  assert.deepEqual(await post(`/${id}/collect`, { token: "second" }), { collected: false });
});

test("the approval lets a question through, until it is ended", async () => {
  assert.partialDeepStrictEqual(await ask("Write the notes?"), { answered_via: "standing" });

  await phone.goto(new URL("/settings", stack.webUrl).href);
  assert.match(await phone.locator(".uses").innerText(), /Write the notes\?/);
  await press(phone.locator("form[action$='/end'] button"));
  assert.partialDeepStrictEqual(await ask("Write the minutes?"), { status: "pending" });
});

test("no function logged a fault", async () => {
  const lines = await loggedLines(aws, stack.outputs.LogGroupName);
  assert.deepEqual(
    lines.filter(({ level }) => level !== "INFO"),
    [],
  );
});
