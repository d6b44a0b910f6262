import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import { type Ask, agent } from "../harness/agents/agent.ts";
import { officialClients, typescriptClient } from "../harness/agents/clients.ts";
import { audit } from "../harness/audit.ts";
import { launchBrowser, newPhone } from "../harness/browser.ts";
import { mailAbout } from "../harness/deployment.ts";
import { serve } from "../harness/local-mode.ts";
import { followButton, openMail, optionButton, press } from "../harness/person.ts";
import { payment, variant } from "../harness/questions.ts";
import { visitor } from "../harness/visit.ts";

const browser = await launchBrowser();
const servers = { en: await serve("en"), fr: await serve("fr") };
after(() => Promise.all([browser.close(), servers.en.stop(), servers.fr.stop()]));

const control = (phone: Page, name: string) => phone.locator(`[name="field.${name}"]`);

async function send(language: "en" | "fr", ask: Ask) {
  const { id } = await agent(typescriptClient, servers[language]).ask({ ...ask, wait_seconds: 0 });
  return { id, mail: await mailAbout(servers[language], ask.question) };
}

for (const [name, client] of Object.entries(officialClients)) {
  test(`with no script, an amount and a draft are corrected, and ${name} receives them`, async () => {
    const asked = variant(payment, name);
    const result = agent(client, servers.en).ask(asked);
    const phone = await newPhone(browser, { javaScriptEnabled: false });
    await followButton(phone, await mailAbout(servers.en, asked.question), "Pay");
    const draft = "\n  Hello <b>&amp;</b>,\n\n\tPaid 👩‍👩‍👧 </textarea> \n";
    await control(phone, "amount").fill("1,040.50");
    await control(phone, "amount").press("Enter");
    await control(phone, "draft").fill(draft);
    await press(optionButton(phone, "Pay"));

    const { values, edited } = await result;
    const untouched = { receipt: true, account: "Business", copies: ["Bookkeeping"] };
    assert.deepEqual(values, { amount: 1040.5, draft, ...untouched });
    assert.deepEqual(edited, ["amount", "draft"]);
  });
}

test("what a browser changes by itself is no edit", async () => {
  const values = { text: "\n\nA\r\nB\rC\0\u0085\u202e ", pick: "two  spaces" };
  const fields = [
    { name: "text", value: values.text },
    { name: "pick", type: "select", choices: ["one", values.pick], value: values.pick },
  ];
  const { id, mail } = await send("en", { question: "Leave it as it is?", fields });
  const phone = await newPhone(browser);
  await followButton(phone, mail, "Yes");
  await press(optionButton(phone, "Yes"));
  const result = await agent(typescriptClient, servers.en).wait(id);
  assert.deepEqual([result.values, result.edited], [values, []]);
});

for (const language of ["en", "fr"] as const) {
  visitor(browser, language)(`the pages with fields, in ${language}`, async (phone, look) => {
    const terms = ["Net 30, by transfer to the account on the invoice", "Now, by card"];
    const fields = [
      ...payment.fields,
      { name: "terms", label: "Terms", type: "select", choices: terms },
      { name: "reference_".repeat(6), value: `${"0123456789".repeat(6)}\u202e21` },
    ];
    const { mail } = await send(language, { ...variant(payment, "pages"), fields });
    await openMail(phone, mail);
    await audit(phone, `${language}-fields-mail`);
    await followButton(phone, mail, "Pay");
    await look("fields", "#field-0");

    await control(phone, "amount").fill("1,234");
    await control(phone, "receipt").uncheck();
    await press(optionButton(phone, "Pay"));
    assert.equal(await phone.locator("[aria-invalid]").count(), 2);
    await look("fields, marked", "#field-0[aria-invalid]");

    await control(phone, "amount").fill("1234");
    await control(phone, "terms").last().check();
    await press(optionButton(phone, "Pay"));
    assert.equal(await phone.locator(".value mark").count(), 3);
    await look("fields, answered", ".value mark");
  });
}
