import assert from "node:assert/strict";
import { after, describe } from "node:test";
import { agent } from "../harness/agents/agent.ts";
import { typescriptClient } from "../harness/agents/clients.ts";
import { launchBrowser } from "../harness/browser.ts";
import { eventually } from "../harness/eventually.ts";
import { type Language, serve } from "../harness/local-mode.ts";
import { openMail, press } from "../harness/person.ts";
import { facture, invoice, variant } from "../harness/questions.ts";
import { askForPhoneCode, openChannels, post } from "../harness/settings.ts";
import { signIn, submit } from "../harness/sign-in.ts";
import { BOT_TOKEN, startTelegram } from "../harness/telegram.ts";
import { MOBILE, nextText } from "../harness/texts.ts";
import { visitor } from "../harness/visit.ts";

async function serveWithBot(language: Language) {
  const telegram = await startTelegram();
  const env = { ASKBACK_TELEGRAM_TOKEN: BOT_TOKEN, ASKBACK_TELEGRAM_API: telegram.api };
  return { telegram, local: await serve(language, env, [`--phone=${MOBILE}`]) };
}

const browser = await launchBrowser();
const servers = { en: await serveWithBot("en"), fr: await serveWithBot("fr") };
after(async () => {
  await browser.close();
  for (const { local, telegram } of Object.values(servers)) {
    await local.stop();
    await telegram.stop();
  }
});

function pagesIn(language: Language, usual: typeof invoice) {
  const { local, telegram } = servers[language];
  const { ask, wait } = agent(typescriptClient, local);
  const inbox = new URL("/inbox", local.webUrl).href;

  visitor(browser, language)("setting up every channel", async (phone, look) => {
    await phone.goto(inbox);
    await signIn(phone, local);
    await openChannels(phone, local.webUrl);
    await post(phone, "/settings/phone/remove");
    await look("channels, nothing set up", "main:has(#phone) [action='/settings/telegram']");
    await submit(phone, "phone", "06 39 98 00 01");
    await look("channels, bad number", "[role=alert]");
    const code = await askForPhoneCode(phone, local, MOBILE);
    await look("channels, code awaited", "#code");
    await submit(phone, "code", code);

    await post(phone, "/settings/telegram");
    await look("pairing", "img.qr");
    assert.ok(await phone.locator("img.qr").evaluate((it: HTMLImageElement) => it.naturalWidth));
    await telegram.pair(await phone.locator("#pairing").getAttribute("href"));
    await openChannels(phone, local.webUrl);
    await look("channels, all set up", "main:has(#telegram .pair) #sms .pair");

    await submit(phone, "sms_minutes", "10");
    await ask({ ...variant(usual, 1), wait_seconds: 0 });
    // The new delay also sends the open question's text, which must not pass for the next one's.
    await nextText(local, MOBILE, () => submit(phone, "sms_minutes", "0"));
    const asked = { ...variant(usual, 2), wait_seconds: 0 };
    const { text } = await nextText(local, MOBILE, () => ask(asked));
    assert.ok(text.includes("(2)"), text);
    await telegram.postAbout(asked.question);
    await phone.goto(inbox);
    await look("inbox, offer and deliveries", "main:has(#offer) .waiting:has-text('Telegram')");

    await phone.goto(local.outboxUrl);
    await look("outbox, texts", "input[name=body]");
    const { id } = await ask(asked); // A repeat, for its id.
    const number = text.match(/^\d{4}1/m)?.[0] ?? "";
    const form = phone.locator("form", { hasText: number }).first();
    await form.locator("input[name=body]").fill(number);
    await press(form.getByRole("button"));
    assert.ok(await phone.locator(".reply .good").isVisible(), await phone.innerText("main"));
    assert.partialDeepStrictEqual(await wait(id), { choice_index: 0, answered_via: "sms" });

    await local.textBack(MOBILE, "STOP");
    await phone.goto(inbox);
    await look("inbox, opted out", "#opted-out");
    const mails = await local.mailbox();
    await openMail(
      phone,
      mails.find((it) => it.text.includes("START")) ?? assert.fail("No notice"),
    );
    await look("SMS off mail", "p:has-text('START')");
    const link = mails.flatMap((it) => it.text.split(/\s+/)).find((it) => it.includes("/a/")) ?? "";
    await openChannels(phone, local.webUrl);
    await look("channels, opted out", "#sms .note");
    await post(phone, "/settings/protection");
    await look("channels, protected", "#protection [value=off]");
    await phone.goto(link);
    await look("link ended", "main a[href='/inbox']");

    const before = (await local.mailbox()).length;
    await ask({ ...variant(usual, 3), wait_seconds: 0 });
    const mail = await eventually("the announcement", async () => (await local.mailbox())[before]);
    assert.doesNotMatch(mail.html + mail.text, /\/a\//);
    await openMail(phone, mail);
    await look("announcement mail", "a[href*='/inbox']");
  });
}

describe("every channel page fits a phone and passes axe, light and dark", {
  concurrency: true,
}, () => {
  describe("in English", { concurrency: 1 }, () => pagesIn("en", invoice));
  describe("in French", { concurrency: 1 }, () => pagesIn("fr", facture));
});
