// Secrets that are known by the name before them, as in `password=…`.

import { lastGroup, type Span } from "./span.ts";
import { JUDGED, looksLikeAPassword, looksRandom, PROSE, STAND_IN, WORDS } from "./values.ts";

/** Any name, and what may join it to a value. An ARN and a URL's host are passed over. */
const NAME =
  /arn:[\w:/.-]+|\w{1,16}:\/\/[^\s/?#;,"']*|((?:api|access|secret|private) key\b|[\w.-]+)(: &?\w{1,10} = |\\?["']?\]?[ \t]{0,8}(?:=>|[:?]{1,3}=|={1,3}|:|%3D)[ \t]{0,8}|["'], ?| {1,8}(?:is |was )?)?/gi;
/** In quotes, or else bare, up to the next pair or the punctuation that closes it. */
const VALUE =
  /^(?:"([^\s",)](?:[^"\\\r\n]|\\[^\r\n])*)|\\"([^\s",)][^"\r\n]*?)(?:\\"|[\r\n"]|$)|['`](?:\\'')?([^\s'`,)][^'`\r\n]*)|([^\s"'`&]+?)(?:[,;:.)\]}]{0,4}(?:[\s"'`&]|\\[n"]|$)|[,;][A-Za-z][\w.-]{0,32}[=:]))/d;
/** A quick look, which spares most names the rest. */
const TELLING = /pass|pw|secret|key|token|cred|auth|pat|salt|sig|session/i;
/**
 * A name that is about a secret, or has a key or token of a harmless kind. This and the next four
 * read a name in snake case, between underscores.
 */
const ABOUT_A_SECRET =
  /(?:pass|password|secret|token|key|credentials?|auth|session)_(?:[a-z0-9]+_)?(?:name|ids?|arn|ref|alias|file|path|dir|url|uri|endpoint|host|type|length|size|count|limit|ttl|expiry|expires|at|version|var|variable|header|field|policy|prompt|stdin|command|format|method|mode|usage|budget|audience|algorithm|fingerprint|bucket|table|service|provider|namespace|project|region|reset|change)_$|^___(?:reset|rotate|revoke|delete|remove|generate|prompt|print)_|^_+(?:no|ask|with|use|skip|show|require|has|is|primary_key)_|_(?:max|min|page|next|continuation|pub|public|publishable|idempotency|foreign|sort|partition|cache|object|s3|row|host|eos|bos|pad)_(?:token|key)_/;
const PASSWORD_NAME = /(?:password|passwd|passphrase|_(?:ssh|store|key|require|db)?pass|_pwd?)\d*_/;
const KEY_NAME =
  /(?:secret|(?:api|access|private|account|signing|encryption|master|license)_?key)\d*_/;
const TOKEN_NAME = /(?:token|credentials?)\d*_(?:[a-z0-9]+_)?$/;
const VAGUE_NAME =
  /_(?:key|token|auth|authorization|creds|pat|salt|signature|session|sessionid)\d*_/;
/**
 * A call, an index, a type, a member, a constant, a blank or a nested structure, where a bare value
 * would begin.
 */
const CODE =
  /^(?:[[{(:]|<[\w -]{1,40}>|[*!]?[A-Za-z_](?:[\w.]|::|->)*!?[([<](?:\{?(?:[\r\n]|$)|[^\r\n]*[)\]>](?:\W|$))|(?:self|this|process|os|env|config|settings|args|options|req|var)\.[A-Za-z_]|[A-Z]+(?:_[A-Z]+)+(?:[\s,;.)]|$)|!(?:Ref|Sub|If|GetAtt)\b|[A-Za-z_.]*(?:[Pp]assword|[Ss]ecret|[Tt]oken|[Kk]ey)[a-z_]*[,;)]|[a-z_]+\.[A-Za-z_.]*(?:[Pp]assword|[Ss]ecret|[Tt]oken|[Kk]ey)\b)/;

/** Whether a named value is a secret. The vaguer the name, the more the value must look it. */
function isSecret(name: string, joint: string, value: string, isBare: boolean): boolean {
  const words = `_${name.replace(/(?<=[a-z0-9])(?=[A-Z])|[ .-]/g, "_").toLowerCase()}_`;
  const isFirm = PASSWORD_NAME.test(words) || KEY_NAME.test(words);
  const isToken = !isFirm && TOKEN_NAME.test(words);
  if (!(isFirm || isToken || VAGUE_NAME.test(words)) || ABOUT_A_SECRET.test(words)) return false;
  const [isFlag, hasASign] = [name.startsWith("-"), /[:=%]/.test(joint) && !joint.includes("==")];
  if (!hasASign && value.startsWith("-")) return false;
  if (looksRandom(value)) return true;
  if (!isFlag && !hasASign) return PASSWORD_NAME.test(words) && looksLikeAPassword(value);
  if (!isFirm && (!isToken || /^\d{1,9}$/.test(value))) return false;
  if (!isBare || !/[ \t]$/.test(joint)) return true;
  return !(!isFlag && (isToken || words === "_pass_") ? WORDS : PROSE).test(value);
}

export function* secretsByName(text: string): Generator<Span> {
  let done = 0;
  for (const { 0: pair, 1: name, 2: joint, index } of text.matchAll(NAME)) {
    if (!name || !joint || index < done || !TELLING.test(name)) continue;
    const at = index + pair.length;
    const rest = text.slice(at, at + JUDGED);
    const found = VALUE.exec(rest);
    if (!found) continue;
    const [value, isBare] = [rest.slice(...lastGroup(found)), found[4] !== undefined];
    if (!isSecret(name, joint, value, isBare)) continue;
    if (STAND_IN.test(value) || (isBare && CODE.test(rest))) continue;
    const [start, end] = lastGroup(VALUE.exec(text.slice(at)));
    done = at + end;
    yield [at + start, done];
  }
}
