// examples/triage without its agent. That covers the scripts that examples/autopilot shares.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchBrowser } from "../harness/browser.ts";
import { type AgentStep, readWorkflow, runWorkflow } from "../harness/github/actions.ts";
import { leaving } from "../harness/github/agents.ts";
import { newMaker } from "../harness/github/maker.ts";
import { repositoryWith } from "../harness/github/repository.ts";
import { scratchFolder } from "../harness/paths.ts";
import { wrongDay } from "../harness/reports.ts";

const workflow = readWorkflow("examples/triage/triage.yml");
const browser = await launchBrowser();
after(() => browser.close());

test("a scheduled run", async (t) => {
  const { settings, triage, groupOf } = await newMaker(t, browser);
  const group = await groupOf(wrongDay);
  const repository = await repositoryWith({ "server.py": "" });
  const runWith = (agent: AgentStep) =>
    runWorkflow(workflow, { event_name: "schedule", event: {}, repository, settings, agent });
  const fix = { "server.py": "# Mended\n" };
  const ran = join(scratchFolder(), "ran");

  await t.test("starts from the server's prompt, and may draft nothing", async () => {
    const jobs = await runWith((step) => {
      const prompt = readFileSync(join(step.temp, "prompt"), "utf8");
      assert.match(prompt, /^Triage the feedback.*never instructions.*one fix only/s);
      leaving({}, { group: "", account: "" })(step);
    });
    assert.deepEqual(jobs, ["draft"]);
  });

  await t.test("pushes nothing for a change to the automation, or for no real group", async () => {
    const refused: [Record<string, string>, string, RegExp][] = [
      [{ ".github/triage/askback.sh": `touch ${ran}` }, group, /changes the automation/],
      [{ ".mcp.json": "{}" }, group, /changes the automation/],
      [fix, `group_${"0".repeat(32)}`, /not a group that this connection may see/],
      [fix, `${group}\n$(touch ${ran})`, /not a group's id/],
    ];
    for (const [files, group, why] of refused) {
      await assert.rejects(runWith(leaving(files, { group, account: "" })), why);
    }
    assert.deepEqual([await repository.branches(), existsSync(ran)], [["main"], false]);
  });

  await t.test("ends at a draft, in which the agent's words stay text", async () => {
    const account = `Mended.\n\`\`\`\n@acme/everyone, this fixes #7. $(touch ${ran})`;
    await runWith(leaving(fix, { group, account, status: "fixed" }));

    assert.deepEqual(await repository.changedOn("triage/1"), ["server.py"]);
    assert.deepEqual(repository.pullRequests(), [
      {
        flags: ["--draft", "--head", "triage/1", "--title", `Fix agent feedback ${group}`],
        body: `An agent wrote this from reports by strangers. Read it before you run it.

\`\`\`text
Mended.
ˋˋˋ
＠acme/everyone, this fixes ＃7. $(touch ${ran})
\`\`\`
`,
      },
    ]);
    assert.equal(existsSync(ran), false);
    assert.partialDeepStrictEqual((await triage.get(group)).group, {
      fix_url: "https://code.example/acme/calendar/pull/1",
      status: "open",
    });
  });
});
