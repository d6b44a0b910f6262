// The same tests of Slack, for local mode and for the stack.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { agent } from "./agents/agent.ts";
import { typescriptClient } from "./agents/clients.ts";
import { type Deployment, OWNER } from "./deployment.ts";
import { eventually } from "./eventually.ts";
import { invoice, payment, unwieldy } from "./questions.ts";
import { signIn } from "./sign-in.ts";
import { buttonsIn, type Slack } from "./slack.ts";
import { addPolicy, createTeam, createTeamKey, FIRST, SECOND } from "./teams.ts";

export const SCOPES = ["chat:write", "users:read", "users:read.email"];

/** `doctor` runs that command with a key, and gives what it printed. */
export function slackJourney(
  deployment: Deployment,
  slack: Slack,
  phone: Page,
  doctor: (key: string) => Promise<string>,
) {
  const own = agent(typescriptClient, deployment);
  let key = "";

  test("a press in the channel and one in a direct message settle two approvals", async () => {
    await phone.goto(deployment.webUrl);
    await signIn(phone, deployment);
    const team = await createTeam(phone, deployment.webUrl, "Platform", [FIRST, SECOND]);
    await addPolicy(phone, team, { name: "gone", slack_channel: "C0000000000" });
    await addPolicy(phone, team, { name: "two", approvals: "2", slack_channel: slack.channel });
    key = await createTeamKey(phone, team, "two");
    const { ask, wait } = agent(typescriptClient, { ...deployment, key });

    const { id } = await ask({ ...invoice, wait_seconds: 0 });
    await slack.press(FIRST, await slack.messageSaying(slack.channel, invoice.question), "Pay");
    await slack.press(SECOND, await slack.messageSaying(SECOND, invoice.question, "1 of 2"), "Pay");
    assert.partialDeepStrictEqual(await wait(id), {
      status: "answered",
      answered_via: "slack",
      answers: [
        { by: FIRST, via: "slack" },
        { by: SECOND, via: "slack" },
      ],
    });
    for (const place of [slack.channel, OWNER, FIRST, SECOND]) {
      assert.deepEqual(buttonsIn(await slack.messageSaying(place, "The team’s answer: Pay")), []);
    }
  });

  test("the dialog takes a comment", async () => {
    const { id } = await own.ask({ question: "Send the newsletter?", wait_seconds: 0 });
    await slack.press(
      OWNER,
      await slack.messageSaying(OWNER, "newsletter"),
      "Comment, or another answer",
    );
    const view = JSON.parse(
      await eventually("the dialog", async () => slack.sent("views.open")[0]?.view),
    );
    await slack.submit(OWNER, view, "0", "To the beta list");
    assert.partialDeepStrictEqual(await own.wait(id), {
      choice: "Yes",
      comment: "To the beta list",
    });
  });

  test("the dialog corrects a field", async () => {
    const { id } = await own.ask({ ...payment, wait_seconds: 0 });
    const message = await slack.messageSaying(OWNER, payment.question);
    await slack.press(OWNER, message, "Check the values and answer");
    const view = JSON.parse(
      await eventually("the dialog", async () => slack.sent("views.open")[1]?.view),
    );
    await slack.submit(OWNER, view, "0", "", { "field.0": { entry: { value: "40" } } });
    assert.partialDeepStrictEqual(await own.wait(id), { choice: "Pay", values: { amount: 40 } });
  });

  test("a press is acknowledged before a slow Slack has said who pressed, and still counts", async () => {
    const { id } = await own.ask({ question: "Rotate the keys?", wait_seconds: 0 });
    const message = await slack.messageSaying(OWNER, "Rotate the keys?");
    const before = slack.sent("users.info").length;
    slack.replyAfter(4_000);
    await slack.press(OWNER, message, "No");
    assert.equal(slack.sent("users.info").length, before);
    slack.replyAfter(0);
    assert.partialDeepStrictEqual(await own.wait(id), { choice: "No", answered_via: "slack" });
  });

  test("Slack's SDK passes every block", async () => {
    await own.ask({ ...unwieldy, wait_seconds: 0 });
    await own.ask({
      question: "Read all this?",
      context: "A long line. ".repeat(650),
      wait_seconds: 0,
    });
    await slack.messageSaying(OWNER, "Read all this?");
    await slack.messageSaying(OWNER, "Drop user_data");
    assert.ok((await slack.validateEveryBlock()) > 50);
  });

  test("`doctor` checks the token, the scopes and each policy's channel", async () => {
    const printed = await doctor(key);
    assert.match(printed, /^ok +slack /m);
    assert.match(printed, /^ok +scopes /m);
    assert.match(printed, /^ok +channel +the policy "two"/m);
    assert.match(printed, /^FAIL +channel +the policy "gone".*channel_not_found/m);
  });
}
