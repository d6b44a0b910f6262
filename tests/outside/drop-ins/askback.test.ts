// An askback server as the destination: a stand-in for its faults, then the real one.

import assert from "node:assert/strict";
import { test } from "node:test";
import { identity } from "../harness/agents/clients.ts";
import { serve } from "../harness/local-mode.ts";
import {
  connect,
  inEach,
  installed,
  notRecorded,
  RECORDED,
  REPORT,
  rust,
  UNCONFIRMED,
} from "./notes.ts";
import { answers, receiver, tricklesBody } from "./receiver.ts";

inEach([rust, ...(await installed())], (notes) => {
  test("with a stand-in for askback", async (t) => {
    const standIn = await receiver(t);
    const agent = await connect(t, notes, {
      FEEDBACK_URL: `${standIn.url}?a=1`,
      FEEDBACK_KEY: " the-key\n",
      FEEDBACK_WORKSPACE: "acme",
    });

    await t.test("posts the masked report under the key, and passes the receipt on", async () => {
      const receipt = {
        recorded: true,
        id: "report_1",
        note: "Use ISO dates.",
        fixed_in: "1.3.0",
        message: "Yes.",
      };
      standIn.behaviour = answers(200, JSON.stringify({ ...receipt, added_later: 1 }));
      assert.deepEqual(await agent.send({ ...REPORT, situation: "password=swordfish" }), receipt);
      assert.partialDeepStrictEqual(standIn.last(), {
        method: "POST",
        path: "/v1/feedback",
        headers: { authorization: "Bearer the-key", "content-type": "application/json" },
      });
      assert.deepEqual(standIn.json(), {
        ...REPORT,
        situation: "password=[masked]",
        surface: "mcp",
        client: identity.name,
        workspace: "acme",
        server_version: "1.2.3",
      });
    });

    const refusal = notRecorded("the limit is reached");
    const stranger = notRecorded("the destination is not an askback server");
    const huge = JSON.stringify({ recorded: true, message: "x".repeat(4_000_000) });
    for (const [reply, behaviour, receipt] of [
      ["a refusal", answers(200, JSON.stringify({ ...refusal, id: null })), refusal],
      ["an outage", answers(503), notRecorded("the destination answered 503")],
      ["a web page", answers(200, "<html>"), stranger],
      ["other JSON", answers(200, '{"recorded": "true", "message": "Yes."}'), stranger],
      ["a huge reply", answers(200, huge), stranger],
      ["a reply that trickles", tricklesBody, UNCONFIRMED],
    ] as const) {
      await t.test(`${reply} is not an error`, async () => {
        standIn.behaviour = behaviour;
        assert.deepEqual(await agent.send(), receipt);
      });
    }
  });

  test("askback serve records a report under its feedback key, and under no other", async (t) => {
    const { mcpUrl, feedbackKey, stop } = await serve();
    t.after(stop);
    const send = async (key: string) =>
      (await connect(t, notes, { FEEDBACK_URL: mcpUrl, FEEDBACK_KEY: key })).send();

    const { id, ...receipt } = await send(feedbackKey);
    assert.deepEqual(receipt, { recorded: true, message: RECORDED });
    assert.ok(id);

    const refused = await send(feedbackKey.slice(0, -8) + "A".repeat(8));
    assert.deepEqual([refused.recorded, refused.id], [false, undefined]);
    assert.match(refused.message, /^Not recorded: .* Carry on with your task\.$/);
  });
});
