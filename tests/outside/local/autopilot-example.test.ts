// examples/autopilot without its agent: what starts a run, and what does not.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, type TestContext, test } from "node:test";
import { Webhook } from "standardwebhooks";
import { answers } from "../drop-ins/receiver.ts";
import { launchBrowser } from "../harness/browser.ts";
import { readWorkflow, runWorkflow, type Trigger } from "../harness/github/actions.ts";
import { leaving } from "../harness/github/agents.ts";
import { newMaker } from "../harness/github/maker.ts";
import { addReceiver } from "../harness/github/receiver.ts";
import { repositoryWith } from "../harness/github/repository.ts";
import { scratchFolder } from "../harness/paths.ts";
import { lostGuests, wrongDay } from "../harness/reports.ts";

const workflow = readWorkflow("examples/autopilot/autopilot.yml");
const ALL_JOBS = ["start", "draft", "propose"];
const browser = await launchBrowser();
after(() => browser.close());

const ran = join(scratchFolder(), "ran");
const UNRULY = `\`\`\`\n@acme/everyone '; touch ${ran}; ' "$(touch ${ran})" \`touch ${ran}\``;

const dispatch = (group: string) => ({
  event_name: "workflow_dispatch",
  event: { inputs: { group } },
});

/** The stand-in for `gh` takes a user's name for their access. */
const issue = (login: string, body: string | null) => ({
  event_name: "issues",
  event: { issue: { number: 12, user: { login }, body } },
});

async function setUp(t: TestContext) {
  const maker = await newMaker(t, browser);
  const repository = await repositoryWith({ "server.py": "" });
  const run = (trigger: Trigger, agent = leaving({ "server.py": "# Mended\n" })) =>
    runWorkflow(workflow, { ...trigger, repository, settings: maker.settings, agent });
  return { maker, repository, run };
}

test("in both examples, the agent's job holds no right to write", () => {
  for (const { permissions, jobs } of [workflow, readWorkflow("examples/triage/triage.yml")]) {
    assert.deepEqual([permissions, jobs.draft?.permissions], [{}, { contents: "read" }]);
    assert.equal(jobs.draft?.steps[0]?.with?.["persist-credentials"], false);
  }
});

test("the receiver passes on the id of a signed hand-off, and nothing else", async (t) => {
  const maker = await newMaker(t, browser);
  const { url, secret, github, received } = await addReceiver(t, maker);
  const group = await maker.groupOf({ ...wrongDay, observed_problem: UNRULY });
  await received(/feedback\.alert/);
  assert.equal(github.posts.length, 0);

  await maker.handOff(group);
  const { body } = await received(/feedback\.handoff/);
  assert.deepEqual(github.json(), { ref: "main", inputs: { group } });

  async function post(sent: string, { signed = sent, key = secret, at = new Date() } = {}) {
    const headers = {
      "webhook-id": "post_1",
      "webhook-timestamp": String(Math.floor(at.getTime() / 1000)),
      "webhook-signature": new Webhook(key).sign("post_1", at, signed),
    };
    return (await fetch(url, { method: "POST", headers, body: sent })).status;
  }
  assert.equal((await fetch(url, { method: "POST", body })).status, 401);
  assert.equal(await post(body, { key: btoa("another secret") }), 401);
  assert.equal(await post(`${body} `, { signed: body }), 401);
  assert.equal(await post(body, { at: new Date(Date.now() - 3_600_000) }), 401);
  assert.equal(await post(body.padEnd(1_000_001)), 413);
  assert.equal(await post(body.replaceAll(group, `${group}; ls`)), 400);
  assert.equal(github.posts.length, 1);

  github.behaviour = answers(503);
  assert.equal(await post(body), 502);
});

test("a press gets one run, however often it is delivered, and no press gets none", async (t) => {
  const { maker, repository, run } = await setUp(t);
  await addReceiver(t, maker);
  const group = await maker.groupOf(wrongDay);
  await assert.rejects(run(dispatch(group)), /Nobody has handed off/);
  await assert.rejects(run(dispatch(`${group}\n${UNRULY}`)), /not a group's id/);

  await maker.handOff(group);
  const atOnce = await Promise.all([group, group, group].map((it) => run(dispatch(it))));
  assert.deepEqual(atOnce.sort(), [["start"], ["start"], ALL_JOBS]);
  assert.deepEqual(await run(dispatch(` ${group.toUpperCase()}\n`)), ["start"]);

  await maker.handOff(group);
  await assert.rejects(run(dispatch(group), leaving({})), /The agent changed nothing/);
  assert.deepEqual(await run(dispatch(group)), ["start"]);
  assert.deepEqual([repository.pullRequests().length, existsSync(ran)], [1, false]);
});

test("the filled-in issue starts a run, if a maintainer opens it", async (t) => {
  const { maker, repository, run } = await setUp(t);
  const group = await maker.groupOf({ ...wrongDay, observed_problem: UNRULY });
  const other = await maker.groupOf(lostGuests);
  const body = await maker.beginIssue(group);

  assert.deepEqual(await run(issue("write", "The docs have a typo.")), []);
  assert.deepEqual(await run(issue("write", null)), []);
  await assert.rejects(run(issue("read", body)), /may not write to this repository/);
  await assert.rejects(run(issue("write", body.replace(group, other))), /Nobody has handed off/);
  await assert.rejects(
    run(issue("write", `askback group \`$(touch ${ran})\``)),
    /not a group's id/,
  );

  assert.deepEqual(await run(issue("write", body)), ALL_JOBS);
  assert.match((await repository.branches()).join(), RegExp(`^autopilot/${group}-\\d+,main$`));
  assert.match(repository.pullRequests()[0]?.body ?? "", /```\n\nCloses #12\n$/);
  assert.equal(existsSync(ran), false);
});
