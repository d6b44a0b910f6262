// Claude Code in a terminal, with the example hook that carries its own questions to the phone.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, describe, type TestContext, test } from "node:test";
import { launchBrowser, newPhone } from "../harness/browser.ts";
import { mailMentioning } from "../harness/deployment.ts";
import { answerByMail } from "../harness/journey.ts";
import { serve } from "../harness/local-mode.ts";
import { inRepository } from "../harness/paths.ts";
import { followButton, optionButton, press } from "../harness/person.ts";
import { claudeCode } from "../harness/real-agents/clients.ts";
import { computerWith, skip } from "../harness/real-agents/computer.ts";

const browser = await launchBrowser();
after(() => browser.close());
const phone = await newPhone(browser);

function question(text: string, labels: string[], multiSelect = false) {
  const options = labels.map((label) => ({ label, description: `The case for ${label}.` }));
  return { question: text, header: "Set-up", options, multiSelect };
}

const database = question("Which database?", ["Postgres", "SQLite"]);
const checks = question("Which checks?", ["Lint", "Types", "Tests"], true);
const region = question("Which region?", ["Paris", "Dublin"]);

async function session(t: TestContext, event: string, seconds = 200) {
  const local = await serve();
  t.after(local.stop);
  const settings = { ASKBACK_URL: local.mcpUrl, ASKBACK_KEY: local.key };
  const computer = await computerWith(claudeCode, t, settings);
  const example = readFileSync(inRepository("examples/claude-code/questions.json"), "utf8")
    .replace("PreToolUse", event)
    .replace("--questions", `--questions --timeout ${seconds}`);
  computer.addSettings(claudeCode.hook.installedAt, JSON.parse(example));
  // What a first session would have asked at the keyboard.
  computer.addSettings(".claude.json", {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ["scripted"] },
    projects: { [computer.project]: { hasTrustDialogAccepted: true } },
  });
  const { call, terminal } = await computer.startSession("claude 'Set up the project.'");
  return {
    terminal,
    ask: (...questions: object[]) => call({ name: "AskUserQuestion", args: { questions } }),
    mailAbout: (text: string) => mailMentioning(local, text),
  };
}

for (const event of ["PreToolUse", "PermissionRequest"]) {
  describe(event, { skip }, () => {
    test("one question is answered from the mail", async (t) => {
      const { ask, mailAbout } = await session(t, event);
      const [told] = await Promise.all([
        ask(database),
        mailAbout("The case for SQLite.").then((mail) => answerByMail(phone, mail, "SQLite")),
      ]);
      assert.match(told, /"Which database\?"="SQLite"/);
    });

    test("several questions are answered on one form", async (t) => {
      const { ask, mailAbout } = await session(t, event);
      async function fillIn() {
        await followButton(phone, await mailAbout("3 questions"), "Yes");
        await phone.getByLabel("1. Which database?").selectOption("Postgres");
        await phone.getByLabel("Lint").check();
        await phone.getByLabel("Tests").check();
        await phone.getByLabel("3. Which region?").selectOption("None of these");
        await phone.getByLabel("Another answer to question 3").fill("Zürich");
        await press(optionButton(phone, "Yes"));
      }
      const [told] = await Promise.all([ask(database, checks, region), fillIn()]);
      assert.match(told, /"Which database\?"="Postgres"/);
      assert.match(told, /"Which checks\?"="Lint, Tests"/);
      assert.match(told, /"Which region\?"="Zürich"/);
    });
  });
}

test("after silence, the keyboard answers", { skip }, async (t) => {
  const { ask, terminal } = await session(t, "PreToolUse", 3);
  const [told] = await Promise.all([ask(database), terminal.answer(/case\s*for\s*SQLite/, "")]);
  assert.match(told, /"Which database\?"="Postgres"/);
});

test("with PermissionRequest, the keyboard need not wait for the phone", { skip }, async (t) => {
  const { ask, terminal, mailAbout } = await session(t, "PermissionRequest", 585);
  const [told] = await Promise.all([
    ask(database),
    mailAbout("Which database?").then(() => terminal.answer(/case\s*for\s*SQLite/, "")),
  ]);
  assert.match(told, /"Which database\?"="Postgres"/);
});
