// What becomes of the arguments: lenient reading, masking and cutting.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { type TestContext, test } from "node:test";
import { z } from "zod";
import { inRepository } from "../harness/paths.ts";
import { connect, inEach, installed, type Notes, notRecorded, REPORT, rust } from "./notes.ts";
import { receiver } from "./receiver.ts";

// A `~` in a case keeps secret scanners from taking it for a real secret, and is left out.
const file = readFileSync(inRepository("crates/feedback/tests/masking.json"), "utf8");
const pairs = z.tuple([z.string(), z.string()]).array().min(1);
const texts = z.string().array().min(1);
const cases = z
  .object({
    masked: pairs,
    masked_in_commands_too: pairs,
    kept: texts,
    kept_in_commands_too: texts,
  })
  .parse(JSON.parse(file.replaceAll("~", "")));
const masked = [...cases.masked, ...cases.masked_in_commands_too];
const kept = [...cases.kept, ...cases.kept_in_commands_too];

/** Pieces of secrets, and the characters on which regular expression engines disagree. */
const PIECES = [
  ...[...masked.map(([text]) => text), ...kept].flatMap((text) => text.split(/(?<=[ :=])/)),
  ..." \n\t\v\"'\\&;@/=:é聊🙂\u00a0\u2028\u017f\u212a\u0663",
  ...["to\u212aen=", "\u017fecret=", "?key=", "Bearer ", "🙂".repeat(8), "\n"],
];

/** The same on every run. */
function nearMisses(count: number): string[] {
  let seed = 1;
  const piece = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    // Every other draw or so is from the awkward end.
    return PIECES.at(seed % 2 ? seed % PIECES.length : -1 - ((seed >> 1) % 27));
  };
  return Array.from({ length: count }, () => `<${Array.from({ length: 150 }, piece).join("")}>`);
}

async function open(t: TestContext, notes: Notes) {
  const hook = await receiver(t);
  const agent = await connect(t, notes, { FEEDBACK_URL: hook.url });
  async function delivered(fields: Record<string, unknown>) {
    assert.equal((await agent.send({ ...REPORT, ...fields })).recorded, true);
    return hook.json().data;
  }
  const shown = async (text: string) => (await delivered({ situation: text })).situation;
  return { hook, agent, delivered, shown };
}

inEach([rust, ...(await installed())], (notes) => {
  test("reads the arguments", async (t) => {
    const { hook, agent, delivered, shown } = await open(t, notes);

    await t.test("a missing field is named, and nothing is sent", async () => {
      assert.deepEqual(
        JSON.parse(await agent.run("send_feedback")),
        notRecorded("`observed_problem`, `situation`, `expected_solution` must be given"),
      );
      assert.deepEqual(
        await agent.send({ ...REPORT, situation: " \n", expected_solution: null }),
        notRecorded("`situation`, `expected_solution` must be given"),
      );
      assert.deepEqual(hook.posts, []);
    });

    await t.test(
      "an odd type is taken as its JSON, and an unknown argument is ignored",
      async () => {
        const odd = { observed_problem: { é: [1, null] }, situation: 0, expected_solution: false };
        const data = await delivered({ ...odd, ai_model: " ", severity: "high", workspace: "x" });
        assert.deepEqual(
          [data.observed_problem, data.situation, data.expected_solution],
          ['{"é":[1,null]}', "0", "false"],
        );
        assert.deepEqual([data.ai_model, data.severity, data.workspace], Array(3).fill(undefined));
      },
    );

    await t.test("secrets are masked in every field, and ordinary text stays", async () => {
      for (const [text, expected] of masked) assert.equal(await shown(text), expected);
      for (const text of kept) assert.equal(await shown(text), text);

      const fields = [...Object.keys(REPORT), "related_action", "ai_model", "agent_harness"];
      const all = (text: string) => Object.fromEntries(fields.map((field) => [field, text]));
      assert.partialDeepStrictEqual(await delivered(all("token=abc")), all("token=[masked]"));
    });

    await t.test("long text is cut by characters, after masking, with a mark", async () => {
      assert.equal(await shown("🙂".repeat(4_000)), "🙂".repeat(4_000));
      assert.equal(await shown("🙂".repeat(4_001)), `${"🙂".repeat(4_000)} [cut]`);
      const { ai_model } = await delivered({ ai_model: "m".repeat(201) });
      assert.equal(ai_model, `${"m".repeat(200)} [cut]`);

      const lead = "x".repeat(3_980);
      assert.equal(
        await shown(`${lead} https://bob:swordfish@db.example/x and more`),
        `${lead} https://bob:[masked [cut]`,
      );
    });

    await t.test("a long run of near misses is delivered", async () => {
      const units = ["://a:", "bearer ", "curl -u x ", "eyJ.", "1", "-----BEGIN ", "token "];
      for (const unit of [...units, "key=", "mysql 'a ", "echo a|"]) {
        const text = unit.repeat(20_000);
        assert.equal(await shown(text), `${text.slice(0, 4_000)} [cut]`, unit);
      }
    });

    if (notes === rust) return;
    await t.test("jumbled secrets are masked exactly as Rust masks them", async (t) => {
      const reference = await open(t, rust);
      for (const text of nearMisses(60))
        assert.equal(await shown(text), await reference.shown(text));
    });
  });
});
