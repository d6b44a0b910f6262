// A new user's computer: an empty home folder, a project, and one agent client with its model.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import type { TestContext } from "node:test";
import { promisify } from "node:util";
import { binary, inRepository, scratchFolder } from "../paths.ts";
import { type Environment, run } from "../programs.ts";
import { inTerminal } from "../terminal.ts";
import type { AgentClient } from "./clients.ts";
import { scriptedModel, type ToolCall } from "./model.ts";

/** The clients call their makers, so they run only where there is no way out. */
export const skip =
  Object.keys(networkInterfaces()).join() !== "lo" &&
  `no network namespace with loopback alone: ${process.env.ASKBACK_NO_NAMESPACE}`;

export type Computer = Awaited<ReturnType<typeof computerWith>>;

export async function computerWith(client: AgentClient, t: TestContext, settings: Environment) {
  assert.equal(skip, false);
  const model = await scriptedModel(client.api);
  t.after(model.stop);
  const [home, project, bin] = [scratchFolder(), scratchFolder(), scratchFolder()];
  await run("git", ["init", "--quiet", project]);
  symlinkSync(binary("askback"), join(bin, "askback"));
  // Install scripts are not run, and Claude Code's would put this in place.
  const claude = `@anthropic-ai/claude-code-linux-${process.arch}/claude`;
  symlinkSync(inRepository(`tests/outside/node_modules/${claude}`), join(bin, "claude"));

  function write(name: string, text: string) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  const { env: forModel, files } = client.usingModel(model.url);
  for (const [name, text] of Object.entries(files)) write(name, text);
  const env = { HOME: home, PATH: `${bin}:${process.env.PATH}`, ...forModel, ...settings };

  /** With no terminal and no input. */
  function shell(script: string) {
    const running = promisify(execFile)("bash", ["-c", script], { cwd: project, env });
    running.child.stdin?.end();
    t.after(() => running.child.kill());
    return running;
  }

  /** `output` comes when the client ends, which it must not do in the middle of a call. */
  async function playModel(output: Promise<string>) {
    const ended = output.then((printed) => assert.fail(`It ended: ${printed}`));
    const nextTurn = () => Promise.race([model.nextTurn(), ended]);
    let turn = await nextTurn();
    return {
      firstRequest: turn.request,
      /** Gives the result as the model is shown it. */
      async call(call: ToolCall): Promise<string> {
        turn.reply(call);
        turn = await nextTurn();
        return turn.result;
      },
      endTurn: () => turn.reply(),
    };
  }

  return {
    home,
    project,
    bin,
    env,
    shell,

    /** Adds to a JSON file in the home folder. */
    addSettings(name: string, more: object) {
      const path = join(home, name);
      const present = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
      write(name, JSON.stringify({ ...present, ...more }));
    },

    /** Starts an unattended run, whose model the test then plays. */
    async startAgent(command: string) {
      const running = shell(`exec ${command}`);
      const played = await playModel(running.then(({ stdout, stderr }) => stdout + stderr));
      return {
        ...played,
        async finish() {
          played.endTurn();
          return await running;
        },
      };
    },

    /** The same in a terminal, with someone at the keyboard. */
    async startSession(command: string) {
      const terminal = inTerminal(`exec ${command}`, project, env);
      t.after(terminal.stop);
      return { ...(await playModel(terminal.ended().then(({ screen }) => screen))), terminal };
    },
  };
}
