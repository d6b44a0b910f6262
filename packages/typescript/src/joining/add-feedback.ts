import { setTimeout as delay } from "node:timers/promises";
import { definition } from "../definition.ts";
import { type Destination, send } from "../destinations/destination.ts";
import { read } from "../report.ts";
import { clientName, ServerVersion } from "./identities.ts";
import {
  callFallback,
  hasTool,
  hasToolAtStart,
  isOn,
  leaveRoomForTools,
  listFallback,
  type Page,
} from "./own-tools.ts";
import type { Fields, McpServer, Server, Transport } from "./sdk.ts";
import { type Exchange, tap } from "./tap.ts";

/** Leaves a little of the promised 2 s for the way back to the agent. */
const PATIENCE_MS = 1_800;
/** The part of that which the server may spend on listing its own tools. */
const LISTING_MS = 500;

export interface Options {
  /** For a server that has a `send_feedback` of its own. */
  toolName?: string | undefined;
  /** Goes with each report, to say whose installation it came from. */
  workspace?: string | undefined;
}

/**
 * Adds the `send_feedback` tool to the `McpServer` or `Server` of either SDK. Await it before
 * connecting. `product` is the name by which agents know the server. Fails if the tool's name is
 * taken.
 */
export async function addFeedback(
  host: Server | McpServer,
  product: string,
  destination: Destination,
  { toolName = "send_feedback", workspace }: Options = {},
): Promise<void> {
  const server = "registerCapabilities" in host ? host : host.server;
  server.registerCapabilities({ tools: {} });
  if ("registerTool" in host) leaveRoomForTools(host);
  if (await hasToolAtStart(server, toolName)) {
    throw new Error(
      `the server already has a tool \`${toolName}\`; rename this one with \`toolName\``,
    );
  }
  const version = new ServerVersion();

  // Both look again, since a tool of the same name that the server gains later comes first.
  async function listed(exchange: Exchange, page: Page): Promise<Page> {
    if (page.nextCursor != null || isOn(page, toolName)) return page;
    const isLaterPage = exchange.request.params?.cursor != null;
    if (isLaterPage && (await hasTool(server, toolName, exchange))) return page;
    return { ...page, tools: [...page.tools, definition(toolName, product)] };
  }

  async function call(exchange: Exchange): Promise<void> {
    const until = AbortSignal.timeout(PATIENCE_MS);
    const isTaken = version.find(exchange).then(() => hasTool(server, toolName, exchange));
    if (await Promise.race([isTaken, delay(LISTING_MS, false, { ref: false })])) {
      return exchange.forward();
    }
    exchange.answer(async () => {
      const report = read((exchange.request.params?.arguments ?? {}) as Fields, {
        surface: "mcp",
        client: clientName(server, exchange.request),
        workspace,
        server_version: version.known,
      });
      const receipt = await send(destination, product, report, until);
      // Never `isError`: a model would take that for a failure of its own task.
      const content = [{ type: "text", text: JSON.stringify(receipt) }];
      return { content, structuredContent: receipt, isError: false };
    });
  }

  function intercept(exchange: Exchange): void | Promise<void> {
    const { method, params } = exchange.request;
    switch (method) {
      case "initialize":
        return exchange.forward({
          async amend(greeting) {
            version.learn(greeting);
            return greeting;
          },
        });
      case "tools/list":
        return exchange.forward({
          fallback: listFallback(server),
          amend: (page) => listed(exchange, page as Page),
        });
      case "tools/call":
        if (params?.name === toolName) return call(exchange);
        return exchange.forward({ fallback: callFallback(server) });
      default:
        return exchange.forward();
    }
  }

  const connect = server.connect.bind(server);
  server.connect = (transport: Transport) => {
    tap(server, transport, intercept);
    return connect(transport);
  };
}
