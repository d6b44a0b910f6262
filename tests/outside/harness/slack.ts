// A Slack workspace that we did not write: `emulate` serves the Web API, and Slack's SDK validates
// blocks and signs presses.

import assert from "node:assert/strict";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { createEmulator } from "emulate";
import { z } from "zod";
import { OWNER } from "./deployment.ts";
import { eventually } from "./eventually.ts";
import { freePort, listen } from "./loopback.ts";
import { pythonScript, pythonTool } from "./paths.ts";
import { run } from "./programs.ts";
import { FIRST, SECOND } from "./teams.ts";

export const SLACK_TOKEN = "xoxb-outside-tests";
export const SIGNING_SECRET = "0123456789abcdef0123456789abcdef";

const Button = z.looseObject({ text: z.looseObject({ text: z.string() }) });
const Block = z.looseObject({ type: z.string(), elements: z.array(z.unknown()).optional() });
const Message = z.looseObject({
  ts: z.string(),
  text: z.string(),
  blocks: z.array(Block).default([]),
});
const Id = z.object({ id: z.string() });

export type SlackMessage = z.infer<typeof Message> & { channel: string };

export const buttonsIn = (message: SlackMessage) =>
  message.blocks
    .filter((it) => it.type === "actions")
    .flatMap((it) => z.array(Button).parse(it.elements));

const sdk = (...args: string[]) =>
  run(pythonTool("client", "python"), [pythonScript("slack_checks.py"), ...args]);

/** `deliver` posts to askback's route for presses. */
export async function startSlack(
  deliver: (init: RequestInit) => Promise<Response>,
  scopes: string[],
) {
  const users = [OWNER, FIRST, SECOND].map((email) => ({ name: email.split("@")[0] ?? "", email }));
  const tester = "xoxb-the-tests-own";
  const tokens = [
    { token: SLACK_TOKEN, user: "askback", scopes },
    { token: tester, user: "askback" },
  ];
  const seed = {
    slack: {
      strict_scopes: true,
      users: [...users, { name: "askback" }],
      channels: [{ name: "deploys" }],
      tokens,
    },
  };
  const emulator = await createEmulator({ service: "slack", port: await freePort(), seed });
  const origin = emulator.url.replace("localhost", "127.0.0.1");

  const post = (path: string, body: string | URLSearchParams, token: string) =>
    fetch(origin + path, {
      method: "POST",
      headers: { authorization: token, "content-type": "application/x-www-form-urlencoded" },
      body,
    });
  const call = async (method: string, fields: Record<string, string> = {}) => {
    const reply = await post(`/api/${method}`, new URLSearchParams(fields), `Bearer ${tester}`);
    return z.looseObject({ ok: z.literal(true) }).parse(await reply.json());
  };

  // In front of the emulator, to keep what askback sends, and to be slow on demand.
  const sent: { method: string; fields: Record<string, string> }[] = [];
  let delay = 0;
  const front = await listen(
    createServer(async (request, reply) => {
      const [path, body] = [request.url ?? "", await text(request)];
      await setTimeout(delay);
      const answer = await post(path, body, request.headers.authorization ?? "");
      sent.push({
        method: path.replace("/api/", ""),
        fields: Object.fromEntries(new URLSearchParams(body)),
      });
      reply.writeHead(answer.status).end(await answer.text());
    }),
  );

  const idOf = async (email: string) =>
    Id.parse((await call("users.lookupByEmail", { email })).user).id;
  const { channels } = await call("conversations.list");
  const channel =
    z
      .array(Id.extend({ name: z.string() }))
      .parse(channels)
      .find((it) => it.name === "deploys")?.id ?? "";

  async function send(email: string, payload: object): Promise<Response> {
    const whole = { ...payload, user: { id: await idOf(email) } };
    const body = new URLSearchParams({ payload: JSON.stringify(whole) }).toString();
    const time = String(Math.floor(Date.now() / 1000));
    const signature = (await sdk("sign", SIGNING_SECRET, time, body)).trim();
    const headers = {
      "content-type": "application/x-www-form-urlencoded",
      "x-slack-request-timestamp": time,
      "x-slack-signature": signature,
    };
    const reply = await deliver({ method: "POST", headers, body });
    assert.equal(reply.status, 200);
    return reply;
  }

  return {
    api: `http://127.0.0.1:${front.port}`,
    channel,
    idOf,
    sent: (method: string) => sent.filter((it) => it.method === method).map((it) => it.fields),
    replyAfter(milliseconds: number) {
      delay = milliseconds;
    },

    /** In the channel, or with an address in that person's direct messages, once it says all of these. */
    async messageSaying(to: string, ...phrases: string[]): Promise<SlackMessage> {
      const opened =
        to === channel
          ? { id: channel }
          : (await call("conversations.open", { users: await idOf(to) })).channel;
      const { id } = Id.parse(opened);
      return eventually(`a Slack message to ${to} with ${phrases}`, async () => {
        const messages = z
          .array(Message)
          .parse((await call("conversations.history", { channel: id })).messages);
        const found = messages.find((it) =>
          phrases.every((phrase) => JSON.stringify(it.blocks).includes(phrase)),
        );
        return found && { ...found, channel: id };
      });
    },

    async press(email: string, message: SlackMessage, label: string) {
      const button = buttonsIn(message).find((it) => it.text.text === label);
      assert.ok(button, `No button says ${label}`);
      const { trigger_id } = await call("views.generateTriggerId", { user_id: await idOf(email) });
      return send(email, {
        type: "block_actions",
        channel: { id: message.channel },
        trigger_id,
        actions: [button],
      });
    },

    async submit(
      email: string,
      view: { private_metadata: string },
      choice: string,
      comment: string,
      fields: object = {},
    ) {
      const values = {
        ...fields,
        choice: { choice: { selected_option: { value: choice } } },
        comment: { comment: { value: comment } },
      };
      return send(email, { type: "view_submission", view: { ...view, state: { values } } });
    },

    /** Gives how many blocks the SDK has passed. */
    async validateEveryBlock(): Promise<number> {
      const surfaces = sent.flatMap(({ fields: { blocks, view } }) => {
        return view ? [JSON.parse(view)] : blocks ? [{ blocks: JSON.parse(blocks) }] : [];
      });
      return Number(await sdk("validate", JSON.stringify(surfaces)));
    },

    stop: () => Promise.all([front.stop(), emulator.close()]),
  };
}

export type Slack = Awaited<ReturnType<typeof startSlack>>;
