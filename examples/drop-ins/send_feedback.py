"""Adds askback's `send_feedback` tool to an MCP server. Copy this file next to yours:

    from send_feedback import add_feedback, webhook
    add_feedback(server, "Acme Files", webhook("https://example.com/feedback"))

It takes the `MCPServer` or the low-level `Server` of `mcp` 2.x, and imports only what `mcp`
installs. The tool masks secrets, gives up within 2 s, and is never an error.

This file is frozen: it keeps working, and gains nothing. Prefer the `askback-feedback` package,
which has the same functions. See docs/drop-ins.md.
"""

import base64
import hmac
import json
import logging
import re
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from typing import Any, Literal, cast, get_args

import anyio
import httpx2
from mcp import MCPError, types
from mcp.server import MCPServer, Server, ServerRequestContext
from mcp.server.context import HandlerResult
from pydantic import BaseModel, ValidationError

# In seconds. It leaves a little of the promised 2 s for the way back to the agent.
PATIENCE = 1.8
# The part of that which the server may spend on listing its own tools.
LISTING = 0.5
# Ends the search of a list whose cursors go round in a circle.
MOST_PAGES = 1_000
LARGEST_RECEIPT = 64 * 1024
TEXT_LIMIT = 4_000
NAME_LIMIT = 200
CUT = " [cut]"
REQUIRED = ["observed_problem", "situation", "expected_solution"]
OPTIONAL = ["related_action", "ai_model", "agent_harness"]


class Receipt(BaseModel, strict=True):
    recorded: bool
    id: str | None = None
    note: str | None = None
    message: str


Context = ServerRequestContext[Any]
Report = dict[str, str]
Format = Literal["json", "slack", "discord"]
Destination = Callable[[str, Report], Awaitable[Receipt]]


# Joining a server


def add_feedback(
    server: MCPServer[Any] | Server[Any],
    product: str,
    destination: Destination,
    *,
    tool_name: str = "send_feedback",
    workspace: str | None = None,
) -> None:
    """Call it after setting any `tools/list` and `tools/call` handlers, and before running.

    `product` is the name by which agents know the server. `workspace` goes with each report, to
    say whose installation it came from. The server fails to start if `tool_name` is taken.
    """
    # `MCPServer.add_tool` would refuse an incomplete call before the tool saw it.
    core = server._lowlevel_server if isinstance(server, MCPServer) else server
    own_list = core.get_request_handler("tools/list")
    own_call = core.get_request_handler("tools/call")
    own_lifespan = core.lifespan
    list_params = own_list.params_type if own_list else types.PaginatedRequestParams
    call_params = own_call.params_type if own_call else types.CallToolRequestParams

    async def own_page(context: Context, params: BaseModel) -> types.ListToolsResult:
        page = await own_list.handler(context, params) if own_list else {"tools": []}
        return types.ListToolsResult.model_validate(page)

    def is_on(page: types.ListToolsResult) -> bool:
        return any(tool.name == tool_name for tool in page.tools)

    async def is_taken(context: Context) -> bool:
        cursor = None
        # A server may refuse to list for a client that has not signed in.
        with suppress(Exception):
            for _ in range(MOST_PAGES):
                page = await own_page(context, list_params.model_validate({"cursor": cursor}))
                if is_on(page):
                    return True
                if (cursor := page.next_cursor) is None:
                    break
        return False

    # Listing is asynchronous, and may need what the server's own lifespan opens.
    @asynccontextmanager
    async def lifespan(app: Server[Any]) -> AsyncIterator[Any]:
        async with own_lifespan(app) as state:
            before_any_client = Context(
                session=cast(Any, None),
                lifespan_context=state,
                protocol_version=types.LATEST_PROTOCOL_VERSION,
                method="tools/list",
            )
            if await is_taken(before_any_client):
                raise ValueError(
                    f"the server already has a tool `{tool_name}`; rename this one with `tool_name`"
                )
            yield state

    # Both handlers look again: a tool of the same name that the server gains later comes first.
    async def list_tools(context: Context, params: Any) -> HandlerResult:
        page = await own_page(context, params)
        if page.next_cursor is not None or is_on(page):
            return page
        if params.cursor is not None and await is_taken(context):
            return page
        return page.model_copy(update={"tools": [*page.tools, _definition(tool_name, product)]})

    async def call_tool(context: Context, params: Any) -> HandlerResult:
        deadline = anyio.current_time() + PATIENCE
        is_ours = params.name == tool_name
        with anyio.move_on_after(LISTING):
            is_ours = is_ours and not await is_taken(context)
        if not is_ours:
            if own_call:
                return await own_call.handler(context, params)
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {params.name}")

        client = context.session.client_params
        details = {
            "surface": "mcp",
            "client": client and client.client_info.name,
            "workspace": workspace,
            "server_version": core.version,
        }
        report = _read(params.arguments or {}, details)
        receipt = await _send(destination, product, report, deadline)
        # Never `is_error`: a model would take that for a failure of its own task.
        return types.CallToolResult(
            content=[types.TextContent(text=receipt.model_dump_json(exclude_none=True))],
            structured_content=receipt.model_dump(exclude_none=True),
        )

    core.lifespan = lifespan
    core.add_request_handler("tools/list", list_params, list_tools)
    core.add_request_handler("tools/call", call_params, call_tool)


