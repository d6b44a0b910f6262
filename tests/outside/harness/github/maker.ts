// A maker with a project in askback, signed in on a phone, and the settings of their repository.

import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import type { Browser } from "playwright-core";
import { typescriptClient } from "../agents/clients.ts";
import { newPhone } from "../browser.ts";
import { postFeedback, triager } from "../feedback.ts";
import { serve } from "../local-mode.ts";
import { createFeedbackKey, createProject, createTriageKey } from "../projects.ts";
import type { wrongDay } from "../reports.ts";
import { post } from "../settings.ts";
import { signIn } from "../sign-in.ts";
import { REPOSITORY } from "./repository.ts";

export type Maker = Awaited<ReturnType<typeof newMaker>>;

export async function newMaker(t: TestContext, browser: Browser) {
  const [local, phone] = await Promise.all([serve(), newPhone(browser)]);
  t.after(local.stop);
  await phone.goto(new URL("/feedback", local.webUrl).href);
  await signIn(phone, local);
  const project = await createProject(phone, local.webUrl, "Calendar server");
  const feedbackKey = await createFeedbackKey(phone, local.webUrl, project);
  const settings = {
    ASKBACK_URL: new URL(local.mcpUrl).origin,
    ASKBACK_KEY: await createTriageKey(phone, local.webUrl, project),
    ANTHROPIC_API_KEY: "the-key-of-the-scripted-model",
  };
  const triage = triager(typescriptClient, local, settings.ASKBACK_KEY);
  const open = (group: string) =>
    phone.goto(new URL(`/feedback/groups/${group}`, local.webUrl).href);

  return {
    local,
    phone,
    project,
    feedbackKey,
    settings,
    triage,
    open,

    /** Gives the id of the group that this report begins. */
    async groupOf(report: typeof wrongDay) {
      await postFeedback(local, feedbackKey, report);
      return (await triage.counted(report.related_action, 1)).id;
    },

    async handOff(group: string) {
      await open(group);
      await post(phone, `/feedback/groups/${group}/handoff`);
    },

    /** Gives the body that GitHub's form would be filled in with. No name resolves in this browser. */
    async beginIssue(group: string) {
      await open(group);
      await phone.locator("#repository").fill(REPOSITORY);
      const [form] = await Promise.all([
        phone.waitForRequest(`https://github.com/${REPOSITORY}/issues/new?*`),
        phone.waitForEvent("load"),
        phone.locator("form[action$='/github'] button").click({ noWaitAfter: true }),
      ]);
      return new URL(form.url()).searchParams.get("body") ?? assert.fail(form.url());
    },
  };
}
