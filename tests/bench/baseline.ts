// The least that a stateless server on the official TypeScript SDK needs in order to read a question
// on Lambda. Unlike askback, it checks no credential, so it makes one read and not three.

import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { DynamoDBClient, GetItemCommand } from "@aws-sdk/client-dynamodb";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { z } from "zod";

interface UrlEvent {
  rawPath: string;
  headers: Record<string, string>;
  body: string;
}

const table = new DynamoDBClient({});

async function handle({ rawPath, headers, body }: UrlEvent): Promise<object> {
  const server = new McpServer({ name: "baseline", version: "1" });
  server.registerTool("wait_for_answer", { inputSchema: { id: z.string() } }, async ({ id }) => {
    const Key = { pk: { S: `QUESTION#${id}` }, sk: { S: "QUESTION" } };
    const read = new GetItemCommand({
      TableName: process.env.ASKBACK_TABLE,
      Key,
      ConsistentRead: true,
    });
    return { content: [{ type: "text", text: JSON.stringify((await table.send(read)).Item) }] };
  });
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  const call = new Request(`https://${headers.host}${rawPath}`, { method: "POST", headers, body });
  const response = await transport.handleRequest(call);
  return { statusCode: response.status, body: await response.text() };
}

function runtime(path: string, body?: string): Promise<IncomingMessage> {
  const url = `http://${process.env.AWS_LAMBDA_RUNTIME_API}/2018-06-01/runtime/invocation/${path}`;
  return new Promise((resolve) =>
    request(url, { method: body ? "POST" : "GET" }, resolve).end(body),
  );
}

async function serve(): Promise<never> {
  for (;;) {
    const next = await runtime("next");
    const reply = await handle(JSON.parse(await text(next)));
    await text(
      await runtime(
        `${next.headers["lambda-runtime-aws-request-id"]}/response`,
        JSON.stringify(reply),
      ),
    );
  }
}

void serve();
