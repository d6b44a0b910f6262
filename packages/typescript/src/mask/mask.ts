// Masks as the Rust crate does. This engine backtracks, so no pattern in this folder may read far
// ahead and then fail, other than from a word that ends the run it reads.

import { secretsByName } from "./names.ts";
import { secretsByRule } from "./rules.ts";

export function mask(text: string): string {
  // The patterns mean ASCII's spaces and count whole characters, so they read a copy that has both.
  const ascii = text.replace(/\P{ASCII}/gu, "\0");
  const spans = [...secretsByRule(ascii), ...secretsByName(ascii)].sort(([a], [b]) => a - b);

  const characters = [...text];
  let masked = "";
  let done = 0;
  for (const [start, end] of spans) {
    // Secrets that overlap or touch get one mask.
    if (start > done || done === 0) masked += `${characters.slice(done, start).join("")}[masked]`;
    done = Math.max(done, end);
  }
  return masked + characters.slice(done).join("");
}
