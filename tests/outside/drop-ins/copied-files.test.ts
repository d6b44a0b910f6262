// The single files that people copied before there were packages, against today's server.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { serve } from "../harness/local-mode.ts";
import { pythonProject, typescriptProject } from "../harness/packages.ts";
import { inRepository } from "../harness/paths.ts";
import { run } from "../harness/programs.ts";
import { connect, inEach, notesIn, RECORDED } from "./notes.ts";
import { answers, receiver } from "./receiver.ts";

const RELEASE = "be74273";

async function copied(whence: string, read: (path: string) => string | Promise<string>) {
  const [node, python] = await Promise.all([typescriptProject("newest"), pythonProject("newest")]);
  const servers = notesIn(node, python);
  for (const [{ folder }, file, importer, packageName, fileName] of [
    [node, "send-feedback.ts", "settings.ts", "askback-feedback", "./send-feedback.ts"],
    [python, "send_feedback.py", "notes.py", "askback_feedback", "send_feedback"],
  ] as const) {
    writeFileSync(join(folder, file), await read(`examples/drop-ins/${file}`));
    const source = readFileSync(join(folder, importer), "utf8");
    writeFileSync(join(folder, importer), source.replace(packageName, fileName));
  }
  return servers.map((notes) => ({ ...notes, name: `${notes.name}, ${whence}` }));
}

const released = await copied("as released", (path) =>
  run("git", ["-C", inRepository("."), "show", `${RELEASE}:${path}`]),
);
const frozen = await copied("as in examples", (path) => readFileSync(inRepository(path), "utf8"));

const askback = await serve();
after(askback.stop);

inEach([...released, ...frozen], (notes) => {
  test("askback serve records its report", async (t) => {
    const settings = { FEEDBACK_URL: askback.mcpUrl, FEEDBACK_KEY: askback.feedbackKey };
    const receipt = await (await connect(t, notes, settings)).send();
    assert.partialDeepStrictEqual(receipt, { recorded: true, message: RECORDED });
  });

  test("of a receipt with `fixed_in`, the agent gets the message that names the fix", async (t) => {
    const receipt = { recorded: true, id: "report_1", message: "This is fixed in version 1.3.0." };
    const standIn = await receiver(
      t,
      answers(200, JSON.stringify({ ...receipt, fixed_in: "1.3.0" })),
    );
    const agent = await connect(t, notes, { FEEDBACK_URL: standIn.url, FEEDBACK_KEY: "the-key" });
    assert.deepEqual(await agent.send(), receipt);
  });
});
