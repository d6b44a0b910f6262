// From the arguments of a call to a report: masked, cut, and with no empty field.

import { mask } from "./mask/mask.ts";

const TEXT_LIMIT = 4_000;
const NAME_LIMIT = 200;
export const CUT = " [cut]";
export const REQUIRED = ["observed_problem", "situation", "expected_solution"];
const OPTIONAL = ["related_action", "ai_model", "agent_harness"];

type Fields = Record<string, unknown>;
export type Report = Record<string, string>;

/** Unknown arguments are ignored, and a value that is not a string is taken as its JSON. */
export function read(given: Fields, details: Fields): Report {
  const fields = [
    ...REQUIRED.map((field) => [field, clean(given[field], TEXT_LIMIT)]),
    ...OPTIONAL.map((field) => [field, clean(given[field], NAME_LIMIT)]),
    ...Object.entries(details).map(([field, value]) => [field, clean(value, NAME_LIMIT)]),
  ];
  return Object.fromEntries(fields.filter(([, text]) => text));
}

function clean(value: unknown, limit: number): string {
  if (value == null) return "";
  const text = (typeof value === "string" ? value : JSON.stringify(value)).trim();
  // Masking reads past the limit, so that a secret which straddles it is still known for one.
  const head = first(text, limit + 1_000);
  // Half of a surrogate pair would make a strict receiver refuse the whole report.
  let masked = mask(head.replace(/\p{Cs}/gu, "\ufffd"));
  // The last word of that may be half a secret, which no rule would know.
  if (head.length < text.length) masked = masked.replace(/[ \n][^ \n]{0,498}$/, "");
  const kept = first(masked, limit);
  return head.length < text.length || kept.length < masked.length ? kept + CUT : kept;
}

function first(text: string, characters: number): string {
  return [...text.slice(0, 2 * characters)].slice(0, characters).join("");
}
