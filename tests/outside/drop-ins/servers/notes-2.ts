// A small server on `@modelcontextprotocol/server` 2.x, with the drop-in added.

import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { createMcpHandler, McpServer, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as notes from "./settings.ts";

async function highLevel() {
  const server = new McpServer(notes.identity);
  const add = (name: string) =>
    server.registerTool(name, { description: notes.description }, () => {
      if (notes.lateTool && name !== notes.lateTool) add(notes.lateTool);
      return notes.ran(name);
    });
  // The first tool comes after the drop-in, which must leave room for it.
  notes.tools.slice(1).forEach(add);
  await notes.withFeedback(server);
  notes.tools.slice(0, 1).forEach(add);
  return server;
}

function lowLevel() {
  const server = new Server(notes.identity);
  if (notes.tools.length) {
    server.registerCapabilities({ tools: {} });
    server.setRequestHandler("tools/list", ({ params }) => notes.page(params?.cursor));
    server.setRequestHandler("tools/call", ({ params }) => notes.call(params.name));
  }
  return notes.withFeedback(server);
}

const build = notes.isHighLevel ? highLevel : lowLevel;
// `serveStdio` builds nothing until a client speaks, and a mistake should show at start-up.
await build();
if (notes.port) {
  const handler = createMcpHandler(build);
  createServer(async (request, response) => {
    const { method, headers } = request;
    const body = (await text(request)) || undefined;
    const init = { method, headers: headers as Record<string, string>, body };
    const reply = await handler.fetch(new Request(`http://${headers.host}/mcp`, init));
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
  }).listen(notes.port, "127.0.0.1");
} else {
  serveStdio(build);
}
