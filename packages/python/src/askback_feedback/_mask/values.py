"""What a value looks like: a secret, or something that only stands where one could."""

import re


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.ASCII)


# A value is judged by this many characters, which keeps the work in step with the text.
JUDGED = 100
# What stands for a secret, or is plainly none: a constant, a variable, a blank to fill in, a path.
STAND_IN = pattern(
    r"^(?:[Tt]rue|TRUE|[Ff]alse|FALSE|[Yy]es|YES|[Nn]o|NO|null|NULL|[Nn]one|nil|undefined|"
    r"\d{1,3}|\$[a-z_]+|[a-z_]+=|%\w+%?|\{\w+\}|<[^<>]+>|(?:YOUR|[Yy]our)[_-][A-Za-z_-]+|"
    r"[!-/:-@\[-`{-~]+)\Z|"
    r"^(?:\$[{(]|\$[A-Z_]{2,}\b|\{\{|\[masked|\[?REDACTED|arn:|"
    r"[a-z]{2,10}://|@?(?:~|\.\.?)/|@?/[a-z._-]+(?:/|\Z)|[A-Z]:\\)|"
    r"^[\w.-]{0,20}(?:x{8}|X{8}|\*{4})"
)
# Words and small numbers, joined in any usual way, or text in another alphabet.
WORDS = pattern(
    r"^(?:(?:[A-Z]{1,15}|[A-Z]?[a-z]{1,15}(?:[A-Z][a-z]{1,15})*|\d{1,4})(?:[_.-]|[=!?:]?\Z))+\Z|"
    r"^\D*[^ -~]\D*\Z"
)
# What an error, a sentence or a declaration puts where a password could be.
PROSE = pattern(
    r"(?i)^(?:[a-z]{4,}(?:ed|ing)|invalid|incorrect|wrong|bad|empty|blank|unset|unknown|error|"
    r"mismatch|optional|ok|not|must|should|can|cannot|could|does|is|was|has|too|please|try|"
    r"the|an?|this|that|it|and|or|to|for|in|at|as|with|but|field|value|flag|option|"
    r"argument|header|token|auth|authentication|access|permission|password|"
    r"[a-z_]*_(?:password|secret|token|key)|str|string|text|bool|boolean|await|new)!?\Z"
)
# Where the kind of character changes, as it seldom does in a name.
SEAM = pattern(r"[a-z][A-Z0-9]|[A-Z][0-9]|[0-9][A-Za-z]|[A-Z]{2}[a-z]")
# Too long for a word with a number on its end, a UUID, or one run with numbers all through.
LONG_RUN = pattern(
    r"\d[A-Za-z0-9]{19}|[A-Za-z0-9]{15}\d[A-Za-z0-9]{4}|[A-Za-z0-9]{32}|[0-9a-f]{8}-[0-9a-f]{4}-|"
    r"^[A-Za-z]*\d+[A-Za-z]+\d[A-Za-z0-9]*\Z"
)


def looks_random(value: str) -> bool:
    if len(value) < 16 or " " in value or WORDS.search(value):
        return False
    seams = len(SEAM.findall(value))
    return (seams >= 4 and seams * 6 >= len(value)) or bool(LONG_RUN.search(value))


def looks_like_a_password(value: str) -> bool:
    return len(value) >= 8 and all(re.search(kind, value) for kind in ["[a-z]", "[A-Z]", "[0-9]"])
