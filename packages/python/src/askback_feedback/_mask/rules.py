"""Secrets that are known by their shape, or by their place in a header, a URL or a command."""

import re
from collections.abc import Callable, Iterator

from .values import JUDGED, PROSE, STAND_IN, WORDS, looks_random, pattern

# What follows a host's colon, or an image's, and is no password.
PORT = pattern(r"^(?:\d+[/?#\\,;&|)']|\\|latest\Z)")
TESTS: dict[str, Callable[[str], bool]] = {
    "any": lambda _: True,
    "random": looks_random,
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


def secrets_by_rule(text: str) -> Iterator[tuple[int, int]]:
    for test, source in RULES:
        for found in re.finditer(source, text, re.ASCII):
            start, end = found.span(found.lastindex or 0)
            value = text[start:end][:JUDGED]
            if value and TESTS[test](value) and not STAND_IN.search(value):
                yield start, end
