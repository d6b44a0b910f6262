// The tools that a server has without this package.

import type { Fields, Handler, McpServer, Server, Transport } from "./sdk.ts";
import { type Exchange, tap } from "./tap.ts";

/** Ends the search of a list whose cursors go round in a circle. */
const MOST_PAGES = 1_000;

export type Page = { tools: { name: string }[]; nextCursor?: string };

export const isOn = (page: Page, name: string) => page.tools.some((tool) => tool.name === name);

/** Answers `tools/list` for a server that has no handler for it. */
export function listFallback(server: Server): Handler {
  const own = server.fallbackRequestHandler as Handler | undefined;
  return async (request, context) => {
    try {
      const page = (await own?.(request, context)) as Page | undefined;
      if (page?.tools) return page;
    } catch {
      // A fallback need not know about tools.
    }
    return { tools: [] };
  };
}

/** Answers `tools/call` for a server that has no handler for it. */
export function callFallback(server: Server): Handler {
  const unknown: Handler = async ({ params }) => {
    throw Object.assign(new Error(`Unknown tool: ${params?.name}`), { code: -32602 });
  };
  return (server.fallbackRequestHandler as Handler | undefined) ?? unknown;
}

export async function hasTool(server: Server, name: string, { ask }: Exchange): Promise<boolean> {
  let params: Fields = {};
  try {
    for (let pages = 0; pages < MOST_PAGES; pages++) {
      const page = (await ask("tools/list", params, listFallback(server))) as Page;
      if (isOn(page, name)) return true;
      if (page.nextCursor == null) break;
      params = { cursor: page.nextCursor };
    }
  } catch {
    // A server may refuse to list for a client that has not signed in.
  }
  return false;
}

/** Listing takes a connection, so this makes one with nobody at the other end, and closes it. */
export async function hasToolAtStart(server: Server, name: string): Promise<boolean> {
  const nobody: Transport = {
    start: async () => {},
    async send({ id }) {
      if (id !== undefined) throw new Error("no client is connected");
    },
    close: async () => nobody.onclose?.(),
  };
  const found = Promise.withResolvers<boolean>();
  tap(server, nobody, (exchange) => found.resolve(hasTool(server, name, exchange)));

  // Servers end their process, or let go of what they hold, in `onclose`.
  const { onclose } = server;
  await server.connect(nobody);
  server.onclose = undefined;
  try {
    nobody.onmessage?.({ jsonrpc: "2.0", id: 0, method: "tools/list" });
    return await found.promise;
  } finally {
    await nobody.close();
    server.onclose = onclose;
  }
}

/** An `McpServer` sets its handlers with its first tool, and cannot do so once it is connected. */
export function leaveRoomForTools(host: McpServer): void {
  try {
    host.server.assertCanSetRequestHandler("tools/list");
    host.server.assertCanSetRequestHandler("tools/call");
  } catch {
    return;
  }
  host.registerTool("placeholder", {} as never, (() => {}) as never).remove();
}
