// Slack's and Discord's formats.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { type TestContext, test } from "node:test";
import { z } from "zod";
import { run } from "../harness/programs.ts";
import { connect, inEach, installed, type Notes, REPORT, rust } from "./notes.ts";
import { receiver } from "./receiver.ts";

const PINGS = `@everyone <!channel> **[a](b)**\r\n\u202e${"x".repeat(4_000)}`;
const REPORTS = [
  REPORT,
  { ...REPORT, observed_problem: PINGS, related_action: "find_notes" },
  {
    observed_problem: "🙂".repeat(4_000),
    situation: "&<".repeat(2_000),
    expected_solution: "*\n\u001b聊".repeat(900),
    ai_model: "_".repeat(300),
  },
];

// The services count UTF-16 units, as `length` does.
const within = (room: number) =>
  z.string().refine((text) => text.length > 0 && text.length <= room && text.isWellFormed());
const Plain = z.object({ type: z.literal("plain_text"), text: within(3_000) });
const Slack = z.object({
  mrkdwn: z.literal(false),
  blocks: z.array(
    z.union([
      z.object({ type: z.literal("section"), text: Plain }),
      z.object({ type: z.literal("context"), elements: z.array(Plain) }),
    ]),
  ),
});
const Discord = z.object({
  content: within(2_000),
  allowed_mentions: z.strictObject({ parse: z.tuple([]) }),
});

/** The messages for `REPORTS`, which must be the ones that Rust sends. */
async function messages(t: TestContext, notes: Notes, format: string) {
  async function from(server: Notes) {
    const hook = await receiver(t);
    const agent = await connect(t, server, {
      FEEDBACK_URL: `${hook.url}?thread_id=1`,
      FEEDBACK_FORMAT: format,
    });
    for (const report of REPORTS) assert.equal((await agent.send(report)).recorded, true);
    return { last: hook.last(), bodies: hook.posts.map(({ body }) => JSON.parse(body)) };
  }
  const [sent, reference] = await Promise.all([from(notes), from(rust)]);
  assert.deepEqual(sent.bodies, reference.bodies);
  return sent;
}

const servers = await installed();

inEach([rust, ...servers], (notes) => {
  test("a message fits Slack, and pings nobody", async (t) => {
    const { bodies } = await messages(t, notes, "slack");
    Slack.array().parse(bodies);
    assert.doesNotMatch(JSON.stringify(bodies), /[<>]/);
    assert.match(
      bodies[1].blocks[2].text.text,
      /^@everyone &lt;!channel&gt; \*\*\[a\]\(b\)\*\*\n&lt;U\+202E&gt;x+ \[cut\]$/,
    );
  });

  test("a message fits Discord, and pings nobody", async (t) => {
    const { last, bodies } = await messages(t, notes, "discord");
    const content = Discord.array().parse(bodies)[1]?.content ?? "";
    assert.ok(content.includes("**Problem**\n> \\@everyone \\<!channel\\> \\*\\*\\[a\\]"), content);
    assert.match(content, /x \[cut\]\n\*\*Situation\*\*\n> Looking for a note\.\n/);
    assert.equal(last.path, "/hook?thread_id=1&wait=true");
    assert.match(last.headers["user-agent"] ?? "", /^askback-feedback/);
  });
});

// Asked directly, so that nothing is sent to these hosts. The crate's own tests do it for Rust.
test("the host picks the format", async () => {
  const formats = {
    "https://hooks.slack.com/services/T/B/x": "slack",
    "https://HOOKS.slack-gov.com/services/T/B/x": "slack",
    "https://discord.com/api/webhooks/1/x": "discord",
    "https://canary.discordapp.com/api/v10/webhooks/1/x": "discord",
    "https://discord.com/channels/1": "json",
    "https://notdiscord.com/api/webhooks/1/x": "json",
    "https://hooks.slack.com.example/services/T/B/x": "json",
  };
  const [urls, expected] = [Object.keys(formats), Object.values(formats)];
  const [node, , python] = servers;
  assert.ok(node && python);
  const { formatOf } = createRequire(`${node.args[0]}`)("askback-feedback");
  assert.deepEqual(
    urls.map((url) => formatOf(new URL(url))),
    expected,
  );

  const script = "import sys, askback_feedback as it; print(*map(it.format_of, sys.argv[1:]))";
  const printed = await run(python.command, ["-c", script, ...urls]);
  assert.deepEqual(printed.trim().split(" "), expected);
});
