// Each client signs in by OAuth in a terminal, as the connect page says, and later asks unattended.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchBrowser, newPhone } from "../harness/browser.ts";
import { mailAbout } from "../harness/deployment.ts";
import { eventually } from "../harness/eventually.ts";
import { answerByMail } from "../harness/journey.ts";
import { serve } from "../harness/local-mode.ts";
import { proxy, renameChallenge } from "../harness/proxy.ts";
import { agentClients } from "../harness/real-agents/clients.ts";
import { type Computer, computerWith, skip } from "../harness/real-agents/computer.ts";
import { instructionsFor } from "../harness/real-agents/connect-page.ts";
import { allowing } from "../harness/sign-in.ts";
import { inTerminal } from "../harness/terminal.ts";

const local = await serve();
const browser = await launchBrowser();
const front = await proxy(new URL(local.mcpUrl).origin, {
  reply: renameChallenge,
  // Two of them would name a document on their maker's host, which is out of reach.
  body: (text) => text.replace(/(client_id_metadata_document_supported":)true/, "$1false"),
});
after(() => Promise.all([browser.close(), front.stop(), local.stop()]));

/** Stands in for the desktop's browser, and gives the address that it was told to open. */
function catchBrowser(computer: Computer) {
  const [opener, opened] = [join(computer.bin, "xdg-open"), join(computer.bin, "opened")];
  const script = `#!/bin/sh\nprintf %s "$1" >${opened}.part && mv ${opened}.part ${opened}\n`;
  writeFileSync(opener, script, { mode: 0o755 });
  return {
    env: { ...computer.env, BROWSER: opener, DISPLAY: ":none" },
    opened: () =>
      eventually("the client to open a browser", async () =>
        existsSync(opened) ? readFileSync(opened, "utf8") : undefined,
      ),
  };
}

for (const client of agentClients) {
  test(`${client.name} signs in, and asks with its token`, { skip }, async (t) => {
    const phone = await newPhone(browser);
    const { withSignIn, unattended } = await instructionsFor(client, phone, front.origin);
    const computer = await computerWith(client, t, {});
    const desktop = catchBrowser(computer);
    const script = [withSignIn, client.signIn.command].filter(Boolean).join(" && ");
    const terminal = inTerminal(script, computer.project, desktop.env);
    t.after(terminal.stop);

    async function type() {
      for (const [prompt, line] of client.signIn.typed ?? []) await terminal.answer(prompt, line);
      const { code, screen } = await terminal.ended();
      assert.equal(code, 0, screen);
    }
    await Promise.all([type(), desktop.opened().then(allowing(phone, local))]);

    if (client.signIn.allowTools) await computer.shell(client.signIn.allowTools);
    const agent = await computer.startAgent(unattended);
    const question = `Send the offer for ${client.name}?`;
    const [result] = await Promise.all([
      agent.call(client.mcpTool("askback", "ask_human", { question })),
      mailAbout(local, question).then((mail) => answerByMail(phone, mail, "Yes")),
    ]);
    assert.match(result, /"status": ?"answered".*"choice": ?"Yes"/s);
    await agent.finish();
  });
}
