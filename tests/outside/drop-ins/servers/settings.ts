// The settings that `crates/feedback/examples/notes.rs` takes, and three of its own.

import { addFeedback, askback, type Format, webhook } from "askback-feedback";

const { env } = process;

export const identity = { name: "notes", version: "1.2.3" };
export const isHighLevel = env.NOTES_LEVEL === "high";
export const tools = (env.NOTES_TOOLS ?? "add_note,find_notes").split(",").filter(Boolean);
/** A tool that the server gains when one of its others is called. */
export const lateTool = env.NOTES_LATE_TOOL;
/** Serves stateless HTTP there, in place of stdio. */
export const port = Number(env.NOTES_PORT);

export const description = "Says its own name.";
export const ran = (name: string) => ({
  content: [{ type: "text" as const, text: `ran ${name}` }],
});

/** One tool to a page. */
export function page(cursor = "0") {
  const next = Number(cursor) + 1;
  const inputSchema = { type: "object" as const };
  return {
    tools: tools.slice(next - 1, next).map((name) => ({ name, description, inputSchema })),
    ...(next < tools.length && { nextCursor: String(next) }),
  };
}

export function call(name: string) {
  if (lateTool && !tools.includes(lateTool)) tools.unshift(lateTool);
  return ran(name);
}

export async function withFeedback<Host extends Parameters<typeof addFeedback>[0]>(server: Host) {
  const url = env.FEEDBACK_URL ?? "";
  const destination =
    env.FEEDBACK_KEY === undefined
      ? webhook(url, { secret: env.FEEDBACK_SECRET, format: env.FEEDBACK_FORMAT as Format })
      : askback(url, env.FEEDBACK_KEY);
  await addFeedback(server, "Notes", destination, {
    toolName: env.FEEDBACK_TOOL_NAME,
    workspace: env.FEEDBACK_WORKSPACE,
  });
  return server;
}
