// The packages as docs/drop-ins.md has people install and add them.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  builtPackages,
  inProject,
  nodeSdks,
  type Project,
  pythonProject,
  typescriptProject,
} from "../harness/packages.ts";
import { inRepository } from "../harness/paths.ts";
import { connect, rust } from "./notes.ts";
import { receiver } from "./receiver.ts";

const read = (path: string) => readFileSync(inRepository(path), "utf8");
const blocks = read("docs/drop-ins.md").split(/^```\w*\n/m);

function documented(start: string): string {
  const block = blocks.find((text) => text.startsWith(start));
  assert.ok(block, `No block of the docs starts with ${start}`);
  return block;
}

/** Installs the package, and writes a server around the documented lines. */
async function follow(project: Project, install: string, file: string, source: string) {
  cpSync(builtPackages, join(project.folder, "packages"), { recursive: true });
  await inProject(project, documented(install));
  const path = join(project.folder, file);
  writeFileSync(path, source);
  return { ...rust, command: project.command, args: [path] };
}

const typescriptServer = (lines: string) => `
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
const server = new McpServer({ name: "files", version: "1.0.0" });
${lines}
await server.connect(new StdioServerTransport());`;

const pythonServer = (lines: string) => `
from mcp.server import MCPServer
server = MCPServer("files")
${lines}
server.run()`;

const EXAMPLE_URL = "https://example.com/feedback";

for (const age of ["oldest", "newest"] as const) {
  test(`TypeScript, on the ${age} SDKs: the documented lines work, and have types`, async (t) => {
    const [hook, project] = await Promise.all([receiver(t), typescriptProject(age)]);
    const lines = documented("import { addFeedback").replace(EXAMPLE_URL, hook.url);
    const server = await follow(project, "npm install", "server.ts", typescriptServer(lines));
    await (await connect(t, server, {})).send();
    assert.equal(hook.json().data.product, "Acme Files");

    // The test servers are of both SDKs, and of both levels.
    cpSync(join(import.meta.dirname, "servers"), project.folder, { recursive: true });
    const misuse = `import { webhook } from "askback-feedback";
      // @ts-expect-error
      webhook("", { format: "fax" });`;
    writeFileSync(join(project.folder, "misuse.ts"), misuse);
    const types = `--types node --typeRoots "${nodeSdks("newest")}/@types"`;
    const strictly = "--strict --noEmit --skipLibCheck --allowImportingTsExtensions";
    await inProject(project, `tsc --module nodenext ${strictly} ${types} ./*.ts`);
  });
}

test("Python: the documented lines work, and have types", async (t) => {
  const [hook, project] = await Promise.all([receiver(t), pythonProject("newest")]);
  const lines = documented("from askback_feedback").replace(EXAMPLE_URL, hook.url);
  const server = await follow(project, "python -m pip", "server.py", pythonServer(lines));
  await (await connect(t, server, {})).send();
  assert.equal(hook.json().data.product, "Acme Files");

  // The linter checks the types themselves. A user's checker reads them only with this marker.
  await inProject(project, "ls .venv/lib/*/site-packages/askback_feedback/py.typed");
});

test("the packages have the workspace's version, and claim no SDK older than is tested", () => {
  const npm = JSON.parse(read("packages/typescript/package.json"));
  const pyproject = read("packages/python/pyproject.toml");
  const versionIn = (toml: string) => toml.match(/^version = "(.+)"/m)?.[1];
  const version = versionIn(read("Cargo.toml"));
  assert.deepEqual([npm.version, versionIn(pyproject)], [version, version]);

  for (const [sdk, range] of Object.entries(npm.peerDependencies)) {
    const manifest = readFileSync(join(nodeSdks("oldest"), sdk, "package.json"), "utf8");
    assert.equal(range, `^${JSON.parse(manifest).version}`);
  }
  const oldestMcp = read("tests/outside/requirements/oldest-mcp.txt").match(/^mcp==(.+)/m)?.[1];
  assert.ok(pyproject.includes(`"mcp>=${oldestMcp},`));
});
