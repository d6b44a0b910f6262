// The public members that this package uses, which both SDKs have. It imports neither, so that a
// server needs only its own.

export type Fields = Record<string, unknown>;
export type Id = string | number;

export interface Request {
  jsonrpc: "2.0";
  id: Id;
  method: string;
  params?: Fields & { _meta?: Fields };
}

/** A request, a notification or a response. */
export type Message = Partial<Request> & { result?: Fields; error?: { message: string } };

export type Handler = (request: Request, context: unknown) => Promise<unknown>;

export interface Transport {
  start(): Promise<void>;
  send(message: Message, options?: { relatedRequestId?: Id }): Promise<void>;
  close(): Promise<void>;
  onmessage?: (message: Message, extra?: unknown) => void;
  onerror?: (error: Error) => void;
  onclose?: () => void;
}

export interface Server {
  connect(transport: unknown): Promise<void>;
  registerCapabilities(capabilities: { tools: Record<string, never> }): void;
  assertCanSetRequestHandler(method: string): void;
  getClientVersion(): { name: string } | undefined;
  /** A `Handler`, whose arguments each SDK types in its own way. */
  fallbackRequestHandler?: unknown;
  onclose?: (() => void) | undefined;
}

export interface McpServer {
  server: Server;
  registerTool(name: string, config: never, callback: never): { remove(): void };
}
