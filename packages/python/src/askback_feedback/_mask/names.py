"""Secrets that are known by the name before them, as in `password=…`."""

import re
from collections.abc import Iterator

from .values import JUDGED, PROSE, STAND_IN, WORDS, looks_like_a_password, looks_random, pattern

# Any name, and what may join it to a value. An ARN and a URL's host are passed over.
NAME = pattern(
    r"""(?i)arn:[\w:/.-]+|\w{1,16}://[^\s/?#;,"']*|"""
    r"((?:api|access|secret|private) key\b|[\w.-]+)"
    r"""(: &?\w{1,10} = |\\?["']?\]?[ \t]{0,8}(?:=>|[:?]{1,3}=|={1,3}|:|%3D)[ \t]{0,8}|"""
    r"""["'], ?| {1,8}(?:is |was )?)?"""
)
# In quotes, or else bare, up to the next pair or the punctuation that closes it.
VALUE = pattern(
    r"""^(?:"([^\s",)](?:[^"\\\r\n]|\\[^\r\n])*)|\\"([^\s",)][^"\r\n]*?)(?:\\"|[\r\n"]|\Z)|"""
    r"""['`](?:\\'')?([^\s'`,)][^'`\r\n]*)|([^\s"'`&]+?)"""
    r"""(?:[,;:.)\]}]{0,4}(?:[\s"'`&]|\\[n"]|\Z)|[,;][A-Za-z][\w.-]{0,32}[=:]))"""
)
# A quick look, which spares most names the rest.
TELLING = pattern(r"(?i)pass|pw|secret|key|token|cred|auth|pat|salt|sig|session")
# A name that is about a secret, or has a key or token of a harmless kind. This and the next four
# read a name in snake case, between underscores.
ABOUT_A_SECRET = pattern(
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
PASSWORD_NAME = pattern(
    r"(?:password|passwd|passphrase|_(?:ssh|store|key|require|db)?pass|_pwd?)\d*_"
)
KEY_NAME = pattern(
    r"(?:secret|(?:api|access|private|account|signing|encryption|master|license)_?key)\d*_"
)
TOKEN_NAME = pattern(r"(?:token|credentials?)\d*_(?:[a-z0-9]+_)?\Z")
VAGUE_NAME = pattern(
    r"_(?:key|token|auth|authorization|creds|pat|salt|signature|session|sessionid)\d*_"
)
# A call, an index, a type, a member, a constant, a blank or a nested structure, where a bare value
# would begin.
CODE = pattern(
    r"^(?:[\[{(:]|<[\w -]{1,40}>|[*!]?[A-Za-z_](?:[\w.]|::|->)*!?[(\[<](?:\{?(?:[\r\n]|\Z)|"
    r"[^\r\n]*[)\]>](?:\W|\Z))|"
    r"(?:self|this|process|os|env|config|settings|args|options|req|var)\.[A-Za-z_]|"
    r"[A-Z]+(?:_[A-Z]+)+(?:[\s,;.)]|\Z)|!(?:Ref|Sub|If|GetAtt)\b|"
    r"[A-Za-z_.]*(?:[Pp]assword|[Ss]ecret|[Tt]oken|[Kk]ey)[a-z_]*[,;)]|"
    r"[a-z_]+\.[A-Za-z_.]*(?:[Pp]assword|[Ss]ecret|[Tt]oken|[Kk]ey)\b)"
)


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
    if looks_random(value):
        return True
    if not is_flag and not has_a_sign:
        return bool(PASSWORD_NAME.search(words)) and looks_like_a_password(value)
    if not is_firm and (not is_token or re.fullmatch("[0-9]{1,9}", value)):
        return False
    if is_bare and joint.endswith((" ", "\t")):
        is_vague = not is_flag and (is_token or words == "_pass_")
        return not (WORDS if is_vague else PROSE).search(value)
    return True


def secrets_by_name(text: str) -> Iterator[tuple[int, int]]:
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
