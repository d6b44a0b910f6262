// One stack, walked in order, so that every table call of notices and reminders meets its role.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { DynamoDB } from "@aws-sdk/client-dynamodb";
import { agent, caller } from "../harness/agents/agent.ts";
import { typescriptClient } from "../harness/agents/clients.ts";
import { launchBrowser, newPhone } from "../harness/browser.ts";
import { mailAbout, OWNER } from "../harness/deployment.ts";
import { eventually } from "../harness/eventually.ts";
import { answerByMail } from "../harness/journey.ts";
import { press } from "../harness/person.ts";
import { createKey, openChannels, post, shown } from "../harness/settings.ts";
import { signIn, submit } from "../harness/sign-in.ts";
import { deploy } from "../harness/stack/deploy.ts";
import { loggedLines } from "../harness/stack/logs.ts";
import { startMinistack } from "../harness/stack/ministack.ts";
import { createTeam, createTeamKey, FIRST, mailTo } from "../harness/teams.ts";

const HOUR = 3_600_000;

const aws = await startMinistack();
const stack = await deploy(aws, ["AllowedEmails=@example.com"]);
const browser = await launchBrowser(stack.routes);
after(async () => {
  await Promise.all([browser.close(), stack.stop()]);
  await aws.stop();
});

const { LogGroupName, TableName } = stack.outputs;
const table = new DynamoDB(aws.clientConfig);
const phone = await newPhone(browser);
await phone.goto(stack.webUrl);
await signIn(phone, stack);
const own = { ...stack, key: await createKey(phone, stack.webUrl, "Backup") };

test("a notice is mailed, listed and downloaded", async () => {
  const message = "The backup is done.";
  await caller(typescriptClient, own)("notify_human", { message, context: "4 files" });
  await mailAbout(stack, message);
  await phone.goto(stack.webUrl);
  await press(phone.locator(".told"));
  assert.match(await shown(phone), /4 files/);

  const download = phone.waitForEvent("download");
  await phone.goto(new URL("/settings", stack.webUrl).href);
  await phone.locator("a[href='/settings/export']").click();
  const file = (await (await (await download).createReadStream()).toArray()).join("");
  assert.equal(JSON.parse(file).notices[0].message, message);
});

test("a team's notice reaches its members, and is erased with the team", async () => {
  const team = await createTeam(phone, stack.webUrl, "Platform", [FIRST]);
  const key = await createTeamKey(phone, team, "default");
  await caller(typescriptClient, { ...stack, key })("notify_human", { message: "Deployed." });
  for (const member of [OWNER, FIRST]) await mailTo(stack, member, "Deployed.");

  await phone.goto(`${team}/record`);
  await phone.locator("summary").click();
  await submit(phone, "name", "Platform");
  await eventually("the erasure", async () => {
    return !JSON.stringify(await table.scan({ TableName })).includes("Deployed.") || undefined;
  });
});

test("the sweeper has a reminder sent, whose link answers", async () => {
  await openChannels(phone, stack.webUrl);
  await phone.locator("[name=reminders]").check();
  await post(phone, "/settings/channels");
  const { ask, wait } = agent(typescriptClient, own);
  const { id } = await ask({ question: "Renew?", expires_in_minutes: 30, wait_seconds: 0 });

  // As if it had been asked and mailed two hours ago.
  const Key = { pk: { S: `QUESTION#${id}` }, sk: { S: "QUESTION" } };
  await eventually("the record of its mail", async () => {
    return (await table.getItem({ TableName, Key })).Item?.deliveries?.L?.[0]?.M?.end;
  });
  await table.updateItem({
    TableName,
    Key,
    UpdateExpression: "SET created_at = :then, deliveries[0].#end.#at = :then, due_at = :now",
    ExpressionAttributeNames: { "#end": "end", "#at": "at" },
    ExpressionAttributeValues: {
      ":then": { S: new Date(Date.now() - 2 * HOUR).toISOString() },
      ":now": { N: String(Date.now()) },
    },
  });
  const reminder = await eventually("the reminder", async () =>
    (await stack.mailbox()).find((mail) => mail.subject.startsWith("Reminder")),
  );
  await answerByMail(await newPhone(browser), reminder, "Yes");
  assert.partialDeepStrictEqual(await wait(id), { choice: "Yes" });
});

test("no function logged a fault", async () => {
  const lines = await loggedLines(aws, LogGroupName);
  assert.deepEqual(
    lines.filter(({ level }) => level !== "INFO"),
    [],
  );
});
