// A small server on `@modelcontextprotocol/sdk` 1.x, with the drop-in added.

import { createServer } from "node:http";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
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
    server.setRequestHandler(ListToolsRequestSchema, ({ params }) => notes.page(params?.cursor));
    server.setRequestHandler(CallToolRequestSchema, ({ params }) => notes.call(params.name));
  }
  return notes.withFeedback(server);
}

const build = notes.isHighLevel ? highLevel : lowLevel;
if (notes.port) {
  createServer(async (request, response) => {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await (await build()).connect(transport);
    await transport.handleRequest(request, response);
  }).listen(notes.port, "127.0.0.1");
} else {
  await (await build()).connect(new StdioServerTransport());
}