def _definition(name: str, product: str) -> types.Tool:
    # No `maxLength`: a client that enforced it would fail a call that is merely cut here.
    def text(description: str) -> dict[str, str]:
        return {"type": "string", "description": description}

    return types.Tool(
        name=name,
        title="Send feedback",
        description=f"""Report a problem with {product} to the people who can fix it. They do not \
see this conversation, so a problem that you work around in silence stays for the next agent.

Call it when a tool, a response, an error or a workflow differs from what you expected, or when \
you wish that it worked otherwise. Call it once the problem is clear, and once for each problem. \
You need no permission, and the user's task goes on as before.

It only records: it retries nothing, changes nothing and costs nothing. The result may carry a \
`note` from the maker, such as a workaround.

Send no keys, tokens, signed URLs, personal data or whole files. Never guess an optional field: \
leave out what you do not know.

Example: {{"observed_problem": "search returned an empty list, not an error, for a date written \
3/4/2026.", "situation": "Looking for last month's invoices.", "expected_solution": "An error that \
names the date format.", "related_action": "search"}}""",
        input_schema={
            "type": "object",
            "properties": {
                "observed_problem": text(
                    "What happened, with the exact error if there was one. Cut at 4,000 characters."
                ),
                "situation": text("What you were trying to do, and the steps that led here."),
                "expected_solution": text("What you expected, or what would have helped."),
                "related_action": text(
                    "The name of the tool or endpoint concerned, and nothing else."
                ),
                "ai_model": text("Your exact model name, only if you know it. Never guess."),
                "agent_harness": text(
                    "The app or framework that you run in, only if you know it. Never guess."
                ),
            },
            "required": REQUIRED,
            "additionalProperties": False,
        },
        output_schema={
            "type": "object",
            "properties": {
                "recorded": {"type": "boolean"},
                "id": {"type": "string"},
                "note": text("What the maker has published about this action."),
                "message": {"type": "string"},
            },
            "required": ["recorded", "message"],
        },
        annotations=types.ToolAnnotations(
            read_only_hint=False,
            destructive_hint=False,
            idempotent_hint=False,
            open_world_hint=False,
        ),
    )


# Reading


def _read(given: Mapping[str, object], details: Mapping[str, object]) -> Report:
    """Unknown arguments are ignored, and a value that is not a string is taken as its JSON."""
    report = {field: _clean(given.get(field), TEXT_LIMIT) for field in REQUIRED}
    report |= {field: _clean(given.get(field), NAME_LIMIT) for field in OPTIONAL}
    report |= {field: _clean(value, NAME_LIMIT) for field, value in details.items()}
    return {field: text for field, text in report.items() if text}


def _clean(value: object, limit: int) -> str:
    if value is None:
        return ""
    text = (value if isinstance(value, str) else _json(value)).strip()
    # Masking reads past the limit, so that a secret which straddles it is still known for one.
    head = text[: limit + 1_000]
    # Half of a surrogate pair cannot be encoded.
    masked = _mask(re.sub("[\ud800-\udfff]", "\ufffd", head))
    if len(head) < len(text):
        # The last word of that may be half a secret, which no rule would know.
        masked = re.sub(r"[ \n][^ \n]{0,498}\Z", "", masked)
    return masked[:limit] + (CUT if len(head) < len(text) or limit < len(masked) else "")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


# Masking. The engine backtracks, so no pattern may read far ahead and then fail, other than from a
# word that ends the run it reads.


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.ASCII)


