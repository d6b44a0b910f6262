// One stack, walked in order, so that every write of feedback and webhooks meets its role.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { DynamoDB } from "@aws-sdk/client-dynamodb";
import type { Page } from "playwright-core";
import { agent } from "../harness/agents/agent.ts";
import { officialClients, typescriptClient } from "../harness/agents/clients.ts";
import { oauthApp } from "../harness/agents/oauth-app.ts";
import { typescriptClientWith } from "../harness/agents/oauth-clients.ts";
import { launchBrowser, newPhone } from "../harness/browser.ts";
import { OWNER } from "../harness/deployment.ts";
import { eventually } from "../harness/eventually.ts";
import { at, postFeedback, sendFeedback, triager } from "../harness/feedback.ts";
import { listen } from "../harness/loopback.ts";
import { send, statusWith } from "../harness/oauth.ts";
import { press } from "../harness/person.ts";
import {
  createFeedbackKey,
  createProject,
  createTriageKey,
  deliveryShown,
  openSetup,
  publishNote,
  testWebhook,
  unfold,
} from "../harness/projects.ts";
import { lostGuests, wrongDay, wrongDayAgain } from "../harness/reports.ts";
import { createKey, post, shown } from "../harness/settings.ts";
import { signIn, submit } from "../harness/sign-in.ts";
import { deploy } from "../harness/stack/deploy.ts";
import { loggedLines } from "../harness/stack/logs.ts";
import { startMinistack } from "../harness/stack/ministack.ts";
import { actingAs } from "../harness/stack/roles.ts";

const MEMBER = "member@example.com";
const REFUSAL = "the address is not a public https one";

let connections = 0;
const receiver = await listen(createServer().on("connection", () => connections++));
const hookUrl = `https://127.0.0.1:${receiver.port}/secret-path`;

const aws = await startMinistack();
const stack = await deploy(aws, [
  `AllowedEmails=${MEMBER}`,
  "DailyFeedback=40",
  "RetentionDays=30",
  `FeedbackWebhookUrl=${hookUrl}`,
]);
const browser = await launchBrowser(stack.routes);
after(async () => {
  await Promise.all([browser.close(), stack.stop(), receiver.stop()]);
  await aws.stop();
});

const { named, webUrl } = stack;
const { LogGroupName, TableName } = stack.outputs;
const table = new DynamoDB(aws.clientConfig);
const items = async () => (await table.scan({ TableName })).Items ?? [];
const ofKind = async (kind: string) => (await items()).filter((item) => item.kind?.S === kind);
const open = (phone: Page, path: string) => phone.goto(webUrl + path);

async function signedIn(email: string): Promise<Page> {
  const phone = await newPhone(browser);
  await open(phone, "/feedback");
  await signIn(phone, stack, email);
  return phone;
}

/** The page refuses loopback, and a test may name nothing else. So this writes as the page would. */
async function addWebhook(email: string, project?: string): Promise<string> {
  const account = (await ofKind("person")).find((it) => it.email?.S === email)?.account;
  assert.ok(account);
  const id = `hook_${randomUUID().replaceAll("-", "")}`;
  const put = (partition: string, kind: string, fields: object) => ({
    Put: {
      TableName,
      Item: {
        pk: { S: `${partition}#${account.S}` },
        sk: { S: `${kind.toUpperCase()}#${id}` },
        kind: { S: kind },
        format: { N: "1" },
        account,
        ...fields,
      },
    },
  });
  const webhook = put("WEBHOOKS", "webhook", {
    id: { S: id },
    url: { S: hookUrl },
    alerts_only: { BOOL: false },
    filter: { M: {} },
    ...(project && { project: { S: project } }),
  });
  const watcher = put("PROJECTS", "watcher", { webhook: { S: id } });
  await new DynamoDB(await actingAs(aws, "answer")).transactWriteItems({
    TransactItems: project ? [webhook] : [webhook, watcher],
  });
  return id;
}

/** A project with a key, a webhook, a note, and more reports than their group keeps for good. */
async function fullProject(phone: Page, name: string, email = OWNER) {
  const project = await createProject(phone, webUrl, name);
  await addWebhook(email, project);
  const key = await createFeedbackKey(phone, webUrl, project);
  const triage = triager(typescriptClient, stack, await createTriageKey(phone, webUrl, project));

  for (let n = 0; n < 7; n++) await postFeedback(named, key, wrongDay);
  const { id: group } = await triage.counted(wrongDay.related_action, 7);
  await publishNote(phone, webUrl, group, `Give ${name} ISO dates.`);
  return { project, key, group, triage };
}

