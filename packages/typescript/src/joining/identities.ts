// Which client sent a report, and which version of the server took it.

import type { Fields, Request, Server } from "./sdk.ts";
import type { Exchange } from "./tap.ts";

// From revision 2026-07-28 there is no handshake, and each message carries these in its `_meta`.
const REVISION = "io.modelcontextprotocol/protocolVersion";
const CLIENT = "io.modelcontextprotocol/clientInfo";
const SERVER = "io.modelcontextprotocol/serverInfo";

export function clientName(server: Server, { params }: Request): unknown {
  return ((params?._meta?.[CLIENT] ?? server.getClientVersion()) as Fields | undefined)?.name;
}

/** A server tells its version only to clients, so this reads it from what they are told. */
export class ServerVersion {
  known: unknown;

  /** Takes the result of `initialize` or of `server/discover`. */
  learn(greeting: Fields): void {
    const info = (greeting._meta as Fields | undefined)?.[SERVER] ?? greeting.serverInfo;
    this.known = (info as Fields | undefined)?.version;
  }

  /** Greets a server that no client has greeted, as is usual over stateless HTTP. */
  async find({ request, ask }: Exchange): Promise<void> {
    if (this.known !== undefined) return;
    const greeting = request.params?._meta?.[REVISION]
      ? ask("server/discover", {})
      : ask("initialize", {
          protocolVersion: "2025-11-25",
          capabilities: {},
          clientInfo: { name: "", version: "" },
        });
    // A report is worth sending without a version.
    this.learn(await greeting.catch(() => ({})));
  }
}
