// The latest release's command writes a data folder, and today's serves it.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { agent } from "../harness/agents/agent.ts";
import { typescriptClient } from "../harness/agents/clients.ts";
import { unpack } from "../harness/archive.ts";
import { launchBrowser, newPhone } from "../harness/browser.ts";
import { mailAbout, mailMentioning } from "../harness/deployment.ts";
import { eventually } from "../harness/eventually.ts";
import { sendFeedback } from "../harness/feedback.ts";
import { answerByMail } from "../harness/journey.ts";
import { serve } from "../harness/local-mode.ts";
import { binary, previousArchive, scratchFolder } from "../harness/paths.ts";
import { attempt } from "../harness/programs.ts";
import { wrongDay } from "../harness/reports.ts";
import { signIn } from "../harness/sign-in.ts";

const data = `--data=${join(scratchFolder(), "data")}`;
const released = await serve("en", {}, [data], join(await unpack(previousArchive()), "askback"));
const browser = await launchBrowser();
const { ask, wait } = agent(typescriptClient, released);

const question = "Pay the invoice from before the upgrade?";
const { id } = await ask({ question, options: ["Pay", "Wait"], wait_seconds: 0 });
const mail = await mailAbout(released, question);
await sendFeedback(typescriptClient, released, wrongDay);
const laptop = await newPhone(browser);
await laptop.goto(released.webUrl);
await signIn(laptop, released);
const gated = attempt(binary("askback"), ["run", "--", "echo", "It ran"], {
  ASKBACK_URL: released.mcpUrl,
  ASKBACK_KEY: released.key,
});
await answerByMail(await newPhone(browser), await mailMentioning(released, "It ran"), "Yes");
const ran = await gated;
await released.stop();

const upgraded = await serve("en", {}, [
  data,
  `--port=${new URL(released.mcpUrl).port}`,
  `--web-port=${new URL(released.webUrl).port}`,
]);
after(() => Promise.all([browser.close(), upgraded.stop()]));

test("the link that was already sent answers, and the old key reads the answer", async () => {
  await answerByMail(await newPhone(browser), mail, "Pay");
  assert.partialDeepStrictEqual(await wait(id), { status: "answered", choice: "Pay" });
});

test("today's gate works with the released server", () => {
  assert.match(ran.stdout, /It ran/);
});

test("the browser is still signed in, and sees the report", async () => {
  const groups = await eventually("the report's group", async () => {
    await laptop.goto(new URL("/feedback", upgraded.webUrl).href);
    return (await laptop.locator(".group").count()) || undefined;
  });
  assert.equal(groups, 1);
});
