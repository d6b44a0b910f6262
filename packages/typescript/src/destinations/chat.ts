// Slack and Discord. A stranger's text pings nobody, and is never markup.

import { CUT, REQUIRED, type Report } from "../report.ts";

/** In UTF-16 units, after escaping. */
const ROOM = { title: 300, slackSection: 3_000, discordContent: 2_000 };

const DETAILS = {
  related_action: "Action",
  ai_model: "Model",
  agent_harness: "Harness",
  client: "Client",
  server_version: "Version",
  workspace: "Workspace",
};

type Section = { label: string; text: string };

function sections(report: Report): Section[] {
  const details = Object.entries(DETAILS)
    .filter(([field]) => report[field])
    .map(([field, label]) => `${label}: ${report[field]}`);
  const texts = [...REQUIRED.map((field) => report[field]), details.join("\n")];
  return ["Problem", "Situation", "Expected", "Details"]
    .map((label, at) => ({ label, text: texts[at] ?? "" }))
    .filter(({ text }) => text);
}

export function forSlack(title: string, report: Report): object {
  const escaped = (text: string) =>
    text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const plain = (text: string, room: number) => ({
    type: "plain_text",
    text: fit(text, room, escaped),
    emoji: false,
  });
  const heading = plain(title, ROOM.title);
  const blocks = sections(report).flatMap(({ label, text }) => [
    { type: "context", elements: [plain(label, ROOM.title)] },
    { type: "section", text: plain(text, ROOM.slackSection) },
  ]);
  return {
    text: heading.text,
    mrkdwn: false,
    unfurl_links: false,
    blocks: [{ type: "section", text: heading }, ...blocks],
  };
}

export function forDiscord(title: string, report: Report): object {
  // Every line stays inside its quote, so none can pass for a label.
  const escaped = (text: string) =>
    text.replace(/[\\*_~`|<>#[\]@:-]/g, "\\$&").replaceAll("\n", "\n> ");
  const heading = `**${fit(title.replaceAll("\n", " "), ROOM.title, escaped)}**`;
  const quotes = sections(report).map(({ label, text }) => ({ shown: `\n**${label}**\n> `, text }));
  const content = () => heading + quotes.map(({ shown }) => shown).join("");

  // Shortest first, so that what a short text leaves of its share goes to the long ones.
  const byLength = [...quotes].sort(
    (a, b) => Buffer.byteLength(a.text) - Buffer.byteLength(b.text),
  );
  for (const [at, quote] of byLength.entries()) {
    const share = Math.floor((ROOM.discordContent - content().length) / (quotes.length - at));
    quote.shown += fit(quote.text, share, escaped);
  }
  // The flag turns link previews off.
  return { content: content(), allowed_mentions: { parse: [] }, flags: 4 };
}

/** Controls, and the characters that reorder text. */
const DISGUISES = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/u;

/** Escapes the text, and marks the cut if it then outgrows the room. No escape is split. */
function fit(text: string, room: number, escaped: (text: string) => string): string {
  let fitted = "";
  let safeEnd = 0;
  for (const character of text.replaceAll("\r\n", "\n")) {
    const code = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
    fitted += escaped(DISGUISES.test(character) ? `<U+${code}>` : character);
    if (fitted.length > room) return fitted.slice(0, safeEnd) + CUT;
    if (fitted.length + CUT.length <= room) safeEnd = fitted.length;
  }
  return fitted;
}
