import assert from "node:assert/strict";
import { after, test } from "node:test";
import { agent } from "../harness/agents/agent.ts";
import { typescriptClient } from "../harness/agents/clients.ts";
import { launchBrowser, newPhone } from "../harness/browser.ts";
import { mailAbout, mailMentioning, OWNER } from "../harness/deployment.ts";
import { serve } from "../harness/local-mode.ts";
import {
  addAuthenticator,
  addPasskey,
  passkeyButton,
  signInWithPasskey,
} from "../harness/passkeys.ts";
import { commentField, followButton, openMail, optionButton, press } from "../harness/person.ts";
import { payment } from "../harness/questions.ts";
import { openChannels, post, shown } from "../harness/settings.ts";
import { signIn } from "../harness/sign-in.ts";
import { createTeam, createTeamKey, FIRST, mailTo } from "../harness/teams.ts";
import { visitor } from "../harness/visit.ts";

const browser = await launchBrowser();
after(() => browser.close());

test("two people approve with their passkeys, and a mailbox alone can do nothing", async (t) => {
  const local = await serve("en", { ASKBACK_ALLOWED_EMAILS: FIRST }, ["--host=localhost"]);
  t.after(local.stop);
  async function withPasskey(email: string) {
    const phone = await newPhone(browser);
    await addAuthenticator(phone);
    await phone.goto(local.webUrl);
    await signIn(phone, local, email);
    await addPasskey(phone, local.webUrl, "Phone");
    await phone.goto(new URL("/settings", local.webUrl).href);
    await post(phone, "/sign-out");
    await signInWithPasskey(phone);
    assert.equal(new URL(phone.url()).pathname, "/inbox");
    return phone;
  }
  const phones = { [OWNER]: await withPasskey(OWNER), [FIRST]: await withPasskey(FIRST) };
  const admin = phones[OWNER];
  const team = await createTeam(admin, local.webUrl, "Platform", [FIRST]);
  await admin.goto(`${team}/policies`);
  await admin.locator("#name").fill("production");
  await admin.locator("#approvals").fill("2");
  await admin.locator("[name=require_passkey]").check();
  await press(admin.locator("#form button"));
  const key = await createTeamKey(admin, team, "production");
  const { ask, wait } = agent(typescriptClient, { ...local, key });
  const { id } = await ask({ question: "Deploy?", wait_seconds: 0 });

  const intruder = await newPhone(browser);
  await addAuthenticator(intruder);
  await followButton(intruder, await mailTo(local, OWNER, "Deploy?"), "Yes");
  await press(optionButton(intruder, "Yes"));
  await passkeyButton(intruder).click();
  await intruder.getByText("No passkey was given").waitFor();
  await intruder.goto(new URL("/settings/passkeys", local.webUrl).href);
  await signIn(intruder, local);
  assert.equal(await passkeyButton(intruder).count(), 0);
  assert.match(await shown(intruder), /needs more than your mailbox/);

  for (const [email, phone] of Object.entries(phones)) {
    await followButton(phone, await mailTo(local, email, "Deploy?"), "Yes");
    assert.equal(await phone.locator("main").getAttribute("data-status"), "pending");
    await press(optionButton(phone, "Yes"));
    await press(passkeyButton(phone));
  }
  assert.partialDeepStrictEqual(await wait(id), {
    choice: "Yes",
    passkey: true,
    answers: [
      { by: OWNER, passkey: true },
      { by: FIRST, passkey: true },
    ],
  });
});

for (const language of ["en", "fr"] as const) {
  const local = await serve(language, {}, ["--host=localhost"]);
  after(local.stop);
  const { ask, wait } = agent(typescriptClient, local);

  visitor(browser, language)(`the pages of passkeys, in ${language}`, async (phone, look) => {
    const authenticator = await addAuthenticator(phone);
    await phone.goto(new URL("/settings/passkeys", local.webUrl).href);
    await signIn(phone, local);
    await look("passkeys, none", "#add");
    await addPasskey(phone, local.webUrl, `Work phone ${"W".repeat(40)}`);
    await post(phone, "/settings/passkeys/decisions");
    await phone.locator("#name").fill("The same again");
    await passkeyButton(phone).click();
    await phone.locator("#passkey-problem.bad").waitFor();
    assert.match(await phone.locator("#passkey-problem").innerText(), /already|déjà/);
    await look("passkeys", ".passkey");
    await openChannels(phone, local.webUrl);
    await look("channels, with a passkey", "#protection li");
    await openMail(phone, await mailMentioning(local, "Work phone"));
    await look("mail, passkey added", "h1");

    const { id } = await ask({ ...payment, wait_seconds: 0 });
    const mail = await mailAbout(local, payment.question);
    await followButton(phone, mail, "Pay");
    assert.equal(await phone.locator("script").count(), 0);
    await look("question, needs a passkey", "#needs-passkey");
    const draft = "\n Two\n\nlines </textarea> ";
    await phone.locator("[name='field.draft']").fill(draft);
    await commentField(phone).fill("By card");
    await press(optionButton(phone, "Pay"));
    await authenticator.recognisesItsOwner(false);
    await passkeyButton(phone).click();
    await phone.locator("#passkey-problem.bad").waitFor();
    await look("signing, cancelled", "#signing");
    await press(phone.locator("[name=back]"));
    assert.equal(await phone.locator("[name='field.draft']").inputValue(), draft);
    await authenticator.recognisesItsOwner(true);
    await press(optionButton(phone, "Pay"));
    await press(passkeyButton(phone));
    await look("answered with a passkey", "#by-passkey");
    const result = { comment: "By card", values: { draft }, edited: ["draft"], passkey: true };
    assert.partialDeepStrictEqual(await wait(id), result);

    await phone.context().clearCookies();
    await phone.goto(new URL("/settings/passkeys", local.webUrl).href);
    await look("sign-in, with passkeys", "a[href^='/sign-in/passkey']");
    await press(phone.locator("a[href^='/sign-in/passkey']"));
    await look("sign-in by passkey", "[data-options]");
    await phone.goBack();
    await signIn(phone, local);
    await look("passkeys, unconfirmed", "#confirm");
    await post(phone, "/settings/passkeys/decisions");
    await look("change, unconfirmed", "a[href^='/sign-in/confirm']");
    await phone.goto(new URL("/sign-in/confirm?next=/settings/passkeys", local.webUrl).href);
    await look("confirming", "[data-options]");
    await press(passkeyButton(phone));
    assert.equal(await phone.locator("#add").count(), 1);
  });

  test(`a browser with no script or no passkeys is told so, in ${language}`, async () => {
    await ask({ question: "Renew?", options: ["Renew", "Wait"], wait_seconds: 0 });
    for (const javaScriptEnabled of [false, true]) {
      const phone = await newPhone(browser, { javaScriptEnabled });
      await phone.addInitScript("delete window.PublicKeyCredential");
      await followButton(phone, await mailAbout(local, "Renew?"), "Renew");
      await commentField(phone).fill("For a year");
      await press(optionButton(phone, "Renew"));
      await passkeyButton(phone).click();
      await phone.locator(".bad").waitFor();
      assert.match(await shown(phone), /(cannot use passkeys|ne peut pas utiliser)/);
      assert.match(await shown(phone), /For a year/);
    }
  });
}
