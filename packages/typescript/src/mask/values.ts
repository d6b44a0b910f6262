// What a value looks like: a secret, or something that only stands where one could.

/** A value is judged by this many characters, which keeps the work in step with the text. */
export const JUDGED = 100;
/**
 * What stands for a secret, or is plainly none: a constant, a variable, a blank to fill in, a path.
 */
export const STAND_IN =
  /^(?:[Tt]rue|TRUE|[Ff]alse|FALSE|[Yy]es|YES|[Nn]o|NO|null|NULL|[Nn]one|nil|undefined|\d{1,3}|\$[a-z_]+|[a-z_]+=|%\w+%?|\{\w+\}|<[^<>]+>|(?:YOUR|[Yy]our)[_-][A-Za-z_-]+|[!-/:-@[-`{-~]+)$|^(?:\$[{(]|\$[A-Z_]{2,}\b|\{\{|\[masked|\[?REDACTED|arn:|[a-z]{2,10}:\/\/|@?(?:~|\.\.?)\/|@?\/[a-z._-]+(?:\/|$)|[A-Z]:\\)|^[\w.-]{0,20}(?:x{8}|X{8}|\*{4})/;
/** Words and small numbers, joined in any usual way, or text in another alphabet. */
export const WORDS =
  /^(?:(?:[A-Z]{1,15}|[A-Z]?[a-z]{1,15}(?:[A-Z][a-z]{1,15})*|\d{1,4})(?:[_.-]|[=!?:]?$))+$|^\D*[^ -~]\D*$/;
/** What an error, a sentence or a declaration puts where a password could be. */
export const PROSE =
  /^(?:[a-z]{4,}(?:ed|ing)|invalid|incorrect|wrong|bad|empty|blank|unset|unknown|error|mismatch|optional|ok|not|must|should|can|cannot|could|does|is|was|has|too|please|try|the|an?|this|that|it|and|or|to|for|in|at|as|with|but|field|value|flag|option|argument|header|token|auth|authentication|access|permission|password|[a-z_]*_(?:password|secret|token|key)|str|string|text|bool|boolean|await|new)!?$/i;
/** Where the kind of character changes, as it seldom does in a name. */
const SEAM = /[a-z][A-Z0-9]|[A-Z][0-9]|[0-9][A-Za-z]|[A-Z]{2}[a-z]/g;
/** Too long for a word with a number on its end, a UUID, or one run with numbers all through. */
const LONG_RUN =
  /\d[A-Za-z0-9]{19}|[A-Za-z0-9]{15}\d[A-Za-z0-9]{4}|[A-Za-z0-9]{32}|[0-9a-f]{8}-[0-9a-f]{4}-|^[A-Za-z]*\d+[A-Za-z]+\d[A-Za-z0-9]*$/;

export function looksRandom(value: string): boolean {
  if (value.length < 16 || value.includes(" ") || WORDS.test(value)) return false;
  const seams = value.match(SEAM)?.length ?? 0;
  return (seams >= 4 && seams * 6 >= value.length) || LONG_RUN.test(value);
}

export function looksLikeAPassword(value: string): boolean {
  return value.length >= 8 && [/[a-z]/, /[A-Z]/, /[0-9]/].every((kind) => kind.test(value));
}
