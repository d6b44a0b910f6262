// A bare repository that stands in for one on GitHub, with the examples installed as their READMEs say.

import { cpSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { dirname, join } from "node:path";
import { inRepository, scratchFolder } from "../paths.ts";
import { run } from "../programs.ts";

export const REPOSITORY = "acme/calendar";

export const plainGit = { GIT_CONFIG_GLOBAL: devNull };

export const git = async (folder: string, ...args: string[]) =>
  (await run("git", ["-C", folder, ...args], plainGit)).trim();

export type Repository = Awaited<ReturnType<typeof repositoryWith>>;

/** Clones are made in `parent`, and so find any packages that are installed there. */
export async function repositoryWith(files: Record<string, string>, parent = scratchFolder()) {
  const [origin, first] = [scratchFolder(), scratchFolder()];
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(first, name)), { recursive: true });
    writeFileSync(join(first, name), text);
  }
  for (const name of ["mcp.json", "askback.sh", "group.sh", "propose.sh"]) {
    cpSync(inRepository(`examples/triage/${name}`), join(first, ".github/triage", name));
  }
  await git(first, "init", "--initial-branch=main");
  await git(first, "add", "--all");
  await git(
    first,
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
    "commit",
    "-mStart",
  );
  await git(origin, "clone", "--bare", first, ".");
  const pullRequestLog = join(origin, "pull-requests");
  writeFileSync(pullRequestLog, "");

  return {
    origin,
    pullRequestLog,
    async clone(branch = "main") {
      const folder = mkdtempSync(join(parent, "clone-"));
      await git(folder, "clone", `--branch=${branch}`, origin, ".");
      return folder;
    },
    branches: async () => (await git(origin, "branch", "--format=%(refname:short)")).split("\n"),
    changedOn: async (branch: string) =>
      (await git(origin, "diff", "--name-only", "main", branch)).split("\n"),
    pullRequests: (): { flags: string[]; body: string }[] =>
      readFileSync(pullRequestLog, "utf8")
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}
