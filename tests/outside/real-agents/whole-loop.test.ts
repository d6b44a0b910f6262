// From agents' reports to a shipped fix, and to its regression: askback, the installed package,
// and examples/autopilot with Claude Code.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { launchBrowser } from "../harness/browser.ts";
import { eventually } from "../harness/eventually.ts";
import { readWorkflow, runWorkflow } from "../harness/github/actions.ts";
import { claudeCodeAs } from "../harness/github/agents.ts";
import { newMaker } from "../harness/github/maker.ts";
import { addReceiver } from "../harness/github/receiver.ts";
import { repositoryWith } from "../harness/github/repository.ts";
import { installTypeScript } from "../harness/packages.ts";
import { unfold } from "../harness/projects.ts";
import { skip } from "../harness/real-agents/computer.ts";
import { wrongDay } from "../harness/reports.ts";
import { post, shown } from "../harness/settings.ts";

const SERVER = `
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { addFeedback, askback } from "askback-feedback";
import { z } from "zod";
import { toIso } from "./dates.js";

const [version, url, key] = process.argv.slice(2);
const server = new McpServer({ name: "calendar", version });
server.registerTool(
  "create_event",
  { description: "Dates are day first.", inputSchema: { date: z.string() } },
  ({ date }) => ({ content: [{ type: "text", text: toIso(date) }] }),
);
await addFeedback(server, "Calendar", askback(url, key));
await server.connect(new StdioServerTransport());
`;

const FAULTY_DATES = `export function toIso(date) {
  const [month, day, year] = date.split("/");
  return [year, month, day].join("-");
}
`;

const REPRODUCTION = `import assert from "node:assert/strict";
import { toIso } from "./dates.js";
assert.equal(toIso("03/04/2030"), "2030-04-03");
`;

const inOtherWords = {
  related_action: "create_event",
  observed_problem:
    "My user's meeting landed on the wrong date: the month and the day were swapped.",
  situation: "Putting a visit to the dentist in the diary.",
  expected_solution: "Read the date format as documented.",
};

test("two reports lead to a fix, which an old version hears of and a regression undoes", {
  skip,
}, async (t) => {
  const [browser, project] = await Promise.all([launchBrowser(), installTypeScript()]);
  t.after(() => browser.close());
  const maker = await newMaker(t, browser);
  const { phone, triage, settings } = maker;
  const receiver = await addReceiver(t, maker);
  const files = { "server.js": SERVER, "dates.js": FAULTY_DATES };
  const repository = await repositoryWith(files, project.folder);

  /** An agent that uses the server in `folder`, released as `version`. */
  async function agentOn(folder: string, version: string, name: string) {
    const client = new Client({ name, version: "1" });
    const args = [join(folder, "server.js"), version, maker.local.mcpUrl, maker.feedbackKey];
    await client.connect(new StdioClientTransport({ command: project.command, args }));
    t.after(() => client.close());
    const call = (name: string, args: object) => client.callTool({ name, arguments: { ...args } });
    return {
      books: async (text: string) =>
        assert.deepEqual((await call("create_event", { date: "03/04/2030" })).content, [
          { type: "text", text },
        ]),
      reports: async (report: object) =>
        (await call("send_feedback", report)).structuredContent as Record<string, unknown>,
    };
  }

  // Two agents meet the fault, and their reports make one group.
  const released = await repository.clone();
  const first = await agentOn(released, "1.9.0", "terminal-agent");
  const second = await agentOn(released, "1.9.0", "editor-plugin");
  await Promise.all([first.books("2030-03-04"), second.books("2030-03-04")]);
  await first.reports(wrongDay);
  await second.reports(inOtherWords);
  const { id: group } = await triage.counted("create_event", 2);
  assert.equal((await triage.list()).length, 1);

  // Nothing starts until the maker presses.
  await receiver.received(/feedback\.alert/);
  assert.equal(receiver.github.posts.length, 0);
  await maker.handOff(group);
  await receiver.received(/feedback\.handoff/);

  // Claude Code reads the group, reproduces the fault and mends it.
  const agent = claudeCodeAs(t, async ({ firstRequest, checkout, call }) => {
    const told = firstRequest.match(/group_[0-9a-f]{32}/)?.[0];
    const read = await call("mcp__askback__get_feedback", { group: told });
    for (const report of [wrongDay, inOtherWords])
      assert.ok(read.includes(report.observed_problem));

    const runTests = () => call("Bash", { command: "node --test --test-reporter=tap" });
    await call("Write", { file_path: join(checkout, "dates.test.js"), content: REPRODUCTION });
    assert.match(await runTests(), /2030-03-04.*# fail 1/s);
    const file_path = join(checkout, "dates.js");
    await call("Read", { file_path });
    await call("Edit", { file_path, old_string: "[month, day,", new_string: "[day, month," });
    assert.match(await runTests(), /# pass 1\n# fail 0/);
    return { account: "toIso read the month first." };
  });
  const workflow = readWorkflow("examples/autopilot/autopilot.yml");
  await runWorkflow(workflow, { ...receiver.dispatched(), repository, settings, agent });

  // The fix is on a branch, in a draft that the group links to. The main branch is as it was.
  const [branch = ""] = await repository.branches();
  assert.deepEqual(await repository.changedOn(branch), ["dates.js", "dates.test.js"]);
  assert.equal(readFileSync(join(await repository.clone(), "dates.js"), "utf8"), FAULTY_DATES);
  assert.partialDeepStrictEqual(repository.pullRequests(), [{ flags: ["--draft", branch] }]);
  await maker.open(group);
  assert.ok((await shown(phone)).includes("https://code.example/acme/calendar/pull/1"));

  // The maker ships it, and says in which version.
  const mended = await repository.clone(branch);
  await (await agentOn(mended, "1.10.0", "terminal-agent")).books("2030-04-03");
  await unfold(phone, "#fixed_in");
  await phone.locator("#fixed_in").fill("1.10.0");
  await post(phone, `/feedback/groups/${group}`);

  // The old version is told of the fix. On a busy machine, a receipt may not wait for the write.
  let sent = 2;
  const receipt = await eventually("a confirmed report", async () => {
    sent += 1;
    return [await second.reports(inOtherWords)].find(({ recorded }) => recorded);
  });
  assert.equal(receipt.fixed_in, "1.10.0");
  assert.match(String(receipt.message), /fixed in version 1\.10\.0/);
  assert.equal((await triage.counted("create_event", sent)).status, "fixed");

  // A later version brings the fault back.
  writeFileSync(join(mended, "dates.js"), FAULTY_DATES);
  const third = await agentOn(mended, "1.11.0", "chat-app");
  await third.books("2030-03-04");
  assert.equal((await third.reports(wrongDay)).fixed_in, undefined);
  const alert = await receiver.received(/"regression":true/);
  assert.partialDeepStrictEqual(JSON.parse(alert.body), {
    type: "feedback.alert",
    data: { group, reopened: true, fixed_in: "1.10.0", report: { server_version: "1.11.0" } },
  });
  assert.partialDeepStrictEqual((await triage.get(group)).group, {
    status: "open",
    regressed_in: "1.11.0",
  });
  assert.equal(receiver.github.posts.length, 1);
});
