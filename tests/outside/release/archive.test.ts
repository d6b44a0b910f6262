// The archive away from the checkout. The stack's tests deploy its template.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { unpack } from "../harness/archive.ts";
import { serveAndAsk } from "../harness/installed.ts";
import { inRepository } from "../harness/paths.ts";
import { run } from "../harness/programs.ts";

const folder = await unpack();
const askback = join(folder, "askback");
process.chdir(folder);

test("it holds what was built, and otherwise only files that Git tracks", async () => {
  const tracked = (await run("git", ["-C", inRepository("."), "ls-files"])).split("\n");
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));

  assert.deepEqual(files.filter((file) => !tracked.includes(file)).sort(), [
    "askback",
    ...["bash", "fish", "zsh"].map((shell) => `completions/askback.${shell}`),
    ...["answer", "mcp", "notifier", "sweeper"].map((name) => `functions/${name}.zip`),
    "packages/askback-feedback-0.1.0.tgz",
    "packages/askback_feedback-0.1.0-py3-none-any.whl",
  ]);
  for (const file of ["README.md", "LICENSE-MIT", "LICENSE-APACHE", "docs/deployment.md"]) {
    assert.ok(files.includes(file), file);
  }
});

test("its template asks for no build", () => {
  assert.doesNotMatch(readFileSync("template.yaml", "utf8"), /Metadata|BuildMethod/);
});

test("its command prints the workspace's version", async () => {
  const version = readFileSync(inRepository("Cargo.toml"), "utf8").match(/^version = "(.+)"/m);
  assert.equal(await run(askback, ["--version"]), `askback ${version?.[1]}\n`);
});

test("bash completes a subcommand with its script", async () => {
  const typing = `source completions/askback.bash
    COMP_WORDS=(askback doc) COMP_CWORD=1
    _askback askback doc askback
    echo "\${COMPREPLY[@]}"`;
  assert.equal(await run("bash", ["-c", typing]), "doctor\n");
});

test("its command serves, asks and gets its answer", (t) => serveAndAsk(askback, t));