const refused = (type: string) =>
  new RegExp(`^${type}\\b.*Failed for good at attempt 1 \\(${REFUSAL}\\)`, "s");

const owner = await signedIn(OWNER);
const erased: string[] = [];
let calendar: Awaited<ReturnType<typeof fullProject>>;

// These two come first, so that the sweeper's minutes pass during the other tests.
test("a member deletes an account that has a project and webhooks", async () => {
  const phone = await signedIn(MEMBER);
  const webhook = await addWebhook(MEMBER);
  const { project, key, group } = await fullProject(phone, "Member's server", MEMBER);

  await open(phone, "/settings/delete");
  await submit(phone, "email", MEMBER);
  const shipped = at(stack, `/mcp/feedback/${key}`);
  assert.equal((await sendFeedback(typescriptClient, shipped, wrongDay)).recorded, false);
  erased.push(project, group, webhook, "Member's server");
});

test("the owner deletes a project, whose key stops at once", async () => {
  const { project, key, group } = await fullProject(owner, "Retired server");
  await openSetup(owner, webUrl, project);
  await unfold(owner, "#confirm");
  await owner.locator("#confirm").fill("Retired server");
  await post(owner, `/feedback/projects/${project}/delete`);

  const receipt = await sendFeedback(typescriptClient, at(stack, `/mcp/feedback/${key}`), wrongDay);
  assert.match(receipt.message, /^Not recorded: the feedback key is unknown/);
  erased.push(project, group, "Retired server");
});

test("reports sent over MCP are stored and grouped, and their posts are attempted", async () => {
  for (const client of Object.values(officialClients)) {
    const report = { ...lostGuests, situation: "Signing in with password=swordfish" };
    assert.equal((await sendFeedback(client, stack, report)).recorded, true);
  }
  await eventually("one group of three", async () => {
    await open(owner, "/feedback");
    return (await shown(owner)).match(/invite_guests.*3 reports/s) ?? undefined;
  });
  await press(owner.locator(".group a"));
  assert.equal(await owner.locator(".report", { hasText: "password=[masked]" }).count(), 3);

  await open(owner, "/feedback");
  await press(owner.getByRole("link", { name: "Set up" }));
  assert.match(await shown(owner), /Reports left today: 37 of 40/);
  await press(owner.locator(".webhook a"));
  await eventually("three failed posts", async () => {
    await owner.reload();
    const posts = await owner.locator(".post").allInnerTexts();
    return posts.filter((it) => refused("feedback.reported").test(it)).length === 3 || undefined;
  });
  assert.doesNotMatch(await owner.content(), /secret-path/);
});

test("the test button takes the same path, and nothing dials the private address", async () => {
  await testWebhook(owner);
  await deliveryShown(owner, refused("webhook.test"));
  assert.equal(connections, 0);
});

test("a key from the page sends a report, and gets the note back", async () => {
  calendar = await fullProject(owner, "Calendar server");
  const shipped = at(stack, `/mcp/feedback/${calendar.key}`);
  // A receipt does not wait long for its note.
  const note = await eventually(
    "the note",
    async () => (await sendFeedback(typescriptClient, shipped, wrongDay)).note,
  );
  assert.equal(note, "Give Calendar server ISO dates.");
});

test("the announcer keeps older reports for RetentionDays", async () => {
  const days = (await ofKind("report"))
    .filter((item) => item.group?.S === calendar.group && item.ttl && item.state?.S === "filed")
    .map((item) => (Number(item.ttl?.N) - Date.parse(item.created_at?.S ?? "") / 1000) / 86_400);
  assert.deepEqual(new Set(days.map(Math.round)), new Set([30]));
});

test("a triage key merges and closes a group, and a new report reopens it", async () => {
  const { key, group, triage } = calendar;
  await postFeedback(named, key, wrongDayAgain);
  const twin = await triage.counted(wrongDayAgain.related_action, 1);
  assert.partialDeepStrictEqual((await triage.get(twin.id)).reports, [wrongDayAgain]);

  await triage.update(twin.id, { duplicate_of: group });
  await triage.update(group, { status: "fixed" });
  assert.deepEqual(await triage.list({ status: "open" }), []);

  await postFeedback(named, key, wrongDayAgain);
  const reopened = await eventually("the group to reopen", async () =>
    (await triage.list({ status: "open" })).at(0),
  );
  assert.partialDeepStrictEqual(reopened, { id: group, duplicates: [twin.id] });
});

