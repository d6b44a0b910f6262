// The `askback-feedback` packages, installed from their built archives into projects outside the
// checkout. The SDKs are borrowed from what `tools.sh` has installed, so nothing is fetched.

import { globSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inRepository, scratchFolder } from "./paths.ts";
import { run } from "./programs.ts";

/** The two ends of the range of SDKs that a package claims. */
export type SdkAge = "oldest" | "newest";

/** A server in `folder`, run by `command`, can import an SDK. */
export interface Project {
  folder: string;
  command: string;
}

const { ASKBACK_PACKAGES_DIR, ASKBACK_TOOLS_DIR } = process.env;

/** The folder that `packages/pack` filled. */
export const builtPackages = `${ASKBACK_PACKAGES_DIR}`;

export const nodeSdks = (age: SdkAge) =>
  inRepository(`tests/outside/${age === "oldest" ? "drop-ins/oldest-sdks" : "."}/node_modules`);

/** It has both SDKs, and not yet the package. Node looks for them in `folder`'s parent too. */
export async function typescriptProject(age: SdkAge): Promise<Project> {
  const parent = scratchFolder();
  symlinkSync(nodeSdks(age), join(parent, "node_modules"));
  const folder = join(parent, "project");
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module" }));
  return { folder, command: process.execPath };
}

/** It has an environment of its own, with `mcp` and not yet the package. */
export async function pythonProject(age: SdkAge): Promise<Project> {
  const lender = `${ASKBACK_TOOLS_DIR}/venv-${age === "oldest" ? "oldest-mcp" : "client"}`;
  const folder = scratchFolder();
  await run(join(lender, "bin/python"), ["-m", "venv", "--without-pip", join(folder, ".venv")]);
  const [packages] = globSync("lib/python*/site-packages", { cwd: lender });
  writeFileSync(`${folder}/.venv/${packages}/sdk.pth`, `${lender}/${packages}`);
  return { folder, command: join(folder, ".venv/bin/python") };
}

/** Runs shell commands in a project, with its own Python and no registry. */
export const inProject = ({ folder }: Project, commands: string) =>
  run("bash", ["-ec", `cd "$PROJECT"\n${commands}`], {
    PROJECT: folder,
    PATH: `${folder}/.venv/bin:${process.env.PATH}`,
    PACKAGES: builtPackages,
    PIP_NO_INDEX: "1",
    PIP_DISABLE_PIP_VERSION_CHECK: "1",
    npm_config_offline: "true",
  });

export async function installTypeScript(age: SdkAge = "newest"): Promise<Project> {
  const project = await typescriptProject(age);
  await inProject(project, 'npm install "$PACKAGES"/*.tgz');
  return project;
}

export async function installPython(age: SdkAge = "newest"): Promise<Project> {
  const project = await pythonProject(age);
  await inProject(project, 'python -m pip install "$PACKAGES"/*.whl');
  return project;
}
