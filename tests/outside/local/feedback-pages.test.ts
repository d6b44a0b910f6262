import assert from "node:assert/strict";
import { createServer } from "node:http";
import { after, before, describe } from "node:test";
import type { Page } from "playwright-core";
import { typescriptClient } from "../harness/agents/clients.ts";
import { launchBrowser, newPhone } from "../harness/browser.ts";
import { eventually } from "../harness/eventually.ts";
import { postFeedback, triager } from "../harness/feedback.ts";
import { type Language, serve } from "../harness/local-mode.ts";
import { listen } from "../harness/loopback.ts";
import { authorizationUrl, register } from "../harness/oauth.ts";
import { press } from "../harness/person.ts";
import {
  createFeedbackKey,
  createProject,
  createTriageKey,
  deliveryShown,
  openSetup,
  publishNote,
  testWebhook,
  unfold,
} from "../harness/projects.ts";
import { awkwardReports, lostGuests, MARKUP, usualReports, wrongDay } from "../harness/reports.ts";
import { seedProject } from "../harness/seeding.ts";
import { post, shown } from "../harness/settings.ts";
import { signIn, submit } from "../harness/sign-in.ts";
import { visitor } from "../harness/visit.ts";

const browser = await launchBrowser();
const servers = { en: await serve("en"), fr: await serve("fr") };
after(() => Promise.all([browser.close(), servers.en.stop(), servers.fr.stop()]));