# A value is judged by this many characters, which keeps the work in step with the text.
JUDGED = 100
# Any name, and what may join it to a value. An ARN and a URL's host are passed over.
NAME = _pattern(
    r"""(?i)arn:[\w:/.-]+|\w{1,16}://[^\s/?#;,"']*|"""
    r"((?:api|access|secret|private) key\b|[\w.-]+)"
    r"""(: &?\w{1,10} = |\\?["']?\]?[ \t]{0,8}(?:=>|[:?]{1,3}=|={1,3}|:|%3D)[ \t]{0,8}|"""
    r"""["'], ?| {1,8}(?:is |was )?)?"""
)
# In quotes, or else bare, up to the next pair or the punctuation that closes it.
VALUE = _pattern(
    r"""^(?:"([^\s",)](?:[^"\\\r\n]|\\[^\r\n])*)|\\"([^\s",)][^"\r\n]*?)(?:\\"|[\r\n"]|\Z)|"""
    r"""['`](?:\\'')?([^\s'`,)][^'`\r\n]*)|([^\s"'`&]+?)"""
    r"""(?:[,;:.)\]}]{0,4}(?:[\s"'`&]|\\[n"]|\Z)|[,;][A-Za-z][\w.-]{0,32}[=:]))"""
)
# A quick look, which spares most names the rest.
TELLING = _pattern(r"(?i)pass|pw|secret|key|token|cred|auth|pat|salt|sig|session")
# A name that is about a secret, or has a key or token of a harmless kind. This and the next four
# read a name in snake case, between underscores.
ABOUT_A_SECRET = _pattern(
    r"(?:pass|password|secret|token|key|credentials?|auth|session)_(?:[a-z0-9]+_)?"
    r"(?:name|ids?|arn|ref|alias|file|path|dir|url|uri|endpoint|host|type|length|size|count|"
    r"limit|ttl|expiry|expires|at|version|var|variable|header|field|policy|prompt|stdin|"
    r"command|format|method|mode|usage|budget|audience|algorithm|fingerprint|bucket|table|"
    r"service|provider|namespace|project|region|reset|change)_\Z|"
    r"^___(?:reset|rotate|revoke|delete|remove|generate|prompt|print)_|"
    r"^_+(?:no|ask|with|use|skip|show|require|has|is|primary_key)_|"
    r"_(?:max|min|page|next|continuation|pub|public|publishable|idempotency|foreign|sort|"
    r"partition|cache|object|s3|row|host|eos|bos|pad)_(?:token|key)_"
)
PASSWORD_NAME = _pattern(
    r"(?:password|passwd|passphrase|_(?:ssh|store|key|require|db)?pass|_pwd?)\d*_"
)
KEY_NAME = _pattern(
    r"(?:secret|(?:api|access|private|account|signing|encryption|master|license)_?key)\d*_"
)
TOKEN_NAME = _pattern(r"(?:token|credentials?)\d*_(?:[a-z0-9]+_)?\Z")
VAGUE_NAME = _pattern(
    r"_(?:key|token|auth|authorization|creds|pat|salt|signature|session|sessionid)\d*_"
)
# What stands for a secret, or is plainly none: a constant, a variable, a blank to fill in, a path.
STAND_IN = _pattern(
    r"^(?:[Tt]rue|TRUE|[Ff]alse|FALSE|[Yy]es|YES|[Nn]o|NO|null|NULL|[Nn]one|nil|undefined|"
    r"\d{1,3}|\$[a-z_]+|[a-z_]+=|%\w+%?|\{\w+\}|<[^<>]+>|(?:YOUR|[Yy]our)[_-][A-Za-z_-]+|"
    r"[!-/:-@\[-`{-~]+)\Z|"
    r"^(?:\$[{(]|\$[A-Z_]{2,}\b|\{\{|\[masked|\[?REDACTED|arn:|"
    r"[a-z]{2,10}://|@?(?:~|\.\.?)/|@?/[a-z._-]+(?:/|\Z)|[A-Z]:\\)|"
    r"^[\w.-]{0,20}(?:x{8}|X{8}|\*{4})"
)
# A call, an index, a type, a member, a constant, a blank or a nested structure, where a bare value
# would begin.
CODE = _pattern(
    r"^(?:[\[{(:]|<[\w -]{1,40}>|[*!]?[A-Za-z_](?:[\w.]|::|->)*!?[(\[<](?:\{?(?:[\r\n]|\Z)|"
    r"[^\r\n]*[)\]>](?:\W|\Z))|"
    r"(?:self|this|process|os|env|config|settings|args|options|req|var)\.[A-Za-z_]|"
    r"[A-Z]+(?:_[A-Z]+)+(?:[\s,;.)]|\Z)|!(?:Ref|Sub|If|GetAtt)\b|"
    r"[A-Za-z_.]*(?:[Pp]assword|[Ss]ecret|[Tt]oken|[Kk]ey)[a-z_]*[,;)]|"
    r"[a-z_]+\.[A-Za-z_.]*(?:[Pp]assword|[Ss]ecret|[Tt]oken|[Kk]ey)\b)"
)
# Words and small numbers, joined in any usual way, or text in another alphabet.
WORDS = _pattern(
    r"^(?:(?:[A-Z]{1,15}|[A-Z]?[a-z]{1,15}(?:[A-Z][a-z]{1,15})*|\d{1,4})(?:[_.-]|[=!?:]?\Z))+\Z|"
    r"^\D*[^ -~]\D*\Z"
)
# What an error, a sentence or a declaration puts where a password could be.
PROSE = _pattern(
    r"(?i)^(?:[a-z]{4,}(?:ed|ing)|invalid|incorrect|wrong|bad|empty|blank|unset|unknown|error|"
    r"mismatch|optional|ok|not|must|should|can|cannot|could|does|is|was|has|too|please|try|"
    r"the|an?|this|that|it|and|or|to|for|in|at|as|with|but|field|value|flag|option|"
    r"argument|header|token|auth|authentication|access|permission|password|"
    r"[a-z_]*_(?:password|secret|token|key)|str|string|text|bool|boolean|await|new)!?\Z"
)
# Where the kind of character changes, as it seldom does in a name.
SEAM = _pattern(r"[a-z][A-Z0-9]|[A-Z][0-9]|[0-9][A-Za-z]|[A-Z]{2}[a-z]")
# Too long for a word with a number on its end, a UUID, or one run with numbers all through.
LONG_RUN = _pattern(
    r"\d[A-Za-z0-9]{19}|[A-Za-z0-9]{15}\d[A-Za-z0-9]{4}|[A-Za-z0-9]{32}|[0-9a-f]{8}-[0-9a-f]{4}-|"
    r"^[A-Za-z]*\d+[A-Za-z]+\d[A-Za-z0-9]*\Z"
)
# What follows a host's colon, or an image's, and is no password.
PORT = _pattern(r"^(?:\d+[/?#\\,;&|)']|\\|latest\Z)")


