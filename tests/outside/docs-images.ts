// Takes the screenshots in docs/images. Run it with `tests/outside/run docs-images.ts`.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { agent } from "./harness/agents/agent.ts";
import { typescriptClient } from "./harness/agents/clients.ts";
import { launchBrowser, newPhone } from "./harness/browser.ts";
import { mailAbout } from "./harness/deployment.ts";
import { serve } from "./harness/local-mode.ts";
import { inRepository, scratchFolder } from "./harness/paths.ts";
import { followButton, openMail } from "./harness/person.ts";
import { invoice } from "./harness/questions.ts";
import { usualReports } from "./harness/reports.ts";
import { seedProject } from "./harness/seeding.ts";
import { signIn } from "./harness/sign-in.ts";

// Inter is closer to a phone's system font than a Linux server's default is.
process.env.FONTCONFIG_FILE = join(scratchFolder(), "fonts.conf");
writeFileSync(
  process.env.FONTCONFIG_FILE,
  `<fontconfig>
    <include>/etc/fonts/fonts.conf</include>
    <match><edit name="family" mode="prepend" binding="strong"><string>Inter</string></edit></match>
  </fontconfig>`,
);

const local = await serve();
const browser = await launchBrowser();
try {
  await agent(typescriptClient, local).ask({ ...invoice, wait_seconds: 0 });
  const mail = await mailAbout(local, invoice.question);
  const phone = await newPhone(browser, { deviceScaleFactor: 2 });

  await openMail(phone, mail);
  await phone.screenshot({ path: inRepository("docs/images/mail.png") });
  await followButton(phone, mail, "Pay");
  await phone.screenshot({ path: inRepository("docs/images/answer-page.png") });

  await phone.goto(new URL("/inbox", local.webUrl).href);
  await signIn(phone, local);
  await phone.screenshot({ path: inRepository("docs/images/inbox.png") });

  await phone.goto(new URL("/feedback", local.webUrl).href);
  const { project } = await seedProject(phone, local, usualReports);
  const desktop = await newPhone(browser, {
    viewport: { width: 1200, height: 364 },
    isMobile: false,
    storageState: await phone.context().storageState(),
  });
  await desktop.goto(new URL(`/feedback/projects/${project}`, local.webUrl).href);
  await desktop.screenshot({ path: inRepository("docs/images/feedback.png") });
} finally {
  await Promise.all([browser.close(), local.stop()]);
}
