/** Where a secret is in a text. */
export type Span = [start: number, end: number];

export function lastGroup(found: RegExpMatchArray | null): Span {
  return found?.indices?.filter(Boolean).at(-1) ?? [0, 0];
}
