/**
 * Adds askback's `send_feedback` tool to an MCP server. Copy this file next to yours:
 *
 *     import { addFeedback, webhook } from "./send-feedback.ts";
 *     await addFeedback(server, "Acme Files", webhook("https://example.com/feedback"));
 *
 * It takes the `McpServer` or `Server` of `@modelcontextprotocol/sdk` 1.x or of
 * `@modelcontextprotocol/server` 2.x. The tool masks secrets, gives up within 2 s, and is never an
 * error.
 *
 * This file is frozen: it keeps working, and gains nothing. Prefer the `askback-feedback` package,
 * which has the same functions. See docs/drop-ins.md.
 */

import { createHmac, randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";

/** Leaves a little of the promised 2 s for the way back to the agent. */
const PATIENCE_MS = 1_800;
/** The part of that which the server may spend on listing its own tools. */
const LISTING_MS = 500;
/** Ends the search of a list whose cursors go round in a circle. */
const MOST_PAGES = 1_000;
const LARGEST_RECEIPT = 64 * 1024;
const TEXT_LIMIT = 4_000;
const NAME_LIMIT = 200;
const CUT = " [cut]";
const REQUIRED = ["observed_problem", "situation", "expected_solution"];
const OPTIONAL = ["related_action", "ai_model", "agent_harness"];

type Fields = Record<string, unknown>;
type Report = Record<string, string>;
type Receipt = { recorded: boolean; id?: string; note?: string; message: string };

export type Format = "json" | "slack" | "discord";
export type Destination = (product: string, report: Report, until: AbortSignal) => Promise<Receipt>;

export interface Options {
  /** For a server that has a `send_feedback` of its own. */
  toolName?: string | undefined;
  /** Goes with each report, to say whose installation it came from. */
  workspace?: string | undefined;
}

// Joining a server

interface Server {
  registerCapabilities(capabilities: { tools: Record<string, never> }): void;
  getClientVersion(): { name: string } | undefined;
}

type Params = { cursor?: string; name?: string; arguments?: Fields };
type Context = { mcpReq?: { envelope?: Record<string, { name?: string } | undefined> } };
type Page = { tools: { name: string }[]; nextCursor?: string };
type Handler = (request: { method: string; params?: Params }, context: Context) => Promise<unknown>;

/** 1.x has no public way to wrap a handler, and `registerTool` would refuse an incomplete call. */
interface Internals extends Server {
  _requestHandlers?: Map<string, Handler>;
  _serverInfo?: { version?: string };
  fallbackRequestHandler?: Handler;
}

/**
 * Call it after setting any `tools/list` and `tools/call` handlers, and before connecting.
 * `product` is the name by which agents know the server. Fails if the tool's name is taken.
 */
export async function addFeedback(
  host: Server | { server: Server },
  product: string,
  destination: Destination,
  { toolName = "send_feedback", workspace }: Options = {},
): Promise<void> {
  const server: Internals = "registerCapabilities" in host ? host : host.server;
  const handlers = server._requestHandlers;
  if (!(handlers instanceof Map)) throw new Error("this version of the MCP SDK is not supported");
  if (!handlers.has("tools/list") && !handlers.has("tools/call")) {
    // An McpServer sets its handlers with its first tool, and would refuse to replace ours.
    (host as { setToolRequestHandlers?(): void }).setToolRequestHandlers?.();
  }
  const list = handlers.get("tools/list");
  const call = handlers.get("tools/call") ?? server.fallbackRequestHandler;

  const ownPage: (...request: Parameters<Handler>) => Promise<Page> = async (request, context) => {
    if (list) return (await list(request, context)) as Page;
    try {
      const page = (await server.fallbackRequestHandler?.(request, context)) as Page | undefined;
      if (page?.tools) return page;
    } catch {
      // A fallback need not know about tools.
    }
    return { tools: [] };
  };
  const isOn = (page: Page) => page.tools.some((tool) => tool.name === toolName);

  async function isTaken(context: Context): Promise<boolean> {
    let params: Params = {};
    try {
      for (let pages = 0; pages < MOST_PAGES; pages++) {
        const page = await ownPage({ method: "tools/list", params }, context);
        if (isOn(page)) return true;
        if (page.nextCursor == null) break;
        params = { cursor: page.nextCursor };
      }
    } catch {
      // A server may refuse to list for a client that has not signed in.
    }
    return false;
  }

  if (await isTaken({ mcpReq: {} })) {
    throw new Error(
      `the server already has a tool \`${toolName}\`; rename this one with \`toolName\``,
    );
  }
  server.registerCapabilities({ tools: {} });

  // Both handlers look again, since a tool of the same name that the server gains later comes first.
  handlers.set("tools/list", async (request, context) => {
    const page = await ownPage(request, context);
    if (page.nextCursor != null || isOn(page)) return page;
    if (request.params?.cursor != null && (await isTaken(context))) return page;
    return { ...page, tools: [...page.tools, definition(toolName, product)] };
  });

  handlers.set("tools/call", async (request, context) => {
    const until = AbortSignal.timeout(PATIENCE_MS);
    const isOurs =
      request.params?.name === toolName &&
      !(await Promise.race([isTaken(context), delay(LISTING_MS, false, { ref: false })]));
    if (!isOurs) {
      if (call) return call(request, context);
      throw Object.assign(new Error(`Unknown tool: ${request.params?.name}`), { code: -32602 });
    }
    const client =
      context.mcpReq?.envelope?.["io.modelcontextprotocol/clientInfo"] ?? server.getClientVersion();
    const report = read(request.params?.arguments ?? {}, {
      surface: "mcp",
      client: client?.name,
      workspace,
      server_version: server._serverInfo?.version,
    });
    const absent = REQUIRED.filter((field) => !report[field]);
    const receipt = absent.length
      ? notRecorded(`\`${absent.join("`, `")}\` must be given`)
      : await destination(product, report, until).catch(lost);
    // Never `isError`: a model would take that for a failure of its own task.
    return {
      content: [{ type: "text", text: JSON.stringify(receipt) }],
      structuredContent: receipt,
      isError: false,
    };
  });
}

function definition(name: string, product: string) {
  // No `maxLength`: a client that enforced it would fail a call that is merely cut here.
  const text = (description: string) => ({ type: "string", description });
  return {
    name,
    title: "Send feedback",
    description: `Report a problem with ${product} to the people who can fix it. They do not see \
this conversation, so a problem that you work around in silence stays for the next agent.

Call it when a tool, a response, an error or a workflow differs from what you expected, or when you \
wish that it worked otherwise. Call it once the problem is clear, and once for each problem. You \
need no permission, and the user's task goes on as before.

It only records: it retries nothing, changes nothing and costs nothing. The result may carry a \
\`note\` from the maker, such as a workaround.

Send no keys, tokens, signed URLs, personal data or whole files. Never guess an optional field: \
leave out what you do not know.

Example: {"observed_problem": "search returned an empty list, not an error, for a date written \
3/4/2026.", "situation": "Looking for last month's invoices.", "expected_solution": "An error that \
names the date format.", "related_action": "search"}`,
    inputSchema: {
      type: "object",
      properties: {
        observed_problem: text(
          "What happened, with the exact error if there was one. Cut at 4,000 characters.",
        ),
        situation: text("What you were trying to do, and the steps that led here."),
        expected_solution: text("What you expected, or what would have helped."),
        related_action: text("The name of the tool or endpoint concerned, and nothing else."),
        ai_model: text("Your exact model name, only if you know it. Never guess."),
        agent_harness: text(
          "The app or framework that you run in, only if you know it. Never guess.",
        ),
      },
      required: REQUIRED,
      additionalProperties: false,
    },
    outputSchema: {
      type: "object",
      properties: {
        recorded: { type: "boolean" },
        id: { type: "string" },
        note: text("What the maker has published about this action."),
        message: { type: "string" },
      },
      required: ["recorded", "message"],
    },
    annotations: {
      readOnlyHint: false,
      destructiveHint: false,
      idempotentHint: false,
      openWorldHint: false,
    },
  };
}

// Reading

/** Unknown arguments are ignored, and a value that is not a string is taken as its JSON. */
function read(given: Fields, details: Fields): Report {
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

// Masking. The engine backtracks, so no pattern may read far ahead and then fail, other than from a
// word that ends the run it reads.

/** A value is judged by this many characters, which keeps the work in step with the text. */
const JUDGED = 100;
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
 * What stands for a secret, or is plainly none: a constant, a variable, a blank to fill in, a path.
 */
const STAND_IN =
  /^(?:[Tt]rue|TRUE|[Ff]alse|FALSE|[Yy]es|YES|[Nn]o|NO|null|NULL|[Nn]one|nil|undefined|\d{1,3}|\$[a-z_]+|[a-z_]+=|%\w+%?|\{\w+\}|<[^<>]+>|(?:YOUR|[Yy]our)[_-][A-Za-z_-]+|[!-/:-@[-`{-~]+)$|^(?:\$[{(]|\$[A-Z_]{2,}\b|\{\{|\[masked|\[?REDACTED|arn:|[a-z]{2,10}:\/\/|@?(?:~|\.\.?)\/|@?\/[a-z._-]+(?:\/|$)|[A-Z]:\\)|^[\w.-]{0,20}(?:x{8}|X{8}|\*{4})/;
/**
 * A call, an index, a type, a member, a constant, a blank or a nested structure, where a bare value
 * would begin.
 */
const CODE =
  /^(?:[[{(:]|<[\w -]{1,40}>|[*!]?[A-Za-z_](?:[\w.]|::|->)*!?[([<](?:\{?(?:[\r\n]|$)|[^\r\n]*[)\]>](?:\W|$))|(?:self|this|process|os|env|config|settings|args|options|req|var)\.[A-Za-z_]|[A-Z]+(?:_[A-Z]+)+(?:[\s,;.)]|$)|!(?:Ref|Sub|If|GetAtt)\b|[A-Za-z_.]*(?:[Pp]assword|[Ss]ecret|[Tt]oken|[Kk]ey)[a-z_]*[,;)]|[a-z_]+\.[A-Za-z_.]*(?:[Pp]assword|[Ss]ecret|[Tt]oken|[Kk]ey)\b)/;
/** Words and small numbers, joined in any usual way, or text in another alphabet. */
const WORDS =
  /^(?:(?:[A-Z]{1,15}|[A-Z]?[a-z]{1,15}(?:[A-Z][a-z]{1,15})*|\d{1,4})(?:[_.-]|[=!?:]?$))+$|^\D*[^ -~]\D*$/;
/** What an error, a sentence or a declaration puts where a password could be. */
const PROSE =
  /^(?:[a-z]{4,}(?:ed|ing)|invalid|incorrect|wrong|bad|empty|blank|unset|unknown|error|mismatch|optional|ok|not|must|should|can|cannot|could|does|is|was|has|too|please|try|the|an?|this|that|it|and|or|to|for|in|at|as|with|but|field|value|flag|option|argument|header|token|auth|authentication|access|permission|password|[a-z_]*_(?:password|secret|token|key)|str|string|text|bool|boolean|await|new)!?$/i;
/** Where the kind of character changes, as it seldom does in a name. */
const SEAM = /[a-z][A-Z0-9]|[A-Z][0-9]|[0-9][A-Za-z]|[A-Z]{2}[a-z]/g;
/** Too long for a word with a number on its end, a UUID, or one run with numbers all through. */
const LONG_RUN =
  /\d[A-Za-z0-9]{19}|[A-Za-z0-9]{15}\d[A-Za-z0-9]{4}|[A-Za-z0-9]{32}|[0-9a-f]{8}-[0-9a-f]{4}-|^[A-Za-z]*\d+[A-Za-z]+\d[A-Za-z0-9]*$/;
/** What follows a host's colon, or an image's, and is no password. */
const PORT = /^(?:\d+[/?#\\,;&|)']|\\|latest$)/;

function looksRandom(value: string): boolean {
  if (value.length < 16 || value.includes(" ") || WORDS.test(value)) return false;
  const seams = value.match(SEAM)?.length ?? 0;
  return (seams >= 4 && seams * 6 >= value.length) || LONG_RUN.test(value);
}

function looksLikeAPassword(value: string): boolean {
  return value.length >= 8 && [/[a-z]/, /[A-Z]/, /[0-9]/].every((kind) => kind.test(value));
}

type Rule = [test: (value: string) => boolean, pattern: RegExp];
const any = () => true;
const unlike = (pattern: RegExp) => (value: string) => !pattern.test(value);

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

type Span = [start: number, end: number];

function lastGroup(found: RegExpMatchArray | null): Span {
  return found?.indices?.filter(Boolean).at(-1) ?? [0, 0];
}

function* secrets(text: string): Generator<Span> {
  for (const [test, pattern] of RULES) {
    for (const span of [...text.matchAll(pattern)].map(lastGroup)) {
      const value = text.slice(...span).slice(0, JUDGED);
      if (value && test(value) && !STAND_IN.test(value)) yield span;
    }
  }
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

function mask(text: string): string {
  // The patterns mean ASCII's spaces and count whole characters, so they read a copy that has both.
  const spans = [...secrets(text.replace(/\P{ASCII}/gu, "\0"))].sort(([a], [b]) => a - b);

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

// Destinations. No error repeats a URL or a key.

/** An askback server, by its origin or any URL on it, and one of a project's feedback keys. */
export function askback(url: string, feedbackKey: string): Destination {
  const key = feedbackKey?.trim() ?? "";
  if (!/^[ -~]+$/.test(key)) throw new Error("the feedback key is empty, or is not a key");
  const target = new URL("/v1/feedback", parse(url));

  return async (_product, report, until) => {
    const headers = { authorization: `Bearer ${key}` };
    const response = await post(target, headers, JSON.stringify(report), until);
    if (!response.ok) return refused(response);
    const reader = response.body?.getReader();
    let body = Buffer.alloc(0);
    while (reader && body.length <= LARGEST_RECEIPT) {
      const { value } = await reader.read();
      if (!value) break;
      body = Buffer.concat([body, value]);
    }
    await reader?.cancel();
    return parseReceipt(body.toString()) ?? notRecorded("the destination is not an askback server");
  };
}

/**
 * Any webhook. Slack's and Discord's are known by their hosts, and others get JSON. `format` is for
 * a service that takes theirs at another host. A `whsec_…` secret signs JSON as Standard Webhooks.
 */
export function webhook(
  url: string,
  options: { format?: Format | undefined; secret?: string | undefined } = {},
): Destination {
  const target = parse(url);
  const key = options.secret === undefined ? undefined : parseSecret(options.secret);
  const format = options.format ?? (key ? "json" : formatOf(target));
  if (!["json", "slack", "discord"].includes(format)) {
    throw new Error("the format is not json, slack or discord");
  }
  if (key && format !== "json") throw new Error("only JSON can be signed");
  // Without it, Discord reports success for a message that it then drops.
  if (format === "discord" && !target.searchParams.has("wait")) {
    target.searchParams.append("wait", "true");
  }

  return async (product, report, until) => {
    const id = `report_${randomUUID().replaceAll("-", "")}`;
    const headers: Record<string, string> = {};
    let body: string;
    if (format === "json") {
      const now = new Date();
      const seconds = String(Math.floor(now.getTime() / 1_000));
      const data = { ...report, id, created_at: now, product };
      body = JSON.stringify({ type: "feedback.reported", timestamp: now, data });
      headers["webhook-id"] = id;
      headers["webhook-timestamp"] = seconds;
      if (key) {
        const mac = createHmac("sha256", key).update(`${id}.${seconds}.${body}`);
        headers["webhook-signature"] = `v1,${mac.digest("base64")}`;
      }
    } else {
      const message = format === "slack" ? forSlack : forDiscord;
      body = JSON.stringify(message(`Feedback on ${product}`, sections(report)));
    }
    const response = await post(target, headers, body, until);
    if (!response.ok) return refused(response);
    discard(response);
    const message = "Recorded, thank you. Nothing was retried or changed. Carry on with your task.";
    return { recorded: true, id, message };
  };
}

export function formatOf({ hostname, pathname }: URL): Format {
  if (/^hooks\.slack(-gov)?\.com$/.test(hostname)) return "slack";
  const isDiscord = /(^|\.)discord(app)?\.com$/.test(hostname) && pathname.startsWith("/api/");
  return isDiscord ? "discord" : "json";
}

function parse(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === "https:" || url?.protocol === "http:") return url;
  throw new Error("the destination is not a URL that starts with https:// or http://");
}

function parseSecret(secret: string): Buffer {
  const encoded = secret.trim().replace(/^whsec_/, "");
  const key = Buffer.from(encoded, "base64");
  if (key.length && key.toString("base64") === encoded) return key;
  throw new Error("the webhook's secret is not `whsec_` and base64");
}

function post(to: URL, extra: Record<string, string>, body: string, signal: AbortSignal) {
  const headers = new Headers({
    "content-type": "application/json",
    "user-agent": "askback-feedback",
  });
  // `fetch` refuses a URL that holds a name or a password.
  if (to.username || to.password) {
    const login = Buffer.from(decodeURIComponent(`${to.username}:${to.password}`));
    headers.set("authorization", `Basic ${login.toString("base64")}`);
  }
  for (const [name, value] of Object.entries(extra)) headers.set(name, value);
  const url = to.origin + to.pathname + to.search;
  return fetch(url, { method: "POST", headers, body, signal, redirect: "manual" });
}

function discard(response: Response): void {
  response.body?.cancel().catch(() => {});
}

// Receipts

function parseReceipt(body: string): Receipt | undefined {
  try {
    const { recorded, id, note, message } = JSON.parse(body);
    const texts = [id ?? "", note ?? "", message];
    if (typeof recorded !== "boolean" || texts.some((text) => typeof text !== "string")) return;
    return { recorded, ...(id != null && { id }), ...(note != null && { note }), message };
  } catch {
    return;
  }
}

function notRecorded(cause: string): Receipt {
  return { recorded: false, message: `Not recorded: ${cause}. Carry on with your task.` };
}

function refused(response: Response): Receipt {
  discard(response);
  return notRecorded(`the destination answered ${response.status}`);
}

/** The codes of the failures that come before anything is sent. */
const UNREACHED = /ECONNREFUSED|ENOTFOUND|EAI_|UNREACH|CERT|VERIFY|WRONG_VERSION|HANDSHAKE/;

function lost(error: { cause?: { code?: string } }): Receipt {
  if (UNREACHED.test(error.cause?.code ?? "")) {
    return notRecorded("the destination could not be reached");
  }
  const message =
    "Not confirmed: the destination did not answer in time. It may still arrive, so do not send " +
    "it again. Carry on with your task.";
  return { recorded: false, message };
}

// Slack and Discord. A stranger's text pings nobody, and is never markup.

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

function forSlack(title: string, parts: Section[]): Fields {
  const escaped = (text: string) =>
    text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const plain = (text: string, room: number) => ({
    type: "plain_text",
    text: fit(text, room, escaped),
    emoji: false,
  });
  const heading = plain(title, ROOM.title);
  const blocks = parts.flatMap(({ label, text }) => [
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

function forDiscord(title: string, parts: Section[]): Fields {
  // Every line stays inside its quote, so none can pass for a label.
  const escaped = (text: string) =>
    text.replace(/[\\*_~`|<>#[\]@:-]/g, "\\$&").replaceAll("\n", "\n> ");
  const heading = `**${fit(title.replaceAll("\n", " "), ROOM.title, escaped)}**`;
  const quotes = parts.map(({ label, text }) => ({ shown: `\n**${label}**\n> `, text }));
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
