// `askback wrap`, and the official servers to put behind it.

import { readFileSync } from "node:fs";
import type { Deployment } from "./deployment.ts";
import { binary, inRepository } from "./paths.ts";

export const officialServer = (name: "everything" | "filesystem") =>
  inRepository(`tests/outside/node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);

/** What a stdio transport needs to start it. */
export const wrapped = ({ mcpUrl, key }: Pick<Deployment, "mcpUrl" | "key">, args: string[]) => ({
  command: binary("askback"),
  args: ["wrap", ...args],
  env: { ASKBACK_URL: mcpUrl, ASKBACK_KEY: key },
  stderr: "ignore" as const,
});

/** The first code block under that client's heading in the docs. */
export function recipeFor(client: string): string {
  const docs = readFileSync(inRepository("docs/gateway.md"), "utf8");
  const block = docs.split(`### ${client}\n`)[1]?.match(/^```\w+\n(.*?)^```/ms)?.[1];
  if (!block) throw new Error(`The docs have no recipe for ${client}`);
  return block;
}
