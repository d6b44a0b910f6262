import assert from "node:assert/strict";
import { after, describe } from "node:test";
import { caller } from "../harness/agents/agent.ts";
import { typescriptClient } from "../harness/agents/clients.ts";
import { launchBrowser } from "../harness/browser.ts";
import { mailAbout } from "../harness/deployment.ts";
import { type Language, serve } from "../harness/local-mode.ts";
import { openMail, press } from "../harness/person.ts";
import { openChannels, post } from "../harness/settings.ts";
import { signIn } from "../harness/sign-in.ts";
import { visitor } from "../harness/visit.ts";

const browser = await launchBrowser();
const servers = { en: await serve("en"), fr: await serve("fr") };
after(async () => {
  await browser.close();
  for (const local of Object.values(servers)) await local.stop();
});

function pagesIn(language: Language, message: string, context: string) {
  const local = servers[language];
  const notify = (args: object) => caller(typescriptClient, local)("notify_human", args);
  const visit = visitor(browser, language);

  visit("from a notice's mail to the inbox", async (phone, look) => {
    for (const day of [1, 2]) await notify({ message: `${message} (${day})` });
    await notify({ message: "W".repeat(300), agent_name: "W".repeat(80) });
    await notify({ message, context, agent_name: "Backup" });
    await openMail(phone, await mailAbout(local, message));
    await look("notice mail", "h1");

    await phone.goto((await phone.locator("a").last().getAttribute("href")) ?? "");
    await signIn(phone, local);
    assert.equal(await phone.locator("h1").innerText(), message);
    await look("notice", ".well");
    await press(phone.locator("main a.button"));
    await look("inbox, notices", "#notices");
    await press(phone.locator("a[href^='/notices?after=']"));
    await look("older notices", "#notices");

    await openChannels(phone, local.webUrl);
    await phone.locator("[name=reminders]").check();
    await post(phone, "/settings/channels");
    await look("channels, reminders on", "[name=reminders]:checked");
  });
}

describe("in English", () =>
  pagesIn("en", "The backup is done.", "4 files, 1.2 GB.\nhttps://example.com/backups/41"));
describe("in French", () =>
  pagesIn("fr", "La sauvegarde est terminée.", "4 fichiers, 1,2 Go.\nhttps://example.com/41"));