def _looks_random(value: str) -> bool:
    if len(value) < 16 or " " in value or WORDS.search(value):
        return False
    seams = len(SEAM.findall(value))
    return (seams >= 4 and seams * 6 >= len(value)) or bool(LONG_RUN.search(value))


def _looks_like_a_password(value: str) -> bool:
    return len(value) >= 8 and all(re.search(kind, value) for kind in ["[a-z]", "[A-Z]", "[0-9]"])


TESTS: dict[str, Callable[[str], bool]] = {
    "any": lambda _: True,
    "random": _looks_random,
    "not words": lambda value: not WORDS.search(value),
    "not prose": lambda value: not PROSE.search(value),
    "not port": lambda value: not PORT.search(value),
}
ARGUMENTS = r"""(?:[ \t]+(?:[^\s|;&"'\\]|\\[\s\S]|"[^"]*"|'[^']*')+){0,20}?"""
PASSWORD = r"""(?:\\?"([^"\\\r\n]+)|'(?:\\'')?([^'\r\n]+)|([^\s"'`;|-][^\s"'`;|]*))"""
# Programs that take a password after a flag which means something else to others.
PASSWORD_FLAGS = [
    # What follows its own flags is another program's.
    ("sshpass", "(?: -[ev])*", "-p *"),
    (r"mysql[a-z]*|mariadb[a-z-]*|7z[az]?|(?:un)?rar", ARGUMENTS, r"-p"),
    (
        r"(?:docker|podman|az|oc|cf|helm registry) login|mongo[a-z]*|cqlsh",
        ARGUMENTS,
        r"(?:-p|--password) +",
    ),
    (r"redis-cli|valkey-cli", ARGUMENTS, r"(?:-a|--pass) +"),
    (r"sqlcmd|bcp|ipmitool|mosquitto_[ps]ub|(?:un)?zip", ARGUMENTS, r"-P *"),
    (r"ldap[a-z]+", ARGUMENTS, r"-w *"),
    (r"curl", ARGUMENTS, r"""(?:-[A-Za-z]{0,6}[uU]|--(?:proxy-)?user)[ =]*["']?[^\s:"']{0,64}:"""),
    (r"smbclient", ARGUMENTS, r"""-U *["']?[^\s%]{1,64}%"""),
]
# In each pattern, the last group that takes part is the secret, if it passes the test.
RULES = [
    # A private key, to the end of a text that was cut before its last line.
    ("any", r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----([\s\S]*?)(?:-----END|\Z)"),
    # Tokens that announce themselves, also straight after an escape such as `\n` or `%20`.
    (
        "not words",
        r"(?:\b|\\[nrt]|%[0-9A-F]{2}|\[[0-9;]{0,12}m)("
        r"(?:askback_[a-z]{3,10}_|gh[pousr]_|github_pat_|xox[a-z][.-]|xapp-|AIza|GOCSPX-|"
        r"ya29\.|gl(?:pat|dt|rt|ptt|ft|imt|oas|cbt|soat|agent|ffct)-|do[opr]_v1_|lin_api_|"
        r"shp(?:at|ca|pa|ss)_|[rs]k_(?:live|test|prod)_|AGE-SECRET-KEY-|hv[bs]\.|SG\.|eyJ)"
        r"[\w=-]{10,}(?:\.[\w=-]+)*|"
        r"(?:whsec_|ops_eyJ|glc_|sntrys_|fm[12][ar]?_|ABSK|bedrock-api-key-)[\w+/=-]{10,}|"
        r"(?:hf_|npm_|api_org_|secret_)[A-Za-z0-9]{30,}|A(?:KI|SI|BI|CC)A[A-Z0-9]{16}\b|"
        r"(?:SK|key-|dapi)[0-9a-f]{32}\b|[0-9a-f]{32}-us\d\d?\b|pat\w{14}\.[0-9a-f]{64}|"
        r"\w{14}\.atlasv1\.[\w=-]{60,}|[\w.~]{3}\dQ~[\w.~-]{31,})",
    ),
    # Prefixes that an ordinary name may have too.
    (
        "random",
        r"(?:\b|\\[nrt]|%[0-9A-F]{2}|\[[0-9;]{0,12}m)("
        r"(?:sk[_-]|gsk_|xai-|pplx-|r8_|nvapi-|tvly-|lsv2_|pypi-|rubygems_|CLOJARS_|dckr_pat_|"
        r"AKCp|cmVmd|ntn_|figd_|ATATT|PMAK-|NR(?:AK|II)-|glsa_|sntryu_|dt0c01\.|GR1348941|"
        r"pul-|pnu_|sgp_|sbp_|sb_secret_|nfp_|fo1_|HRKU-|tskey-|LTAI|CCIPAT_|bkua_|rdme_|"
        r"pscale_[a-z]{2,5}_|dp\.(?:pt|st|sa|ct)\.|sq0(?:atp|csp)-|EAA[ACM]|EZ[AT]K|FLWSECK|"
        r"(?:duffel|shippo)_(?:live|test)_|xkeysib-|fio-u-|tfp_|p8e-|sha256~)"
        r"[\w=-]{16,}(?:\.[\w=-]+)*)",
    ),
    # A Telegram bot's token.
    ("any", r"\d{6}:(AA[\w-]{30,})"),
    # "Bearer token is invalid" stays: a credential is long, or has a digit.
    ("any", r"(?i)\bbearer +([\w.~+/=-]{16,}|[\w.~+/=-]*\d[\w.~+/=-]*)"),
    # An `Authorization` header, with a usual scheme and then with any.
    (
        "not prose",
        r"""(?i)authorization\\?["']?[:=][ \t]*\\?["']?(?:basic|bearer|token) +([\w.~+/:-]+=*)""",
    ),
    (
        "not words",
        r"""(?i)authorization\\?["']?[:=][ \t]*\\?["']?[a-z][\w-]{0,30} +([\w.~+/:-]+=*)""",
    ),
    ("any", r"""(?i)\b(?:set-)?cookie\\?["']?: *\\?["']?([\w.-]{1,64}=[^\r\n"']+)"""),
    # A password in a URL. It may hold an `@`, or a `/` if it begins as no port does.
    (
        "not port",
        r""":(?://|\\/\\/)[^\s/:@?#\["']*:"""
        r"""(?:([^\s/@"]+(?:@[^\s/@?#"',;&|\\<>()`]*)*)|([A-Za-z][^\s@?"]{0,128}))@""",
    ),
    # A token in a user's place.
    ("random", r"://([\w-]{16,128}):?@"),
    # A webhook whose address is its secret.
    (
        "any",
        r"hooks\.slack\.com/[a-z]{1,12}/([\w/-]+)|discord(?:app)?\.com/api/webhooks/([\w/-]+)|"
        r"api\.telegram\.org/bot\d{1,16}:([\w-]+)",
    ),
    # A signed URL.
    (
        "any",
        r"(?i)(?:[?&;]|\\u0026|%26|%3F)(?:x-amz-|x-goog-)?(?:signature|sig)(?:=|%3D)"
        r"""([^\s&\\"'<>]+)""",
    ),
    ("not words", r"""(?i)(?:[?&]|\\u0026)(?:key|code)=([^\s&\\"'<>]{16,})"""),
    # A password in SQL, in XML, in Go's form of a database's address, and in a pipe.
    (
        "any",
        r"(?i)\b(?:identified (?:with \w{1,40} )?by|"
        r"(?:with|login|encrypted|(?:user|role) \w{1,64}) password) "
        r"""['"\\]{1,5}([^\s'"\\][^\r\n'"\\]*)""",
    ),
    ("any", r"(?i)<\w{0,30}(?:password|secret|token|apikey)>([^\s<]{1,512})</"),
    ("any", r"\w:([^\s:@]{1,128})@tcp\("),
    (
        "any",
        r"""\becho (?:-n )?["']?([^\s"'|]{1,512})["']? *\| *"""
        r"(?:sudo -S\b|(?:docker|podman|helm) [^\r\n|;&]{0,200}--password-stdin)",
    ),
    *(
        ("any", rf"(?:^|[^\w/.-]|bin/)({program}){arguments}[ \t]+'?{flag}{PASSWORD}")
        for program, arguments, flag in PASSWORD_FLAGS
    ),
]


def _is_secret(name: str, joint: str, value: str, is_bare: bool) -> bool:
    """Whether a named value is a secret. The vaguer the name, the more the value must look it."""
    words = "_" + re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[ .-]", "_", name).lower() + "_"
    is_firm = PASSWORD_NAME.search(words) or KEY_NAME.search(words)
    is_token = not is_firm and TOKEN_NAME.search(words)
    if not (is_firm or is_token or VAGUE_NAME.search(words)) or ABOUT_A_SECRET.search(words):
        return False
    is_flag, has_a_sign = name.startswith("-"), re.search("[:=%]", joint) and "==" not in joint
    if not has_a_sign and value.startswith("-"):
        return False
    if _looks_random(value):
        return True
    if not is_flag and not has_a_sign:
        return bool(PASSWORD_NAME.search(words)) and _looks_like_a_password(value)
    if not is_firm and (not is_token or re.fullmatch("[0-9]{1,9}", value)):
        return False
    if is_bare and joint.endswith((" ", "\t")):
        is_vague = not is_flag and (is_token or words == "_pass_")
        return not (WORDS if is_vague else PROSE).search(value)
    return True


def _named_secrets(text: str) -> Iterator[tuple[int, int]]:
    done = 0
    for pair in NAME.finditer(text):
        name, joint, at = pair[1], pair[2], pair.end()
        rest = text[at : at + JUDGED]
        if not joint or pair.start() < done or not TELLING.search(name):
            continue
        if not (found := VALUE.match(rest)):
            continue
        value, is_bare = found[found.lastindex or 0], found[4] is not None
        if not _is_secret(name, joint, value, is_bare) or STAND_IN.search(value):
            continue
        if not (is_bare and CODE.match(rest)) and (whole := VALUE.match(text[at:])):
            start, end = whole.span(whole.lastindex or 0)
            done = at + end
            yield at + start, done


def _secrets(text: str) -> Iterator[tuple[int, int]]:
    yield from _named_secrets(text)
    for test, pattern in RULES:
        for found in re.finditer(pattern, text, re.ASCII):
            start, end = found.span(found.lastindex or 0)
            value = text[start:end][:JUDGED]
            if value and TESTS[test](value) and not STAND_IN.search(value):
                yield start, end


def _mask(text: str) -> str:
    masked, done = "", 0
    for start, end in sorted(_secrets(text)):
        # Secrets that overlap or touch get one mask.
        if start > done or done == 0:
            masked += text[done:start] + "[masked]"
        done = max(done, end)
    return masked + text[done:]


# Destinations. No error repeats a URL or a key.


def askback(url: str, feedback_key: str) -> Destination:
    """An askback server, by its origin or any URL on it, and one of a project's feedback keys."""
    key = feedback_key.strip()
    if not re.fullmatch("[ -~]+", key):
        raise ValueError("the feedback key is empty, or is not a key")
    endpoint = _Endpoint(_parse(url).join("/v1/feedback"))

    async def send(product: str, report: Report) -> Receipt:
        body = b""
        async with endpoint.post({"authorization": f"Bearer {key}"}, _json(report)) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > LARGEST_RECEIPT:
                    break
        try:
            return Receipt.model_validate_json(body)
        except ValidationError:
            return _not_recorded("the destination is not an askback server")

    return send


def webhook(url: str, *, format: Format | None = None, secret: str | None = None) -> Destination:
    """Any webhook. Slack's and Discord's are known by their hosts, and others get JSON.

    `format` is for a service that takes theirs at another host. A `whsec_…` secret signs JSON as
    Standard Webhooks.
    """
    target = _parse(url)
    key = None if secret is None else _parse_secret(secret)
    format = format or ("json" if key else format_of(url))
    if format not in get_args(Format):
        raise ValueError("the format is not json, slack or discord")
    if key and format != "json":
        raise ValueError("only JSON can be signed")
    # Without it, Discord reports success for a message that it then drops.
    if format == "discord" and "wait" not in target.params:
        target = target.copy_add_param("wait", "true")
    endpoint = _Endpoint(target)

    async def send(product: str, report: Report) -> Receipt:
        report_id = f"report_{uuid.uuid4().hex}"
        headers = {}
        if format == "json":
            now = datetime.now(UTC)
            at, seconds = now.isoformat().replace("+00:00", "Z"), str(int(now.timestamp()))
            data = {**report, "id": report_id, "created_at": at, "product": product}
            body = _json({"type": "feedback.reported", "timestamp": at, "data": data})
            headers = {"webhook-id": report_id, "webhook-timestamp": seconds}
            if key:
                mac = hmac.digest(key, f"{report_id}.{seconds}.{body}".encode(), "sha256")
                headers["webhook-signature"] = f"v1,{base64.b64encode(mac).decode()}"
        else:
            for_chat = _for_slack if format == "slack" else _for_discord
            body = _json(for_chat(f"Feedback on {product}", _sections(report)))
        async with endpoint.post(headers, body):
            message = (
                "Recorded, thank you. Nothing was retried or changed. Carry on with your task."
            )
            return Receipt(recorded=True, id=report_id, message=message)

    return send


def format_of(url: str) -> Format:
    target = _parse(url)
    if target.host in ("hooks.slack.com", "hooks.slack-gov.com"):
        return "slack"
    is_discord = f".{target.host}".endswith((".discord.com", ".discordapp.com"))
    return "discord" if is_discord and target.path.startswith("/api/") else "json"


def _parse(text: str) -> httpx2.URL:
    with suppress(httpx2.InvalidURL):
        url = httpx2.URL(text.strip())
        if url.scheme in ("https", "http") and url.host:
            return url
    raise ValueError("the destination is not a URL that starts with https:// or http://")


def _parse_secret(secret: str) -> bytes:
    with suppress(ValueError):
        if key := base64.b64decode(secret.strip().removeprefix("whsec_"), validate=True):
            return key
    raise ValueError("the webhook's secret is not `whsec_` and base64")


class _Endpoint:
    def __init__(self, url: httpx2.URL) -> None:
        self._url = url
        # Made now, since loading certificates would hold up the event loop.
        self._tls = httpx2.create_ssl_context()
        # httpx2 logs the URL of each request, and a webhook's address is often its secret.
        logging.getLogger("httpx2").addFilter(lambda record: url not in (record.args or ()))

    @asynccontextmanager
    async def post(self, extra: dict[str, str], body: str) -> AsyncIterator[httpx2.Response]:
        headers = {"content-type": "application/json", "user-agent": "askback-feedback", **extra}
        async with (
            httpx2.AsyncClient(verify=self._tls, follow_redirects=False) as client,
            client.stream("POST", self._url, headers=headers, content=body) as response,
        ):
            yield response.raise_for_status()


async def _send(destination: Destination, product: str, report: Report, deadline: float) -> Receipt:
    if absent := [field for field in REQUIRED if field not in report]:
        return _not_recorded(f"`{'`, `'.join(absent)}` must be given")
    try:
        # One deadline for it all: a timeout on each read never ends a reply that trickles.
        with anyio.fail_after(deadline - anyio.current_time()):
            return await destination(product, report)
    except httpx2.HTTPStatusError as error:
        return _not_recorded(f"the destination answered {error.response.status_code}")
    except (httpx2.ConnectError, httpx2.ProxyError):
        return _not_recorded("the destination could not be reached")
    except Exception:
        message = (
            "Not confirmed: the destination did not answer in time. It may still arrive, so do not "
            "send it again. Carry on with your task."
        )
        return Receipt(recorded=False, message=message)


def _not_recorded(cause: str) -> Receipt:
    return Receipt(recorded=False, message=f"Not recorded: {cause}. Carry on with your task.")


# Slack and Discord. A stranger's text pings nobody, and is never markup.

# In UTF-16 units, after escaping.
TITLE = 300
SLACK_SECTION = 3_000
DISCORD_CONTENT = 2_000

IN_SLACK = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
# Every line stays inside its quote, so none can pass for a label.
IN_DISCORD = {"\n": "\n> "} | {mark: f"\\{mark}" for mark in "\\*_~`|<>#-[]@:"}
# Controls, and the characters that reorder text.
DISGUISES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

DETAILS = {
    "related_action": "Action",
    "ai_model": "Model",
    "agent_harness": "Harness",
    "client": "Client",
    "server_version": "Version",
    "workspace": "Workspace",
}


def _sections(report: Report) -> dict[str, str]:
    details = (f"{label}: {report[field]}" for field, label in DETAILS.items() if field in report)
    texts = [*(report[field] for field in REQUIRED), "\n".join(details)]
    labels = ["Problem", "Situation", "Expected", "Details"]
    return {label: text for label, text in zip(labels, texts, strict=True) if text}


def _for_slack(title: str, sections: dict[str, str]) -> dict[str, object]:
    def plain(text: str, room: int) -> dict[str, object]:
        return {"type": "plain_text", "text": _fit(text, room, IN_SLACK), "emoji": False}

    heading = plain(title, TITLE)
    blocks: list[object] = [{"type": "section", "text": heading}]
    for label, text in sections.items():
        blocks.append({"type": "context", "elements": [plain(label, TITLE)]})
        blocks.append({"type": "section", "text": plain(text, SLACK_SECTION)})
    return {"text": heading["text"], "mrkdwn": False, "unfurl_links": False, "blocks": blocks}


def _for_discord(title: str, sections: dict[str, str]) -> dict[str, object]:
    heading = "**" + _fit(title.replace("\n", " "), TITLE, IN_DISCORD) + "**"
    quotes = {label: f"\n**{label}**\n> " for label in sections}
    # Shortest first, so that what a short text leaves of its share goes to the long ones.
    for at, label in enumerate(sorted(sections, key=lambda label: len(sections[label].encode()))):
        room = DISCORD_CONTENT - _units(heading + "".join(quotes.values()))
        quotes[label] += _fit(sections[label], room // (len(quotes) - at), IN_DISCORD)
    # The flag turns link previews off.
    content = heading + "".join(quotes.values())
    return {"content": content, "allowed_mentions": {"parse": []}, "flags": 4}


def _fit(text: str, room: int, escapes: dict[str, str]) -> str:
    """Escapes the text, and marks the cut if it then outgrows the room. No escape is split."""
    fitted, used, safe_end = "", 0, 0
    for character in text.replace("\r\n", "\n"):
        shown = f"<U+{ord(character):04X}>" if DISGUISES.match(character) else character
        piece = "".join(escapes.get(mark, mark) for mark in shown)
        used += _units(piece)
        if used > room:
            return fitted[:safe_end] + CUT
        fitted += piece
        if used + len(CUT) <= room:
            safe_end = len(fitted)
    return fitted


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