test("a second problem gets a group, which is split, handed off and fixed in a version", async () => {
  const project = await createProject(owner, webUrl, "Exports");
  const key = await createFeedbackKey(owner, webUrl, project);
  const triage = triager(typescriptClient, stack, await createTriageKey(owner, webUrl, project));
  await addWebhook(OWNER, project);
  const slow = {
    ...wrongDay,
    observed_problem: "It timed out.",
    expected_solution: "Be faster.",
    server_version: "1.0",
  };
  await postFeedback(named, key, wrongDay);
  for (const _ of [1, 2, 3]) await postFeedback(named, key, slow);
  const { id } = await triage.counted(slow.related_action, 3);

  await triage.split(id, (await triage.get(id)).reports[0]?.id);
  await open(owner, `/feedback/groups/${id}`);
  await owner.locator("[name=report]").first().check();
  await post(owner, `/feedback/groups/${id}/split`);
  await open(owner, `/feedback/groups/${id}`);
  await post(owner, `/feedback/groups/${id}/handoff`);
  await open(owner, `/feedback/projects/${project}?search=timed`);
  assert.equal(await owner.locator(".group").count(), 3);

  for (const group of await triage.list()) await triage.update(group.id, { fixed_in: "1.1" });
  const told = await eventually(
    "the fix",
    async () => (await postFeedback(named, key, slow)).fixed_in,
  );
  assert.equal(told, "1.1");
  await openSetup(owner, webUrl, project);
  await press(owner.locator(".webhook a"));
  await deliveryShown(owner, refused("feedback.handoff"));
});

test("a client goes from the bare triage URL to the ticked project, and no further", async () => {
  const app = await oauthApp("Coding agent", async (url) => {
    await owner.goto(url);
    for (const box of await owner.locator("fieldset input").all()) {
      await box.setChecked((await box.getAttribute("name")) === calendar.project);
    }
    return new URL((await press(owner.locator("[value=allow]"))).url());
  });
  const { list, update } = triager(typescriptClientWith(app), named);

  assert.deepEqual(new Set((await list()).map((it) => it.project)), new Set([calendar.project]));
  assert.equal((await update(calendar.group, { priority: "high" })).priority, "high");
  assert.equal(await statusWith(named, app.saved.tokens?.access_token ?? ""), 401);
});

test("a connection without the grant cannot triage", async () => {
  const headers = { authorization: `Bearer ${await createKey(owner, webUrl, "Script")}` };
  const reply = await send(named, "/mcp/triage", { method: "POST", headers, body: "{}" });
  assert.equal(reply.status, 403);
});

test("reports are downloaded, a note is withdrawn, and a key is revoked", async () => {
  const { project, group, key } = calendar;
  await openSetup(owner, webUrl, project);
  const [download] = await Promise.all([
    owner.waitForEvent("download"),
    owner.locator("a[href^='/settings/export']").click(),
  ]);
  assert.ok(readFileSync(await download.path(), "utf8").includes(wrongDay.observed_problem));

  await publishNote(owner, webUrl, group, "");
  assert.doesNotMatch(await shown(owner), /ISO dates/);

  await openSetup(owner, webUrl, project);
  await unfold(owner, "[action$='/keys/revoke']");
  await post(owner, `/feedback/projects/${project}/keys/revoke`);
  const receipt = await sendFeedback(typescriptClient, at(stack, `/mcp/feedback/${key}`), wrongDay);
  assert.equal(receipt.recorded, false);
});

test("the page refuses a private address", async () => {
  await open(owner, "/webhooks");
  await submit(owner, "url", hookUrl);
  assert.match(await shown(owner), /Nothing was saved\. Give a public address/);
});

test("an account's webhook is sent a question and its closing, and is then removed", async () => {
  const webhook = await addWebhook(OWNER);
  await open(owner, `/webhooks/${webhook}`);
  const { ask, cancel } = agent(typescriptClient, stack);
  const { id } = await ask({ question: "Restart the queue?", wait_seconds: 0 });
  await deliveryShown(owner, refused("question.asked"));
  await cancel(id, "It came back by itself");
  await deliveryShown(owner, refused("question.closed"));

  await unfold(owner, "[action$='/remove']");
  await post(owner, `/webhooks/${webhook}/remove`);
  assert.equal(await owner.locator(".webhook").count(), 0);
});

