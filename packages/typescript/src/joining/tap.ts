// A place between a server and its transport. The SDKs have no public way to wrap a handler that
// is already set, and `registerTool` would refuse an incomplete call before the tool saw it.

import { randomUUID } from "node:crypto";
import type { Fields, Handler, Id, Message, Request, Server, Transport } from "./sdk.ts";

type Amend = (result: Fields) => Promise<Fields>;

/** A client's request, which the server has not seen yet. */
export interface Exchange {
  request: Request;
  /** Hands it to the server. `fallback` stands in for the server's `fallbackRequestHandler`. */
  forward(how?: { fallback?: Handler; amend?: Amend }): void;
  /** Answers it in the server's place. The SDK still frames the result, and honours a cancellation. */
  answer(work: () => Promise<Fields>): void;
  /** Asks the server something else, with this client's credentials. The client sees none of it. */
  ask(method: string, params: Fields, fallback?: Handler): Promise<Fields>;
}

/** Has `intercept` take every request. Call it before the server connects to the transport. */
export function tap(
  server: Server,
  transport: Transport,
  intercept: (exchange: Exchange) => void | Promise<void>,
): void {
  const { start } = transport;
  // A server sets its callbacks just before it starts the transport.
  transport.start = () => {
    transport.start = start;
    interpose(server, transport, intercept);
    return transport.start();
  };
}

function interpose(...[server, transport, intercept]: Parameters<typeof tap>): void {
  const { onmessage, onclose, send } = transport;
  const amendments = new Map<unknown, Amend>();
  const asked = new Map<unknown, { onBehalfOf: Id; settle(response: Message): void }>();
  let isOpen = true;

  function deliver(request: Request, extra: unknown, fallback?: Handler): void {
    // By now the server may have another client, who would get the answer.
    if (!isOpen) return;
    // The handler is chosen at once, so no other request meets this one's fallback.
    const own = server.fallbackRequestHandler;
    server.fallbackRequestHandler = fallback ?? own;
    try {
      onmessage?.(request, extra);
    } finally {
      server.fallbackRequestHandler = own;
    }
  }

  const exchange = (request: Request, extra: unknown): Exchange => ({
    request,
    forward({ fallback, amend } = {}) {
      if (amend) amendments.set(request.id, amend);
      deliver(request, extra, fallback);
    },
    answer: (work) => deliver({ ...request, method: "askback-feedback/report" }, extra, work),
    ask: (method, params, fallback) =>
      new Promise((resolve, reject) => {
        const id = randomUUID();
        const settle = ({ result, error }: Message) => (result ? resolve(result) : reject(error));
        asked.set(id, { onBehalfOf: request.id, settle });
        const { progressToken: _, ..._meta } = request.params?._meta ?? {};
        deliver({ jsonrpc: "2.0", id, method, params: { ...params, _meta } }, extra, fallback);
      }),
  });

  transport.onmessage = (message, extra) => {
    if (message.method === "notifications/cancelled") amendments.delete(message.params?.requestId);
    if (message.method === undefined || message.id === undefined) {
      return onmessage?.(message, extra);
    }
    intercept(exchange(message as Request, extra))?.catch((error) => transport.onerror?.(error));
  };

  transport.send = async (message, options) => {
    if (message.method !== undefined) {
      // An HTTP transport knows only its client's ids.
      const relatedRequestId = asked.get(options?.relatedRequestId)?.onBehalfOf;
      const route = relatedRequestId === undefined ? options : { ...options, relatedRequestId };
      return send.call(transport, message, route);
    }
    const [question, amend] = [take(asked, message.id), take(amendments, message.id)];
    if (question) return question.settle(message);
    const { result } = message;
    const response = amend && result ? { ...message, result: await amend(result) } : message;
    return send.call(transport, response, options);
  };

  transport.onclose = () => {
    isOpen = false;
    onclose?.();
  };
}

function take<Value>(from: Map<unknown, Value>, key: unknown): Value | undefined {
  const value = from.get(key);
  from.delete(key);
  return value;
}
