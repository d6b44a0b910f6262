// JSON webhooks, sound and faulty.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { Webhook } from "standardwebhooks";
import { z } from "zod";
import { identity } from "../harness/agents/clients.ts";
import { freePort } from "../harness/loopback.ts";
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
import { answers, hangsUp, receiver, tricklesBody, tricklesHeaders } from "./receiver.ts";

inEach([rust, ...(await installed())], (notes) => {
  test("posts the report with its details, signed as Standard Webhooks", async (t) => {
    const hook = await receiver(t);
    const secret = `whsec_${randomBytes(32).toString("base64")}`;
    const agent = await connect(t, notes, {
      FEEDBACK_URL: hook.url,
      FEEDBACK_SECRET: secret,
      FEEDBACK_WORKSPACE: "acme",
    });
    const report = { ...REPORT, related_action: "find_notes", ai_model: "m", agent_harness: "h" };
    const { id, ...receipt } = await agent.send(report);
    assert.deepEqual(receipt, { recorded: true, message: RECORDED });
    assert.match(id ?? "", /^report_[0-9a-f]{32}$/);

    const { method, path, body } = hook.last();
    const headers = z.record(z.string(), z.string()).parse(hook.last().headers);
    assert.deepEqual([method, path], ["POST", "/hook"]);
    assert.partialDeepStrictEqual(headers, {
      "content-type": "application/json",
      "webhook-id": id,
    });
    const timestamp = z.iso.datetime().parse(hook.json().timestamp);
    const details = {
      surface: "mcp",
      client: identity.name,
      workspace: "acme",
      server_version: "1.2.3",
    };
    assert.deepEqual(new Webhook(secret).verify(body, headers), {
      type: "feedback.reported",
      timestamp,
      data: { ...report, ...details, id, created_at: timestamp, product: "Notes" },
    });
    assert.throws(() => new Webhook(secret).verify(body.replace("聊", "x"), headers), /signature/);
  });

  test("with no secret it signs nothing, and it keeps the address out of the log", async (t) => {
    const hook = await receiver(t);
    const url = `${hook.url.replace("//", "//bob:p%40ss@")}/swordfish`;
    const agent = await connect(t, notes, { FEEDBACK_URL: url });
    assert.equal((await agent.send()).recorded, true);
    assert.equal(hook.last().headers["webhook-signature"], undefined);
    assert.equal(hook.last().headers.authorization, `Basic ${btoa("bob:p@ss")}`);
    assert.doesNotMatch(await agent.stop(), /swordfish/);
  });

  test("a closed port is not an error", async (t) => {
    const agent = await connect(t, notes, { FEEDBACK_URL: `http://127.0.0.1:${await freePort()}` });
    assert.deepEqual(await agent.send(), notRecorded("the destination could not be reached"));
  });

  test("tells the truth about a faulty webhook", async (t) => {
    const [hook, elsewhere] = await Promise.all([receiver(t), receiver(t)]);
    const agent = await connect(t, notes, { FEEDBACK_URL: hook.url });
    const redirects = answers(307, "", { location: elsewhere.url });

    for (const [fault, behaviour, receipt] of [
      ["fails", answers(500), notRecorded("the destination answered 500")],
      ["redirects", redirects, notRecorded("the destination answered 307")],
      ["hangs up", hangsUp, UNCONFIRMED],
      ["trickles its headers", tricklesHeaders, UNCONFIRMED],
      ["accepts, then trickles", tricklesBody, { recorded: true }],
    ] as const) {
      await t.test(`that ${fault}`, async () => {
        const before = hook.posts.length;
        hook.behaviour = behaviour;
        assert.partialDeepStrictEqual(await agent.send(), receipt);
        assert.deepEqual([hook.posts.length - before, elsewhere.posts.length], [1, 0]);
      });
    }

    await t.test("that hangs, and serves other calls meanwhile", async () => {
      const arrived = Promise.withResolvers<unknown>();
      hook.behaviour = arrived.resolve;
      const sending = agent.send();
      await arrived.promise;
      assert.equal(await Promise.race([sending, agent.run("add_note")]), "ran add_note");
      assert.deepEqual(await sending, UNCONFIRMED);
    });
  });
});
