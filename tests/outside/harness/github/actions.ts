// Just enough of GitHub Actions to run an example's workflow, job by job, each in a new clone.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { parse } from "yaml";
import { inRepository, scratchFolder } from "../paths.ts";
import { type Environment, run } from "../programs.ts";
import { git, plainGit, REPOSITORY, type Repository } from "./repository.ts";

interface Step {
  id?: string;
  if?: string;
  uses?: string;
  with?: { path?: string; "persist-credentials"?: boolean };
  env?: Environment;
  run?: string;
}

interface Job {
  needs?: string | string[];
  if?: string;
  permissions: Record<string, string>;
  outputs?: Environment;
  steps: Step[];
}

export interface Workflow {
  permissions: object;
  env: Environment;
  jobs: Record<string, Job>;
}

export interface Trigger {
  event_name: string;
  event: object;
}

/** Takes the place of the step `agent`. `script` is that step, for bash, with its settings. */
export type AgentStep = (step: { script: string; checkout: string; temp: string }) => unknown;

export interface Run extends Trigger {
  repository: Repository;
  /** Its variables and its secrets. */
  settings: Environment;
  agent: AgentStep;
}

export const readWorkflow = (path: string): Workflow =>
  parse(readFileSync(inRepository(path), "utf8"));

/** The examples' expressions are JavaScript too, once a missing member is no error. */
function evaluate(expression: string, contexts: object): unknown {
  const startsWith = (text: string | null, start: string) => text?.startsWith(start);
  return runInNewContext(expression.replaceAll(".", "?."), { ...contexts, startsWith });
}

function fill(values: Environment | undefined, contexts: object): Environment {
  const filled = (text: string) =>
    text.replaceAll(/\$\{\{(.*?)\}\}/g, (_, inner) => String(evaluate(inner, contexts) ?? ""));
  return Object.fromEntries(Object.entries(values ?? {}).map(([name, it]) => [name, filled(it)]));
}

const exported = ([name, value]: [string, string]) =>
  `export ${name}='${value.replaceAll("'", "'\\''")}'`;

/** Gives the names of the jobs that ran. A step that fails is an error, with what it printed. */
export async function runWorkflow(workflow: Workflow, given: Run): Promise<string[]> {
  const { event_name, event, repository, settings } = given;
  const needs: Record<string, { outputs: Environment }> = {};
  const artifact = scratchFolder();

  for (const [name, job] of Object.entries(workflow.jobs)) {
    const temp = scratchFolder();
    const steps: typeof needs = {};
    const token = Object.entries(job.permissions).map((it) => it.join(":"));
    const github = { event_name, event, token: token.join(), workspace: "" };
    const contexts = { github, needs, steps, runner: { temp }, vars: settings, secrets: settings };
    const isDue = (it: Job | Step) => !it.if || evaluate(it.if, contexts);
    if (![job.needs ?? []].flat().every((it) => it in needs) || !isDue(job)) continue;

    const checkout = await repository.clone();
    github.workspace = checkout;
    const runner = {
      ...plainGit,
      PULL_REQUESTS: repository.pullRequestLog,
      RUNNER_TEMP: temp,
      GITHUB_EVENT_PATH: join(temp, "event.json"),
      GITHUB_OUTPUT: join(temp, "output"),
      GITHUB_STEP_SUMMARY: join(temp, "summary"),
      GITHUB_REPOSITORY: REPOSITORY,
      GITHUB_RUN_ID: "1",
    };
    writeFileSync(runner.GITHUB_EVENT_PATH, JSON.stringify(event));

    async function use({ uses = "", with: inputs = {} }: Step) {
      const { path = "" } = fill({ path: inputs.path ?? "" }, contexts);
      if (uses.startsWith("actions/upload-artifact@")) cpSync(path, artifact, { recursive: true });
      else if (uses.startsWith("actions/download-artifact@"))
        cpSync(artifact, path, { recursive: true });
      else if (!uses.startsWith("actions/checkout@")) assert.fail(`No stand-in for ${uses}`);
      else if (!token.includes("contents:write") || inputs["persist-credentials"] === false) {
        await git(checkout, "config", "remote.origin.pushurl", join(temp, "no-right-to-push"));
      }
    }

    async function execute(step: Step) {
      // GitHub pastes an expression into the script as code.
      assert.doesNotMatch(step.run ?? "", /\$\{\{/);
      const env = { ...runner, ...fill({ ...workflow.env, ...step.env }, contexts) };
      const script = join(scratchFolder(), "step.sh");
      const start = ["set -eo pipefail", `cd "${checkout}"`, `PATH="${import.meta.dirname}:$PATH"`];
      writeFileSync(script, [...start, ...Object.entries(env).map(exported), step.run].join("\n"));
      writeFileSync(runner.GITHUB_OUTPUT, "");
      await (step.id === "agent" ? given.agent({ script, checkout, temp }) : run("bash", [script]));
      const lines = readFileSync(runner.GITHUB_OUTPUT, "utf8").split("\n");
      steps[step.id ?? ""] = { outputs: Object.fromEntries(lines.map((it) => it.split("="))) };
    }

    for (const step of job.steps) {
      // What `install` fetches is here already.
      if (isDue(step) && step.id !== "install") await (step.uses ? use(step) : execute(step));
    }
    needs[name] = { outputs: fill(job.outputs, contexts) };
  }
  return Object.keys(needs);
}
