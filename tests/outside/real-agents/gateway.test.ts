// Each client, set up by its recipe in the docs, with the official filesystem server behind the gateway.

import assert from "node:assert/strict";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchBrowser, newPhone } from "../harness/browser.ts";
import { mailMentioning } from "../harness/deployment.ts";
import { officialServer, recipeFor } from "../harness/gateway.ts";
import { serve } from "../harness/local-mode.ts";
import { commentField, followButton, optionButton, press } from "../harness/person.ts";
import { agentClients } from "../harness/real-agents/clients.ts";
import { type Computer, computerWith, skip } from "../harness/real-agents/computer.ts";
import { instructionsFor } from "../harness/real-agents/connect-page.ts";

const browser = await launchBrowser();
after(() => browser.close());
const phone = await newPhone(browser);

const followRecipe: Record<string, (computer: Computer, recipe: string) => unknown> = {
  "Claude Code": ({ shell }, recipe) => shell(recipe),
  Codex: ({ home }, recipe) => appendFileSync(join(home, ".codex/config.toml"), `\n${recipe}`),
  "Gemini CLI": ({ addSettings }, recipe) =>
    addSettings(".gemini/settings.json", JSON.parse(recipe)),
};

for (const client of agentClients) {
  test(`${client.name} reads unasked, and writes only after Yes`, { skip }, async (t) => {
    const local = await serve();
    t.after(local.stop);
    const settings = { ASKBACK_URL: local.mcpUrl, ASKBACK_KEY: local.key };
    const computer = await computerWith(client, t, settings);
    // There is no registry here to fetch the server from.
    const npx = `#!/bin/sh\nshift 2\nexec node ${officialServer("filesystem")} "$@"\n`;
    writeFileSync(join(computer.bin, "npx"), npx, { mode: 0o755 });
    await followRecipe[client.name]?.(computer, recipeFor(client.name));
    const { unattended } = await instructionsFor(client, phone, local.mcpUrl);
    const flags = client.name === "Gemini CLI" ? " --approval-mode auto_edit" : "";
    const agent = await computer.startAgent(
      unattended.replace("mcp__askback", "mcp__files") + flags,
    );
    const use = (tool: string, args: Record<string, unknown>) =>
      agent.call(client.mcpTool("files", tool, args));

    const file = (name: string) => join(computer.project, name);
    writeFileSync(file("old.txt"), "What was there");
    assert.match(await use("read_text_file", { path: file("old.txt") }), /What was there/);
    assert.deepEqual(await local.mailbox(), []);

    async function write(name: string, choice: string, comment: string) {
      const told = use("write_file", { path: file(name), content: "One\nTwo" });
      const mail = await mailMentioning(local, name);
      assert.equal(mail.subject, "Use write_file on secure-filesystem-server?");
      assert.match(mail.text, /^> \| One\n> \| Two$.*own words: “Create a new file/ms);
      await followButton(phone, mail, choice);
      await commentField(phone).fill(comment);
      assert.equal(existsSync(file(name)), false);
      await press(optionButton(phone, choice));
      return told;
    }
    assert.match(await write("approved.txt", "Yes", ""), /Successfully wrote/);
    assert.equal(readFileSync(file("approved.txt"), "utf8"), "One\nTwo");
    assert.match(await write("refused.txt", "No", "Not there"), /did not run.*Not there/s);
    assert.equal(existsSync(file("refused.txt")), false);
    await agent.finish();
  });
}