test("the announcer deletes a report whose project went while it was on its way", async () => {
  const report = (await ofKind("report")).find((it) => it.group?.S === calendar.group);
  assert.ok(report?.pk && report.sk);
  const [Key, id] = [{ pk: report.pk, sk: report.sk }, `proj_${randomUUID().replaceAll("-", "")}`];
  const Item = { ...report, project: { S: id }, state: { S: "ready" } };
  await table.putItem({ TableName, Item });
  await eventually("the report to go", async () => {
    return !(await table.getItem({ TableName, Key })).Item || undefined;
  });
});

async function makeGroupDue(id: string) {
  const Key = { pk: { S: `GROUP#${id}` }, sk: { S: "GROUP" } };
  await table.updateItem({
    TableName,
    Key,
    UpdateExpression: "SET due_at = :past",
    ConditionExpression: "attribute_exists(due_pk)",
    ExpressionAttributeValues: { ":past": { N: "1" } },
  });
  return async () => (await table.getItem({ TableName, Key })).Item;
}

test("the sweeper offers a post again, retires a closed group and keeps a duplicate", async () => {
  const { project, triage } = calendar;
  await postFeedback(named, await createFeedbackKey(owner, webUrl, project), lostGuests);
  const { id } = await triage.counted(lostGuests.related_action, 1);
  await triage.update(id, { status: "fixed" });
  const closed = await makeGroupDue(id);
  const duplicate = await makeGroupDue((await triage.counted(wrongDayAgain.related_action, 2)).id);
  // As a first attempt that timed out would have left it.
  const failed = (await ofKind("post")).find((it) => it.subject?.M?.type?.S === "test");
  assert.ok(failed?.pk && failed.sk);
  const waiting = { state: { S: "waiting" }, until: failed.created_at ?? { S: "" } };
  const due = { due_pk: { S: "DUE#CHORE#0" }, due_at: { N: "1" } };
  await table.putItem({ TableName, Item: { ...failed, ...waiting, ...due } });
  // The sweeper tries to offer this again too. It is filed, so only a denial would show, in the logs.
  const filed = (await ofKind("report")).find((it) => it.group?.S === calendar.group);
  await table.putItem({ TableName, Item: { ...filed, ...due } });

  const Key = { pk: failed.pk, sk: failed.sk };
  await eventually("a second attempt", async () => {
    return (await table.getItem({ TableName, Key })).Item?.attempts?.N === "2" || undefined;
  });
  await eventually("the closed group to go", async () => !(await closed()) || undefined);
  await eventually("the duplicate to be put off", async () => {
    return Number((await duplicate())?.due_at?.N) > 1 || undefined;
  });
});

test("the sweeper erases the deleted project and account, and no other", async () => {
  const left = await eventually("the erasures to end", async () => {
    const all = await items();
    return all.some((item) => item.pk?.S?.startsWith("ERASURE#")) ? undefined : all;
  });

  // These hold ids and no text. Posts and counters expire, and a grant goes with its connection.
  const lasting = left.filter((item) => !["post", "usage", "triage"].includes(item.kind?.S ?? ""));
  assert.equal(erased.length, 7);
  assert.deepEqual(
    lasting.filter((item) => erased.some((trace) => JSON.stringify(item).includes(trace))),
    [],
  );
  assert.ok((await calendar.triage.get(calendar.group)).reports.length > 0);
});

// A role that lacks a permission for tidying up would pass every test above, and only log it.
test("the logs have no fault but the refused posts, and no secret", async () => {
  const lines = await loggedLines(aws, LogGroupName);
  const isRefusal = (line: (typeof lines)[number]) =>
    line.event === "webhook_failed" && line.reason === REFUSAL;
  assert.ok(lines.some(isRefusal));
  // A late receipt tells only that this machine was busy.
  assert.deepEqual(
    lines.filter((it) => it.level !== "INFO" && !isRefusal(it) && it.event !== "feedback_late"),
    [],
  );
  assert.doesNotMatch(JSON.stringify([lines, await ofKind("report")]), /swordfish|secret-path/);
  assert.equal(connections, 0);
});
