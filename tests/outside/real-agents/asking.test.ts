// Claude Code, Codex and Gemini CLI, unattended, and set up as the connect page says.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, describe, test } from "node:test";
import { launchBrowser, newPhone } from "../harness/browser.ts";
import { mailAbout } from "../harness/deployment.ts";
import { eventually } from "../harness/eventually.ts";
import { answerByMail } from "../harness/journey.ts";
import { serve } from "../harness/local-mode.ts";
import { inRepository } from "../harness/paths.ts";
import { attempt } from "../harness/programs.ts";
import { agentClients } from "../harness/real-agents/clients.ts";
import { computerWith, skip } from "../harness/real-agents/computer.ts";
import { instructionsFor } from "../harness/real-agents/connect-page.ts";
import { shown } from "../harness/settings.ts";
import { signIn } from "../harness/sign-in.ts";

const local = await serve();
const browser = await launchBrowser();
after(() => Promise.all([browser.close(), local.stop()]));

const phone = await newPhone(browser);
const answer = async (question: string, choice: string) =>
  answerByMail(phone, await mailAbout(local, question), choice);

for (const client of agentClients) {
  describe(client.name, { skip }, () => {
    test("asks, waits, is refused and reports", async (t) => {
      const { withKey, unattended } = await instructionsFor(client, phone, local.mcpUrl);
      const computer = await computerWith(client, t, { ASKBACK_KEY: local.key });
      await computer.shell(withKey);
      const agent = await computer.startAgent(unattended);
      const call = (name: string, args: Record<string, unknown>) =>
        agent.call(client.mcpTool("askback", name, args));

      await t.test("its model is told when to ask, and with what", () => {
        assert.match(agent.firstRequest, /Call `ask_human` before you pay, send, delete/);
      });

      await t.test("an answer within the hold is the call's result", async () => {
        const question = `Pay for ${client.name}?`;
        const asking = call("ask_human", { question, options: ["Pay", "Wait"] });
        const [result] = await Promise.all([asking, answer(question, "Pay")]);
        assert.match(result, /"status": ?"answered".*"choice": ?"Pay"/s);
      });

      await t.test("`pending` leads to `wait_for_answer`, and to a No", async () => {
        const question = `Delete the backups for ${client.name}?`;
        const pending = await call("ask_human", { question, wait_seconds: 1 });
        assert.match(pending, /"status": ?"pending".*wait_for_answer/s);
        const waiting = call("wait_for_answer", { id: pending.match(/q_\w+/)?.[0], attempt: 1 });
        const [result] = await Promise.all([waiting, answer(question, "No")]);
        assert.match(result, /"status": ?"answered".*"choice": ?"No"/s);
      });

      await t.test("a call that askback refuses approves nothing", async () => {
        const result = await call("ask_human", { question: "Pay?", options: ["Pay", "pay"] });
        assert.match(result, /`options`.*Nothing is approved/s);
      });

      await t.test("a report reaches the maker", async () => {
        const observed_problem = `The export gave ${client.name} no rows`;
        const rest = { situation: "Exporting", expected_solution: "Give the rows" };
        await call("send_feedback", { observed_problem, ...rest, related_action: client.name });
        const laptop = await newPhone(browser);
        await laptop.goto(new URL("/feedback", local.webUrl).href);
        await signIn(laptop, local);
        await eventually("the report", async () => {
          await laptop.reload();
          return (await shown(laptop)).includes(observed_problem) || undefined;
        });
      });

      await agent.finish();
      await t.test("no file holds the key, and the project is untouched", async () => {
        const holders = await attempt("grep", ["-rlF", local.key, computer.home, computer.project]);
        assert.partialDeepStrictEqual(holders, { code: 1, stdout: "" });
        assert.equal((await computer.shell("git status --porcelain")).stdout, "");
      });
    });
  });

  test(`the docs give the page's recipe for ${client.name}`, async () => {
    const docs = readFileSync(inRepository("docs/connecting.md"), "utf8");
    for (const command of Object.values(await instructionsFor(client, phone, local.mcpUrl))) {
      assert.ok(docs.includes(command.replace(local.mcpUrl, "MCP_URL")), command);
    }
  });
}
