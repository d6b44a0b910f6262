// Secrets that are known by their shape, or by their place in a header, a URL or a command.

import { lastGroup, type Span } from "./span.ts";
import { JUDGED, looksRandom, PROSE, STAND_IN, WORDS } from "./values.ts";

type Rule = [test: (value: string) => boolean, pattern: RegExp];
const any = () => true;
const unlike = (pattern: RegExp) => (value: string) => !pattern.test(value);

/** What follows a host's colon, or an image's, and is no password. */
const PORT = /^(?:\d+[/?#\\,;&|)']|\\|latest$)/;
const ARGUMENTS = /(?:[ \t]+(?:[^\s|;&"'\\]|\\[\s\S]|"[^"]*"|'[^']*')+){0,20}?/;
const PASSWORD = /(?:\\?"([^"\\\r\n]+)|'(?:\\'')?([^'\r\n]+)|([^\s"'`;|-][^\s"'`;|]*))/;

/** For a program that takes a password after a flag which means something else to others. */
function passwordFlag(program: RegExp, flag: RegExp, others = ARGUMENTS): Rule {
  const command = `(${program.source})${others.source}[ \\t]+'?${flag.source}`;
  return [any, new RegExp(`(?:^|[^\\w/.-]|bin/)${command}${PASSWORD.source}`, "dg")];
}

/** In each pattern, the last group that takes part is the secret, if it passes the test. */
const RULES: Rule[] = [
  // A private key, to the end of a text that was cut before its last line.
  [any, /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----([\s\S]*?)(?:-----END|$)/dg],
  // Tokens that announce themselves, also straight after an escape such as `\n` or `%20`.
  [
    unlike(WORDS),
    /(?:\b|\\[nrt]|%[0-9A-F]{2}|\[[0-9;]{0,12}m)((?:askback_[a-z]{3,10}_|gh[pousr]_|github_pat_|xox[a-z][.-]|xapp-|AIza|GOCSPX-|ya29\.|gl(?:pat|dt|rt|ptt|ft|imt|oas|cbt|soat|agent|ffct)-|do[opr]_v1_|lin_api_|shp(?:at|ca|pa|ss)_|[rs]k_(?:live|test|prod)_|AGE-SECRET-KEY-|hv[bs]\.|SG\.|eyJ)[\w=-]{10,}(?:\.[\w=-]+)*|(?:whsec_|ops_eyJ|glc_|sntrys_|fm[12][ar]?_|ABSK|bedrock-api-key-)[\w+/=-]{10,}|(?:hf_|npm_|api_org_|secret_)[A-Za-z0-9]{30,}|A(?:KI|SI|BI|CC)A[A-Z0-9]{16}\b|(?:SK|key-|dapi)[0-9a-f]{32}\b|[0-9a-f]{32}-us\d\d?\b|pat\w{14}\.[0-9a-f]{64}|\w{14}\.atlasv1\.[\w=-]{60,}|[\w.~]{3}\dQ~[\w.~-]{31,})/dg,
  ],
  // Prefixes that an ordinary name may have too.
  [
    looksRandom,
    /(?:\b|\\[nrt]|%[0-9A-F]{2}|\[[0-9;]{0,12}m)((?:sk[_-]|gsk_|xai-|pplx-|r8_|nvapi-|tvly-|lsv2_|pypi-|rubygems_|CLOJARS_|dckr_pat_|AKCp|cmVmd|ntn_|figd_|ATATT|PMAK-|NR(?:AK|II)-|glsa_|sntryu_|dt0c01\.|GR1348941|pul-|pnu_|sgp_|sbp_|sb_secret_|nfp_|fo1_|HRKU-|tskey-|LTAI|CCIPAT_|bkua_|rdme_|pscale_[a-z]{2,5}_|dp\.(?:pt|st|sa|ct)\.|sq0(?:atp|csp)-|EAA[ACM]|EZ[AT]K|FLWSECK|(?:duffel|shippo)_(?:live|test)_|xkeysib-|fio-u-|tfp_|p8e-|sha256~)[\w=-]{16,}(?:\.[\w=-]+)*)/dg,
  ],
  // A Telegram bot's token.
  [any, /\d{6}:(AA[\w-]{30,})/dg],
  // "Bearer token is invalid" stays: a credential is long, or has a digit.
  [any, /\bbearer +([\w.~+/=-]{16,}|[\w.~+/=-]*\d[\w.~+/=-]*)/dgi],
  // An `Authorization` header, with a usual scheme and then with any.
  [
    unlike(PROSE),
    /authorization\\?["']?[:=][ \t]*\\?["']?(?:basic|bearer|token) +([\w.~+/:-]+=*)/dgi,
  ],
  [unlike(WORDS), /authorization\\?["']?[:=][ \t]*\\?["']?[a-z][\w-]{0,30} +([\w.~+/:-]+=*)/dgi],
  [any, /\b(?:set-)?cookie\\?["']?: *\\?["']?([\w.-]{1,64}=[^\r\n"']+)/dgi],
  // A password in a URL. It may hold an `@`, or a `/` if it begins as no port does.
  [
    unlike(PORT),
    /:(?:\/\/|\\\/\\\/)[^\s/:@?#["']*:(?:([^\s/@"]+(?:@[^\s/@?#"',;&|\\<>()`]*)*)|([A-Za-z][^\s@?"]{0,128}))@/dg,
  ],
  // A token in a user's place.
  [looksRandom, /:\/\/([\w-]{16,128}):?@/dg],
  // A webhook whose address is its secret.
  [
    any,
    /hooks\.slack\.com\/[a-z]{1,12}\/([\w/-]+)|discord(?:app)?\.com\/api\/webhooks\/([\w/-]+)|api\.telegram\.org\/bot\d{1,16}:([\w-]+)/dg,
  ],
  // A signed URL.
  [any, /(?:[?&;]|\\u0026|%26|%3F)(?:x-amz-|x-goog-)?(?:signature|sig)(?:=|%3D)([^\s&\\"'<>]+)/dgi],
  [unlike(WORDS), /(?:[?&]|\\u0026)(?:key|code)=([^\s&\\"'<>]{16,})/dgi],
  // A password in SQL, in XML, in Go's form of a database's address, and in a pipe.
  [
    any,
    /\b(?:identified (?:with \w{1,40} )?by|(?:with|login|encrypted|(?:user|role) \w{1,64}) password) ['"\\]{1,5}([^\s'"\\][^\r\n'"\\]*)/dgi,
  ],
  [any, /<\w{0,30}(?:password|secret|token|apikey)>([^\s<]{1,512})<\//dgi],
  [any, /\w:([^\s:@]{1,128})@tcp\(/dg],
  [
    any,
    /\becho (?:-n )?["']?([^\s"'|]{1,512})["']? *\| *(?:sudo -S\b|(?:docker|podman|helm) [^\r\n|;&]{0,200}--password-stdin)/dg,
  ],
  // What follows its own flags is another program's.
  passwordFlag(/sshpass/, /-p */, /(?: -[ev])*/),
  passwordFlag(/mysql[a-z]*|mariadb[a-z-]*|7z[az]?|(?:un)?rar/, /-p/),
  passwordFlag(
    /(?:docker|podman|az|oc|cf|helm registry) login|mongo[a-z]*|cqlsh/,
    /(?:-p|--password) +/,
  ),
  passwordFlag(/redis-cli|valkey-cli/, /(?:-a|--pass) +/),
  passwordFlag(/sqlcmd|bcp|ipmitool|mosquitto_[ps]ub|(?:un)?zip/, /-P */),
  passwordFlag(/ldap[a-z]+/, /-w */),
  passwordFlag(/curl/, /(?:-[A-Za-z]{0,6}[uU]|--(?:proxy-)?user)[ =]*["']?[^\s:"']{0,64}:/),
  passwordFlag(/smbclient/, /-U *["']?[^\s%]{1,64}%/),
];

export function* secretsByRule(text: string): Generator<Span> {
  for (const [test, pattern] of RULES) {
    for (const span of [...text.matchAll(pattern)].map(lastGroup)) {
      const value = text.slice(...span).slice(0, JUDGED);
      if (value && test(value) && !STAND_IN.test(value)) yield span;
    }
  }
}
