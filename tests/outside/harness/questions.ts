import type { Ask } from "./agents/agent.ts";

export const invoice = {
  question: "Pay the hosting invoice of €42.90?",
  options: ["Pay", "Wait a week", "Refuse"],
  context: "It is due on Friday, and is €3.10 more than last month because of extra storage.",
  agent_name: "Bookkeeper",
} satisfies Ask;

export const facture = {
  question: "Payer la facture d’hébergement de 42,90 € ?",
  options: ["Payer", "Attendre une semaine", "Refuser"],
  context: "Elle est due vendredi, et dépasse de 3,10 € celle du mois dernier.",
  agent_name: "Comptable",
} satisfies Ask;

/** One field of each type. */
export const payment = {
  question: "Pay the hosting invoice, and tell the host?",
  options: ["Pay", "Wait a week"],
  fields: [
    { name: "amount", label: "Amount in euros", type: "number", value: 42.9 },
    { name: "draft", label: "Mail to the host", value: "Hello,\n\nWe paid invoice 1042 today." },
    { name: "receipt", label: "Ask for a receipt", type: "boolean", value: true },
    { name: "account", type: "select", choices: ["Business", "Personal"], value: "Business" },
    {
      name: "copies",
      label: "Send a copy to",
      type: "multi_select",
      choices: ["Bookkeeping", "Legal"],
      value: ["Bookkeeping"],
    },
  ],
} satisfies Ask;

/** What strains a narrow screen: unbroken words, markup, other scripts and hidden characters. */
export const unwieldy = {
  question: `Drop user_data [v1.2] <b> & *.log from ${"very_long_name_".repeat(8)}?`,
  options: [
    "Drop the table now, and keep the nightly backup for thirty days in Frankfurt",
    "Drop the table now, and keep the nightly backup for thirty days in Stockholm",
    "W".repeat(80),
    "稍后再说 👩‍👩‍👧",
  ],
  context: [
    `Plan: https://example.com/${"migration/".repeat(12)}plan?step=1&dry=true`,
    `Checksum: ${"0123456789abcdef".repeat(8)}`,
    "Amount: 100\u202e00.1 EUR",
    "مرحبا بالعالم",
    "",
    "The table has had no reads since the last release. ".repeat(12),
  ].join("\n"),
  agent_name: "migration_agent_".repeat(5),
} satisfies Ask;

/** The same ask under a subject of its own, so that its mail can be told from the others. */
export const variant = <T extends Ask>(ask: T, tag: string | number): T => ({
  ...ask,
  question: `${ask.question} (${tag})`,
});