function pagesIn(language: Language) {
  const local = servers[language];
  const { webUrl } = local;
  const open = (phone: Page, path: string) => phone.goto(new URL(path, webUrl).href);
  const visit = visitor(browser, language);
  let seeded: Awaited<ReturnType<typeof seedProject>>;

  async function enter(phone: Page, path: string) {
    await open(phone, path);
    await signIn(phone, local);
  }

  before(async () => {
    const phone = await newPhone(browser);
    await enter(phone, "/feedback");
    seeded = await seedProject(phone, local, [...usualReports, ...awkwardReports]);
    await createProject(phone, webUrl, "W".repeat(60));
    await phone.context().close();
  });

  visit("the list", async (phone, look) => {
    await enter(phone, "/feedback");
    await look("feedback, empty", "main:not(:has(.group))");

    await open(phone, `/feedback/projects/${seeded.project}`);
    await look("feedback", ".group .chart");
    const actions = () => phone.locator(".group h2").allInnerTexts();
    assert.deepEqual((await actions()).slice(0, 2), ["create_event", "invite_guests"]);
    const marked = phone.locator(".group", { hasText: "invite_guests" }).locator("mark");
    assert.deepEqual(await marked.allInnerTexts(), ["editor-plugin"]);
    assert.ok((await shown(phone)).includes(MARKUP));

    const size = phone.viewportSize() ?? assert.fail();
    await phone.setViewportSize({ width: 1440, height: 900 });
    const fifteenth = (await phone.locator(".group").nth(14).boundingBox()) ?? assert.fail();
    assert.ok(fifteenth.y + fifteenth.height <= 900, "A desktop screen shows fifteen groups");
    await phone.setViewportSize(size);

    await press(phone.locator("a[href*='after=']"));
    assert.equal((await actions()).length, 4);
    await press(phone.locator("nav a[href*='status=all']"));
    await unfold(phone, "#model");
    await submit(phone, "model", "open-70b");
    await look("feedback, filtered", "main:has(.badge.fixed):has(.badge.ignored) #model");
    await submit(phone, "model", "no-such-model");
    await look("feedback, no match", "#empty a");

    await open(phone, `/feedback/projects/${seeded.project}`);
    await phone.locator("[name=sort]").selectOption("action");
    await submit(phone, "search", "answers 500");
    for (const box of (await phone.locator("[name=group]").all()).slice(0, 2)) await box.check();
    await press(phone.locator("[name=to][value=ignored]"));
    assert.equal((await actions()).length, 14);
    await look("feedback, searched and changed", "[role=status]");
  });

  visit("a group", async (phone, look) => {
    const first = seeded.group("create_event");
    await enter(phone, "/feedback");
    await publishNote(phone, webUrl, first, "Until 2.5, write dates as 2027-04-03.");
    await look("group", "main:has([role=status]) .report");
    await unfold(phone, "#fix_url");
    await submit(phone, "fix_url", "pull request 212");
    await look("group, bad address", "main:has([role=alert]) #fix_url");

    await open(phone, `/feedback/groups/${seeded.group("move_event")}`);
    await look("group, merged", `.note a[href$='${first}']`);
    await open(phone, `/feedback/groups/${seeded.group("sync_")}`);
    await unfold(phone, "#duplicate_of");
    await look("group, unwieldy", "#duplicate_of");
    await open(phone, `/feedback/groups/${seeded.group("<b>")}`);
    assert.ok((await shown(phone)).includes(MARKUP));
    assert.equal(await phone.locator("main :is(img, script, b, i)").count(), 0);
  });

  visit("one tool under two names", async (phone, look) => {
    await enter(phone, "/feedback");
    const project = await createProject(phone, webUrl, "Guest list");
    const key = await createFeedbackKey(phone, webUrl, project);
    for (const related_action of ["invite_guests", "list.invite_guests", "my_list_invite_guests"])
      await postFeedback(local, key, { ...lostGuests, related_action });
    await eventually("both groups", async () => {
      await open(phone, `/feedback/projects/${project}`);
      return (await phone.locator(".group").count()) === 2 || undefined;
    });
    await look("feedback, similar groups", ".group .soft bdi");
    await press(phone.locator(".group a").first());
    await look("group, offer to merge", ".offer");
    await press(phone.locator(".offer button"));
    assert.equal(await phone.locator(".report").count(), 3);
  });

  visit("from two problems to a regression", async (phone, look) => {
    await enter(phone, "/feedback");
    const project = await createProject(phone, webUrl, "Planner");
    const key = await createFeedbackKey(phone, webUrl, project);
    const { counted } = triager(
      typescriptClient,
      local,
      await createTriageKey(phone, webUrl, project),
    );
    const receiver = await listen(createServer((_, reply) => reply.end()).unref());
    await openSetup(phone, webUrl, project);
    await submit(phone, "url", `http://127.0.0.1:${receiver.port}/hook`);
    const { related_action } = wrongDay;
    for (const report of [lostGuests, wrongDay, wrongDay, wrongDay])
      await postFeedback(local, key, { ...report, related_action, server_version: "2.4.0" });
    const group = `/feedback/groups/${(await counted(related_action, 3)).id}`;

    await open(phone, group);
    await post(phone, `${group}/handoff`);
    await unfold(phone, "#fixed_in");
    await submit(phone, "fixed_in", "2.5.0");
    await postFeedback(local, key, { ...wrongDay, server_version: "2.5.1" });
    await counted(related_action, 4);
    await open(phone, group);
    await phone.locator("#siblings summary").click();
    await look("group, regressed", "main:has(#handed-off) #group .bad");
    await submit(phone, "repository", "calendar");
    await look("group, bad repository", "#repository[aria-invalid]");

    // No name resolves in this browser, so it only sets off.
    const leaving = phone.waitForRequest(/^https:\/\/github\.com\/acme\/calendar\/issues\/new\?/);
    await phone.locator("#repository").fill("acme/calendar");
    await phone.locator("form[action$='/github'] button").click();
    await (await leaving).response();
    await eventually("the way back", () => open(phone, group).catch(() => undefined));
    await phone.locator("[name=report]").first().check();
    await post(phone, `${group}/split`);
    await look("group, split off", "[role=status]");
  });

  visit("keys and webhooks", async (phone, look) => {
    let status = 204;
    const receiver = await listen(
      createServer((_, reply) => reply.writeHead(status).end()).unref(),
    );
    const url = `http://127.0.0.1:${receiver.port}/hook`;
    await enter(phone, "/feedback");
    await createFeedbackKey(phone, webUrl, seeded.project);
    await look("new feedback key", "#key");

    await openSetup(phone, webUrl, seeded.project);
    await submit(phone, "url", url);
    await testWebhook(phone);
    await deliveryShown(phone, /Delivered|Remis/);
    status = 503;
    await postFeedback(local, seeded.key, lostGuests);
    await deliveryShown(phone, /^feedback\.reported.*503/s);
    status = 404;
    await testWebhook(phone);
    await deliveryShown(phone, /^webhook\.test.*404/s);
    await unfold(phone, "#secret");
    await unfold(phone, "[action$='/remove']");
    await look("webhook, with failures", ".post .bad");

    await openSetup(phone, webUrl, seeded.project);
    await phone.locator(".key summary").first().click();
    await look("set-up", ".webhook .bad");
    await phone.locator("#url").fill("not a URL");
    await unfold(phone, "#model");
    await submit(phone, "model", "open-70b");
    await unfold(phone, "#confirm");
    await look("set-up, bad webhook", "main:has([role=alert]) #model");

    await open(phone, "/webhooks");
    await submit(phone, "url", url);
    await open(phone, "/webhooks");
    await look("account webhooks", ".webhook");
  });

  visit("granting triage", async (phone, look) => {
    const back = new URL("/", local.mcpUrl).href;
    const request = new URL(authorizationUrl(local, await register(local, "Coder", back), back));
    request.searchParams.set("resource", `${local.mcpUrl}/triage`);
    await enter(phone, request.href);
    const tick = `[name="${seeded.project}"]`;
    await look("consent, triage", tick);
    for (const box of await phone.locator("fieldset input").all()) await box.uncheck();
    await press(phone.locator("[value=allow]"));
    await look("consent, triage, no project", "[role=alert]");

    await open(phone, "/settings");
    await unfold(phone, tick);
    await look("settings, triage", "form[action$='/revoke']:has-text('Calendar server')");
    await phone.locator(tick).check();
    await submit(phone, "name", "Nightly triage");
    await look("new triage key", "#triage");
  });
}

describe("every feedback page fits a phone and passes axe, light and dark", {
  concurrency: true,
}, () => {
  describe("in English", { concurrency: 1 }, () => pagesIn("en"));
  describe("in French", { concurrency: 1 }, () => pagesIn("fr"));
});
